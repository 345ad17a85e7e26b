package window

import (
	"bytes"
	"image"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"tty7/internal/front/window/input"
	"tty7/internal/front/window/scrollback"
	"tty7/internal/front/window/tiles"
	"tty7/internal/pane/keys"
	"tty7/messages"
	"tty7/vtgrid"
)

const (
	// wheelRows is what one notch scrolls in most terminals.
	wheelRows = 3
	// doubleClickTime is tmux's.
	doubleClickTime = 300 * time.Millisecond
)

type dragKind int

const (
	notDragging dragKind = iota
	// inProgram is a press that the pane's program was given, and whose release it is owed.
	inProgram
	pressedText
	selectingText
	movingBorder
)

// A drag lasts from a press to its release.
type drag struct {
	kind   dragKind
	pane   uint64
	from   image.Point
	border tiles.Border
	ratio  float64
}

type click struct {
	at   image.Point
	when time.Time
}

// A button is something on the canvas that a click acts on.
type button struct {
	area    image.Rectangle
	clicked func()
}

func (w *window) point(event uv.MouseEvent) {
	mouse := event.Mouse()
	at := image.Pt(mouse.X, mouse.Y)
	switch event.(type) {
	case uv.MouseClickEvent:
		w.mouseDown(event, at)
	case uv.MouseWheelEvent:
		w.wheel(event, at)
	case uv.MouseMotionEvent:
		w.mouseMoved(event, at)
	case uv.MouseReleaseEvent:
		w.mouseUp(event, at)
	}
}

func (w *window) mouseDown(event uv.MouseEvent, at image.Point) {
	left := event.Mouse().Button == uv.MouseLeft
	double := at == w.lastClick.at && time.Since(w.lastClick.when) < doubleClickTime
	w.drag, w.lastClick = drag{}, click{at, time.Now()}
	covered := w.covered()
	if w.mode != typing {
		w.setMode(typing)
	}
	for _, b := range w.buttons {
		if left && at.In(b.area) {
			b.clicked()
			return
		}
	}
	if covered {
		return
	}
	if tile, found := w.layout.TileAt(at); found && tile.Pane != w.inFocus {
		w.focusOn(tile.Pane)
	}
	if border, found := w.layout.BorderAt(at); found && left && !w.watching() {
		w.drag = drag{kind: movingBorder, from: at, border: border, ratio: border.Ratio(at)}
		return
	}
	switch v := w.viewAt(at); {
	case v == nil:
	case w.programHasMouse(v):
		w.drag = drag{kind: inProgram, pane: v.Pane}
		w.forward(v, event, at)
	case left && double:
		w.startSelecting(v, at)
		v.copying.SelectWord()
		w.drag = drag{kind: selectingText, pane: v.Pane}
	case left:
		w.drag = drag{kind: pressedText, pane: v.Pane, from: at}
	}
}

func (w *window) mouseMoved(event uv.MouseEvent, at image.Point) {
	switch v := w.views[w.drag.pane]; {
	case w.drag.kind == movingBorder:
		w.drag.ratio = w.drag.border.Ratio(at)
		w.arrange()
	case w.drag.kind == notDragging:
		if v = w.viewAt(at); v != nil && v == w.focus() && w.programHasMouse(v) && event.Mouse().Button == uv.MouseNone {
			w.forward(v, event, at)
		}
	case v == nil:
	case w.drag.kind == inProgram:
		w.forward(v, event, at)
	default:
		if w.drag.kind == pressedText {
			w.drag.kind = selectingText
			w.startSelecting(v, w.drag.from)
			v.copying.Select(scrollback.Characters)
		}
		if v.copying != nil {
			v.copying.Point(at.Sub(v.Body().Min))
			w.frames.stale = true
		}
	}
}

