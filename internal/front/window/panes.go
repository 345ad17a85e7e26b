package window

import (
	"cmp"
	"fmt"
	"image"
	"os"
	"strings"

	"tty7/internal/layout/split"
)

// leastRowsForBars is the height below which the tab bar and the hint line give way to the panes.
const leastRowsForBars = 5

// middle is what lies between the tab bar and the hint line.
func (w *window) middle() image.Rectangle {
	area := w.terminal.canvas.Bounds()
	if area.Dy() >= leastRowsForBars {
		area.Min.Y += either(w.hasTabBar(), 1, 0)
		area.Max.Y--
	}
	return area
}

// hasTabBar is false only for a window opened on one pane.
func (w *window) hasTabBar() bool { return w.world.tree.ID != "" || w.alone == 0 }

// tabArea is where the tiles go.
func (w *window) tabArea() image.Rectangle {
	area := w.middle()
	area.Min.X += w.sidebarWidth()
	return area
}

func (w *window) drawPanes() {
	if len(w.layout.Tiles) == 0 {
		w.terminal.writeCentred(w.tabArea(), say("this workspace has no tabs", quiet))
	}
	for _, tile := range w.layout.Tiles {
		v := w.views[tile.Pane]
		w.drawTitle(v)
		switch {
		case v.Body().Empty():
		case v.copying != nil:
			w.drawScrollback(v)
		case stopped(w.world.panes[v.Pane]):
			w.terminal.writeCentred(v.Body(), say(either(w.watching(), "stopped", "stopped; enter starts it"), quiet))
		case v.problem != "":
			w.terminal.writeCentred(v.Body(), say(v.problem, quiet))
		default:
			w.drawScreen(v, true)
		}
	}
}

func (w *window) drawTitle(v *view) {
	pane, focused := w.world.panes[v.Pane], v.Pane == w.inFocus
	rule := either(focused, accent, quiet)
	line := row(v.Area, v.Area.Min.Y)
	w.terminal.fill(line, "─", rule)
	if line.Dx() <= 2 {
		return
	}
	line.Min.X, line.Max.X = line.Min.X+1, line.Max.X-1
	name := say(fmt.Sprintf(" %%%d ", v.Pane), either(focused, keycap, plain))
	if state := w.stateOf(v); name.width()+state.width() <= line.Dx() {
		line = w.terminal.writeRight(line, state)
	}
	program := pane.Title
	if a, found := w.world.agentIn(v.Pane); found {
		program = a.name
	}
	if program != "" {
		name = name.and(program+" ", either(focused, strong, plain))
	}
	// Gemini pads its title with spaces.
	if detail := cmp.Or(strings.TrimSpace(v.title), w.shortPath(pane.Cwd)); detail != "" && detail != program {
		name = name.and(detail+" ", quiet)
	}
	w.terminal.write(line, name)
}

// stateOf is what the right end of a pane's title says.
func (w *window) stateOf(v *view) (state phrase) {
	pane := w.world.panes[v.Pane]
	a, isAgent := w.world.agentIn(v.Pane)
	switch {
	case v.copying != nil:
		back, most := v.copying.Position()
		state = say(fmt.Sprintf(" %d/%d ", back, most), urgent)
	case pane.ExitCode != nil && !pane.Live:
		state = say(fmt.Sprintf(" exited %d ", *pane.ExitCode), either(*pane.ExitCode == 0, good, bad))
	case isAgent:
		mark := a.mark()
		state = say(" "+mark.text+" "+string(a.status)+" ", mark.style)
	}
	if w.zoomed[w.tab] && w.alone == 0 {
		state = state.and(" zoomed ", keycap)
	}
	if v.screen != nil && !w.sizes(v.Pane) && sizeOf(v.screen) != paneSize(v.Body()) {
		state = state.and(fmt.Sprintf(" %d×%d ", sizeOf(v.screen).X, sizeOf(v.screen).Y), quiet)
	}
	return state
}

// shortPath writes the home directory as ~, on this machine only.
func (w *window) shortPath(path string) string {
	home, _ := os.UserHomeDir()
	if rest, under := strings.CutPrefix(path+"/", home+"/"); under && home != "" && w.client.Machine == "" {
		return strings.TrimSuffix("~/"+rest, "/")
	}
	return path
}

// drawBorders draws the upright lines, joined to the titles that meet them.
func (w *window) drawBorders() {
	titled := func(x, y int) bool {
		tile, found := w.layout.TileAt(image.Pt(x, y))
		return found && y == tile.Area.Min.Y
	}
	var lines []image.Rectangle
	sidebar := w.sidebarArea()
	if !sidebar.Empty() {
		lines = append(lines, image.Rect(sidebar.Max.X-1, sidebar.Min.Y, sidebar.Max.X, sidebar.Max.Y))
	}
	for _, border := range w.layout.Borders {
		if border.Axis == split.Horizontal && border.Line.Min.X >= sidebar.Max.X {
			lines = append(lines, border.Line)
		}
	}
	var lit image.Rectangle
	if v := w.focus(); v != nil && len(w.layout.Tiles) > 1 && !w.covered() {
		lit = image.Rect(max(v.Area.Min.X-1, sidebar.Max.X), v.Area.Min.Y, v.Area.Max.X+1, v.Area.Max.Y)
	}
	for _, line := range lines {
		for x, y := line.Min.X, line.Min.Y; y < line.Max.Y && !line.Empty(); y++ {
			left, right := titled(x-1, y), titled(x+1, y)
			if x < sidebar.Max.X {
				left = x > 0 && w.terminal.canvas.CellAt(x-1, y).Content == "─"
			}
			joints := either(y == line.Min.Y, [...]string{"│", "┐", "┌", "┬"}, [...]string{"│", "┤", "├", "┼"})
			joint := joints[either(left, 1, 0)+either(right, 2, 0)]
			w.terminal.fill(row(line, y), joint, either(image.Pt(x, y).In(lit), accent, quiet))
		}
	}
}
