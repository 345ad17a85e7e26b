package render

import (
	"cmp"
	"fmt"
	"image"
	"strings"

	"tty7/cli/window/model"
	"tty7/cli/window/scrollback"
	"tty7/internal/split"
	"tty7/vtgrid"
)

func (r *Renderer) drawPanes() {
	if len(r.Layout.Tiles) == 0 {
		r.writeCentred(r.TabArea(), say("this workspace has no tabs", quiet))
	}
	for _, tile := range r.Layout.Tiles {
		v := r.Views[tile.Pane]
		r.drawTitle(v)
		switch {
		case v.Body().Empty():
		case v.Copying != nil:
			r.drawScrollback(v)
		case v.Ended && r.Starting() && v.Screen == nil:
		case v.Ended && r.Stopped(v.Pane):
			r.writeCentred(v.Body(), say(either(r.Watching(), "stopped", "stopped; enter starts it"), quiet))
		case v.Problem != "":
			r.writeCentred(v.Body(), say(v.Problem, quiet))
		default:
			r.drawScreen(v, true)
		}
	}
}

// drawScreen draws the rows that have changed, or all of them, and returns how many.
func (r *Renderer) drawScreen(v *model.View, whole bool) (drawn int) {
	body := v.Body()
	if v.Screen == nil || v.Copying != nil || body.Empty() || v.Held() && !whole {
		return 0
	}
	whole = v.Follow() || v.Fresh || whole
	flip := either(v.Modes().ReverseVideo, vtgrid.Inverse, 0)
	for y := range min(body.Dy(), v.ScreenSize().Y-v.Corner.Y) {
		if whole || v.Screen.Damaged(y+v.Corner.Y) {
			r.cells = v.Screen.AppendRow(r.cells[:0], y+v.Corner.Y)
			r.writeCells(row(body, body.Min.Y+y), v.Screen, r.cells[min(v.Corner.X, len(r.cells)):], flip)
			drawn++
		}
	}
	v.Screen.ClearDamage()
	v.Fresh = false
	return drawn
}

func (r *Renderer) drawScrollback(v *model.View) {
	body := v.Body()
	v.Copying.Resize(body.Size())
	for y := range body.Dy() {
		r.writeCells(row(body, body.Min.Y+y), v.Screen, v.Copying.Row(y), 0)
	}
	area := func(h scrollback.Highlight) image.Rectangle {
		return image.Rect(h.From, h.Row, h.To, h.Row+1).Add(body.Min).Intersect(body)
	}
	for _, highlight := range v.Copying.Found() {
		r.restyle(area(highlight), urgent)
	}
	for _, highlight := range v.Copying.Selected() {
		r.restyle(area(highlight), selected)
	}
}

// drawNumbers shows the key that goes to each pane.
func (r *Renderer) drawNumbers() {
	const digits = "1234567890"
	for i, tile := range r.Layout.Tiles[:min(len(digits), len(r.Layout.Tiles))] {
		r.writeCentred(tile.Area, say("  "+digits[i:i+1]+"  ", either(tile.Pane == r.Focused, selected, urgent)))
	}
}

func (r *Renderer) drawTitle(v *model.View) {
	pane, focused := r.Server.Panes[v.Pane], v.Pane == r.Focused
	rule := either(focused, accent, quiet)
	line := row(v.Area, v.Area.Min.Y)
	r.fill(line, "─", rule)
	if line.Dx() <= 2 {
		return
	}
	line.Min.X, line.Max.X = line.Min.X+1, line.Max.X-1
	name := say(fmt.Sprintf(" %%%d ", v.Pane), either(focused, keycap, plain))
	if state := r.stateOf(v); name.width()+state.width() <= line.Dx() {
		line = r.writeRight(line, state)
	}
	program := r.Server.PaneName(v.Pane)
	if program != "" {
		name = name.and(program+" ", either(focused, strong, plain))
	}
	// Gemini pads its title with spaces.
	if detail := cmp.Or(strings.TrimSpace(v.Title), r.ShortPath(v.Machine, pane.Cwd)); detail != "" && detail != pane.Title && detail != program {
		name = name.and(detail+" ", quiet)
	}
	r.write(line, name)
}

// stateOf is what the right end of a pane's title says.
func (r *Renderer) stateOf(v *model.View) (state phrase) {
	pane := r.Server.Panes[v.Pane]
	a, isAgent := r.Server.AgentIn(v.Pane)
	switch {
	case v.Copying != nil:
		back, most := v.Copying.Position()
		state = say(fmt.Sprintf(" %d/%d ", back, most), urgent)
	case pane.Restarting:
		state = say(" restarting ", warning)
	// The news of an exit may overtake the last output, and until that is in, keys still go to the server.
	case pane.ExitCode != nil && !pane.Live && v.Ended:
		state = exitText(*pane.ExitCode)
	case isAgent:
		mark := agentMark(a)
		state = say(" "+mark.text+" "+a.State()+" ", mark.style)
	case pane.Resume != nil && !v.Ended:
		state = say(" "+offerName(pane.Resume)+" can resume ", warning)
	}
	if r.Zoomed() {
		state = state.and(" zoomed ", keycap)
	}
	if v.Screen != nil && (r.Watching() || r.Hold.Others > 0 || r.Tree.ID == "") && v.ScreenSize() != model.PaneSize(v.Body()) {
		state = state.and(fmt.Sprintf(" %d×%d ", v.ScreenSize().X, v.ScreenSize().Y), quiet)
	}
	return state
}

func exitText(code int) phrase {
	return say(fmt.Sprintf(" exited %d ", code), either(code == 0, good, bad))
}

// drawBorders draws the upright lines, joined to the titles that meet them.
func (r *Renderer) drawBorders() {
	titled := func(x, y int) bool {
		tile, found := r.Layout.TileAt(image.Pt(x, y))
		return found && y == tile.Area.Min.Y
	}
	var lines []image.Rectangle
	sidebar := r.SidebarArea()
	if !sidebar.Empty() {
		lines = append(lines, image.Rect(sidebar.Max.X-1, sidebar.Min.Y, sidebar.Max.X, sidebar.Max.Y))
	}
	for _, border := range r.Layout.Borders {
		if border.Axis == split.Horizontal && border.Line.Min.X >= sidebar.Max.X {
			lines = append(lines, border.Line)
		}
	}
	var lit image.Rectangle
	if v := r.Focus(); v != nil && len(r.Layout.Tiles) > 1 && !r.Covered() {
		lit = image.Rect(max(v.Area.Min.X-1, sidebar.Max.X), v.Area.Min.Y, v.Area.Max.X+1, v.Area.Max.Y)
	}
	for _, line := range lines {
		for x, y := line.Min.X, line.Min.Y; y < line.Max.Y && !line.Empty(); y++ {
			left, right := titled(x-1, y), titled(x+1, y)
			if x < sidebar.Max.X {
				left = x > 0 && r.Canvas.CellAt(x-1, y).Content == "─"
			}
			joints := either(y == line.Min.Y, [...]string{"│", "┐", "┌", "┬"}, [...]string{"│", "┤", "├", "┼"})
			joint := joints[either(left, 1, 0)+either(right, 2, 0)]
			r.fill(row(line, y), joint, either(image.Pt(x, y).In(lit), accent, quiet))
		}
	}
}
