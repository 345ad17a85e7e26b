// Package render draws the window's model on a canvas of cells.
//
// A pane is drawn from its emulator's cells, so no byte that it prints reaches the outer terminal.
// Drawing changes the model only where that says so: scroll positions, buttons and what is dirty.
package render

import (
	"image"

	uv "github.com/charmbracelet/ultraviolet"

	"tty7/cli/window/model"
	"tty7/vtgrid"
)

// A Renderer draws one model. The Canvas must have the model's Size.
type Renderer struct {
	*model.Model
	Canvas *uv.RenderBuffer
	// caret is that of the line being edited.
	caret image.Point
	cells []vtgrid.Cell
}

// Settings are the parts of the outer terminal's state that follow the pane in focus.
type Settings struct {
	Title         string
	Shape         vtgrid.CursorShape
	CursorColor   vtgrid.Color
	KeyFlags      vtgrid.KeyFlags
	CursorVisible bool
	Keypad, Hover bool
}

// Pending reports that there is something to draw.
func (r *Renderer) Pending() bool {
	for v := range r.AllViews {
		if v.Printed && r.inSight(v) {
			return true
		}
	}
	return r.Dirty
}

// inSight leaves out the panes that the inbox or a review hides.
func (r *Renderer) inSight(v *model.View) bool {
	return r.Review == nil && (r.Inbox == nil || v == r.Preview())
}

// Draw brings the canvas up to date, and returns how many rows it drew.
func (r *Renderer) Draw() (rows int) {
	whole := r.Dirty || r.Covered()
	for v := range r.AllViews {
		if v.Printed && !whole {
			rows += r.drawScreen(v, false)
		}
		v.Printed = false
	}
	if !whole {
		return rows
	}
	r.Dirty, r.Buttons = false, r.Buttons[:0]
	r.fill(r.Canvas.Bounds(), " ", plain)
	r.drawTabBar()
	switch {
	case r.Review != nil:
		r.drawReview()
	case r.Inbox != nil:
		r.drawInbox()
	default:
		r.drawPanes()
		r.drawSidebar()
		r.drawBorders()
	}
	if r.Mode >= model.Paging || r.Form != nil || r.Popup != nil {
		r.dim(r.Middle())
	}
	if r.Popup != nil {
		r.drawPopup()
	}
	if r.Form != nil {
		r.Buttons = r.Buttons[:0]
		r.drawForm()
	}
	switch r.Mode {
	case model.Paging:
		r.drawPage()
	case model.Picking:
		r.drawPicker()
	case model.Numbering:
		r.drawNumbers()
	}
	r.drawHintLine()
	return r.Size.Y
}

func (r *Renderer) dim(area image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		r.restyle(row(area, y), quiet)
	}
}

// DrawFocus draws only the output of the pane in focus, if that can be drawn by itself.
func (r *Renderer) DrawFocus() (rows int, drawn bool) {
	v := r.Focus()
	if v == nil || !v.Printed || r.Dirty || r.Mode >= model.Paging || r.OnScreen() {
		return 0, false
	}
	v.Printed = false
	return r.drawScreen(v, false), true
}

// Cursor is where the outer terminal's goes, and how that terminal is to be set.
func (r *Renderer) Cursor() (at image.Point, want Settings) {
	want.Title = model.Printable("tty7: " + r.PlaceName())
	// The window needs the shifted key and the text to translate a report for any other protocol.
	want.KeyFlags = vtgrid.KeysUnambiguous | vtgrid.KeysWithAlternate
	if v := r.Focus(); v != nil && v.Screen != nil && !r.OnScreen() {
		if flags := v.Modes().KeyFlags; r.Mode == model.Typing {
			want.KeyFlags |= flags | either(flags&vtgrid.KeysAllEscaped != 0, vtgrid.KeysWithText, 0)
		}
		at, want.CursorVisible = v.Caret()
		want.CursorVisible = want.CursorVisible && !v.Held() && r.Mode < model.Paging
		want.Shape, want.CursorColor = v.Screen.Cursor().Shape, v.Screen.CursorColor()
		want.Keypad, want.Hover = v.Modes().Keypad && r.Mode == model.Typing, v.Modes().Mouse == vtgrid.MouseMotion
	}
	if r.Mode == model.Asking || r.Mode == model.Picking || r.Form != nil && r.Mode == model.Typing {
		at, want.CursorVisible, want.Shape = r.caret, true, vtgrid.CursorDefault
	}
	return at, want
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
