package window

import (
	"fmt"
	"image"
	"slices"
	"strconv"

	"tty7/messages"
)

const (
	// sidebarCols includes the sidebar's border.
	sidebarCols = 28
	// roomyCols leaves a pane 80 columns beside the sidebar.
	roomyCols = sidebarCols + 80
)

type visibility int

const (
	hidden visibility = iota
	ifRoomy
	shown
)

type sidebar struct {
	wanted visibility
	top    int
	// chosen is the entry that the keyboard is on.
	chosen entry
}

// An entry is an agent's or a run's pane, or a workspace. The zero entry is a row that leads nowhere.
type entry = place

type sidebarRow struct {
	entry       entry
	left, right phrase
	// more is a row that goes on with the entry above.
	more bool
}

// sidebarWidth is the room that the sidebar takes from the panes.
func (w *window) sidebarWidth() int {
	cols := w.terminal.canvas.Width()
	if w.sidebar.wanted == shown && cols >= 2*sidebarCols || w.sidebar.wanted == ifRoomy && cols >= roomyCols {
		return sidebarCols
	}
	return 0
}

// sidebarArea lies over the panes while a hidden sidebar is being chosen from.
func (w *window) sidebarArea() image.Rectangle {
	area := w.middle()
	area.Max.X = min(area.Max.X, either(w.mode == choosing, sidebarCols, w.sidebarWidth()))
	return area
}

func (a agent) mark() piece {
	switch a.status {
	case messages.StateWaiting:
		return piece{"◆", warning}
	case messages.StateWorking:
		return piece{"●", accent}
	case messages.StateDone:
		return piece{"✓", good}
	}
	return piece{"○", quiet}
}

func (w *window) sidebarRows() (rows []sidebarRow) {
	heading := func(name string, entries int) {
		if entries > 0 && len(rows) > 0 {
			rows = append(rows, sidebarRow{})
		}
		if entries > 0 {
			rows = append(rows, sidebarRow{left: say("─ ", quiet).and(name+" ", strong)})
		}
	}
	address := func(pane uint64) phrase { return say(fmt.Sprintf(" %%%d ", pane), quiet) }
	heading("agents", len(w.world.agents))
	for _, a := range w.world.agents {
		name := say(" "+a.mark().text+" ", a.mark().style).and(a.name, either(a.pane == w.inFocus, keycap, plain))
		if workspace := w.world.workspaceOf(a.pane); workspace != "" {
			name = name.and(" "+w.world.workspaceName(workspace), quiet)
		}
		status := say("   "+string(a.status), a.mark().style)
		if a.message != "" {
			status = status.and(" "+a.message, quiet)
		}
		rows = append(rows, sidebarRow{entry: entry{pane: a.pane}, left: name, right: address(a.pane)},
			sidebarRow{entry: entry{pane: a.pane}, left: status, right: say(" ", plain), more: true})
	}
	heading("workspaces", len(w.world.workspaces))
	for _, workspace := range w.world.workspaces {
		current := workspace.ID == w.world.tree.ID
		count := strconv.Itoa(workspace.Tabs) + either(workspace.Tabs == 1, " tab", " tabs")
		name := either(workspace.Name != nil, orEmpty(workspace.Name), workspace.ID[:shortID])
		rows = append(rows, sidebarRow{
			entry: entry{workspace: workspace.ID},
			left:  say(either(current, " ▸ ", "   ")+name, either(current, keycap, plain)),
			right: say(" "+either(workspace.Attached != nil && !current, "attached", count)+" ", quiet),
		})
	}
	heading("runs", len(w.world.runs))
	for _, run := range w.world.runs {
		current := run.Pane == w.alone
		name := say(either(current, " ▸ ", "   ")+run.Title, either(current, keycap, plain)).and(either(run.Orphan, " orphan", ""), quiet)
		rows = append(rows, sidebarRow{entry: entry{pane: run.Pane}, left: name, right: address(run.Pane)})
	}
	return rows
}

func (w *window) drawSidebar() {
	area := w.sidebarArea()
	if area.Empty() {
		return
	}
	w.terminal.fill(area, " ", plain)
	area.Max.X--
	rows, s := w.sidebarRows(), &w.sidebar
	if at := s.index(rows); w.mode == choosing && at >= 0 {
		s.top = max(min(s.top, at-1), at+2-area.Dy())
	}
	s.top = max(0, min(s.top, len(rows)-area.Dy()))
	for i, r := range rows[s.top:min(len(rows), s.top+area.Dy())] {
		line := row(area, area.Min.Y+i)
		if r.entry == (entry{}) && r.left != nil {
			w.terminal.fill(line, "─", quiet)
		}
		w.terminal.write(w.terminal.writeRight(line, r.right), r.left)
		if r.entry == (entry{}) {
			continue
		}
		w.addButton(line, func() { w.enter(r.entry) })
		if w.mode == choosing && r.entry == s.chosen {
			w.terminal.restyle(line, selected)
		}
	}
}

func (s *sidebar) index(rows []sidebarRow) int {
	return slices.IndexFunc(rows, func(r sidebarRow) bool { return r.entry == s.chosen && r.entry != entry{} })
}

func (w *window) choose() {
	w.sidebar.chosen = entry{workspace: either(w.world.tree.ID != "", w.world.tree.ID, w.world.workspaceOf(w.alone))}
	w.setMode(choosing)
}

func (w *window) pressInSidebar(key string) {
	rows := slices.DeleteFunc(w.sidebarRows(), func(r sidebarRow) bool { return r.more || r.entry == entry{} })
	at := w.sidebar.index(rows)
	w.frames.stale = true
	switch key {
	case "up", "k", "C-p", "backtab":
		at = either(at <= 0, len(rows), at) - 1
	case "down", "j", "C-n", "tab":
		at = either(at == len(rows)-1, 0, at+1)
	case "home", "g":
		at = 0
	case "end", "G":
		at = len(rows) - 1
	case "enter":
		w.setMode(typing)
		if at >= 0 {
			w.enter(rows[at].entry)
		}
	case "q", "escape", "C-c":
		w.setMode(typing)
	}
	if at >= 0 && at < len(rows) {
		w.sidebar.chosen = rows[at].entry
	}
}

func (w *window) enter(e entry) {
	if e.pane != 0 {
		w.goTo(e.pane)
	} else {
		w.open(e)
	}
}