func (w *window) mouseUp(event uv.MouseEvent, at image.Point) {
	ended := w.drag
	w.drag = drag{}
	switch v := w.views[ended.pane]; {
	case ended.kind == movingBorder && at != ended.from:
		w.keepBorder(ended)
	case ended.kind == movingBorder:
		w.arrange()
	case v == nil:
	case ended.kind == inProgram:
		w.forward(v, event, at)
	case ended.kind == selectingText && v.copying != nil:
		w.copySelection(v.copying)
		v.copying.Select(scrollback.Nothing)
		w.frames.stale = true
		w.leaveIfAtBottom(v)
	}
}

// keepBorder has the server store where a border was dropped, and shows it there meanwhile.
func (w *window) keepBorder(dropped drag) {
	if at := w.world.tabIndex(w.tab); at >= 0 {
		w.world.tree.Tabs[at].Root, _ = w.root().WithRatio(dropped.border.Path, dropped.ratio)
		w.request(messages.SetRatio{Tab: w.tab, Path: dropped.border.Path, Ratio: dropped.ratio})
	}
}

// startSelecting freezes the screen as it is, with no wait for the log.
func (w *window) startSelecting(v *view, at image.Point) {
	if v.copying == nil {
		w.showScrollback(v, scrollback.Open(scrollback.NewHistory(0), v.screen))
		v.copying.Scroll(-sizeOf(v.screen).Y)
		v.copying.Scroll(v.corner.Y)
		v.fleeting = true
	}
	v.copying.Point(at.Sub(v.Body().Min))
}

func (w *window) leaveIfAtBottom(v *view) {
	if back, _ := v.copying.Position(); v.fleeting && back == 0 && v.copying.Selecting() == scrollback.Nothing {
		w.leaveScrollback(v)
	}
}

func (w *window) wheel(event uv.MouseEvent, at image.Point) {
	rows := map[uv.MouseButton]int{uv.MouseWheelUp: -wheelRows, uv.MouseWheelDown: wheelRows}[event.Mouse().Button]
	switch v := w.viewAt(at); {
	case w.mode == helping:
		w.helpTop, w.frames.stale = w.helpTop+rows, true
	case at.In(w.sidebarArea()):
		w.sidebar.top, w.frames.stale = w.sidebar.top+rows, true
	case v == nil:
	case w.programHasMouse(v):
		w.forward(v, event, at)
	case rows == 0:
	case v.copying != nil:
		w.roll(v, rows)
	case v.modes().AltScreen && !w.watching() && !v.ended:
		// A full-screen program has no scrollback, and terminals send it arrows.
		arrow, _ := keys.Parse(either(rows < 0, "up", "down"))
		w.typeInto(v.Pane, bytes.Repeat(arrow.Bytes(v.modes().CursorKeys), wheelRows))
	case rows < 0:
		w.enterScrollback(v, func() {
			v.fleeting = true
			w.roll(v, rows)
		})
	}
}

// roll is the wheel in the scrollback. A program that redraws a lot may have scrolled nothing off
// in the recent part of its log.
func (w *window) roll(v *view, rows int) {
	w.scrollThen(v, false, func() {
		v.copying.Scroll(rows)
		w.leaveIfAtBottom(v)
	})
}

// viewAt is the pane whose screen is at the point.
func (w *window) viewAt(at image.Point) *view {
	if tile, found := w.layout.TileAt(at); found && at.In(tile.Body()) && w.views[tile.Pane].screen != nil {
		return w.views[tile.Pane]
	}
	return nil
}

func (w *window) programHasMouse(v *view) bool {
	return v.modes().Mouse != vtgrid.MouseOff && v.copying == nil && !v.ended && !w.watching()
}

// forward reports a drag that has left the pane as at its edge.
func (w *window) forward(v *view, event uv.MouseEvent, at image.Point) {
	at, size := at.Sub(v.Body().Min).Add(v.corner), sizeOf(v.screen)
	at = image.Pt(max(0, min(at.X, size.X-1)), max(0, min(at.Y, size.Y-1)))
	w.typeInto(v.Pane, input.Mouse(event, at, v.modes()))
}
