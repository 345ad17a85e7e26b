package window

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"tty7/internal/front/window/input"
	"tty7/internal/front/window/tiles"
	"tty7/internal/host/bindings"
	"tty7/internal/layout/split"
	"tty7/messages"
)

// A resize key moves a border by about the same distance on either axis.
const resizeCols, resizeRows = 2, 1

func (w *window) do(action bindings.Action) {
	tab, tabs := w.world.tabIndex(w.tab), max(1, len(w.world.tree.Tabs))
	switch action {
	case bindings.None:
	case bindings.NextTab:
		w.showTab((tab + 1) % tabs)
	case bindings.PreviousTab:
		w.showTab((tab + tabs - 1) % tabs)
	case bindings.LastTab:
		w.showTab(either(w.alone != 0, tab, w.world.tabIndex(w.lastTab)))
	case bindings.NextWorkspace:
		w.stepWorkspace(1)
	case bindings.PreviousWorkspace:
		w.stepWorkspace(-1)
	case bindings.Choose:
		w.choose()
	case bindings.WaitingAgent:
		w.showWaitingAgent()
	case bindings.TakeOver:
		w.hold()
		w.mayChange()
		w.arrange()
	case bindings.NewWorkspace:
		if w.ReadOnly {
			w.mayChange()
			return
		}
		w.ask("name of the new workspace", "", func(name string) {
			launch := w.here(w.launch(w.world.panes[w.inFocus].Cwd, w.tabArea()))
			w.request(messages.NewWorkspace{Name: name, Launch: &launch})
		})
	case bindings.Sidebar:
		w.sidebar.wanted = either(w.sidebarWidth() > 0, hidden, shown)
		w.arrange()
	case bindings.Redraw:
		w.redraw()
	case bindings.Help:
		w.helpTop = 0
		w.setMode(helping)
	case bindings.Detach:
		w.detach()
	default:
		if v := w.focus(); v != nil && !w.look(action, v) && w.mayChange() {
			w.change(action, v)
		}
	}
}

// look does the actions on a pane that a window may do while it only watches.
func (w *window) look(action bindings.Action, v *view) (known bool) {
	panes := w.root().Panes()
	switch action {
	case bindings.FocusLeft:
		w.focusBeside(v, image.Pt(-1, 0))
	case bindings.FocusRight:
		w.focusBeside(v, image.Pt(1, 0))
	case bindings.FocusUp:
		w.focusBeside(v, image.Pt(0, -1))
	case bindings.FocusDown:
		w.focusBeside(v, image.Pt(0, 1))
	case bindings.NextPane:
		w.goTo(panes[(slices.Index(panes, v.Pane)+1)%len(panes)])
	case bindings.LastPane:
		if slices.Contains(panes, w.lastPane) {
			w.goTo(w.lastPane)
		}
	case bindings.Zoom:
		w.zoomed[w.tab] = !w.zoomed[w.tab] && len(panes) > 1
		w.arrange()
	case bindings.Scrollback:
		w.enterScrollback(v, func() {})
	case bindings.PageUp:
		w.enterScrollback(v, func() { w.scrollThen(v, false, func() { v.copying.Move("pageup") }) })
	case bindings.Search:
		w.enterScrollback(v, func() { w.askSearch(v, true) })
	default:
		return false
	}
	return true
}

func (w *window) change(action bindings.Action, v *view) {
	switch pane := w.world.panes[v.Pane]; {
	case action == bindings.Paste:
		w.paste(input.Paste(strings.ReplaceAll(w.clipboard, "\n", "\r")))
	case action == bindings.ClosePane:
		w.confirm(fmt.Sprintf("close %%%d (%s)?", v.Pane, pane.Title), messages.ClosePanes{Panes: []uint64{v.Pane}})
	case w.alone != 0:
		w.tell("this pane is shown alone%s", w.keyFor(bindings.Choose, "chooses a workspace"))
	default:
		w.changeLayout(action, v)
	}
}

func (w *window) changeLayout(action bindings.Action, v *view) {
	tab, at, workspace := w.tab, w.world.tabIndex(w.tab), w.world.tree.ID
	switch action {
	case bindings.NewTab:
		w.request(messages.NewTab{Workspace: workspace, Launch: w.launch("", w.tabArea())})
	case bindings.RenameTab:
		w.ask("rename tab", orEmpty(w.world.tree.Tabs[at].Name), func(name string) { w.request(messages.RenameTab{Tab: tab, Name: name}) })
	case bindings.RenameWorkspace:
		w.ask("rename workspace", orEmpty(w.world.tree.Name), func(name string) {
			w.request(messages.RenameWorkspace{Workspace: workspace, Name: name})
		})
	case bindings.MoveTabLeft:
		w.request(messages.MoveTab{Tab: tab, To: max(0, at-1)})
	case bindings.MoveTabRight:
		w.request(messages.MoveTab{Tab: tab, To: at + 1})
	case bindings.CloseTab:
		w.confirm(fmt.Sprintf("close tab %d (%s) and its panes?", at+1, w.world.labels[tab]), messages.CloseTab{Tab: tab})
	case bindings.SplitRight:
		w.split(v, split.Horizontal)
	case bindings.SplitDown:
		w.split(v, split.Vertical)
	case bindings.ResizeLeft:
		w.moveBorder(v, split.Horizontal, image.Pt(-resizeCols, 0))
	case bindings.ResizeRight:
		w.moveBorder(v, split.Horizontal, image.Pt(resizeCols, 0))
	case bindings.ResizeUp:
		w.moveBorder(v, split.Vertical, image.Pt(0, -resizeRows))
	case bindings.ResizeDown:
		w.moveBorder(v, split.Vertical, image.Pt(0, resizeRows))
	}
}

// showTab counts from 0, and does nothing if there is no such tab.
func (w *window) showTab(index int) {
	if index >= 0 && index < len(w.world.tree.Tabs) {
		w.selectTab(w.world.tree.Tabs[index].ID)
		w.arrange()
	}
}

func (w *window) stepWorkspace(step int) {
	if all := w.world.workspaces; len(all) > 0 {
		w.open(place{workspace: all[(max(0, w.world.workspaceIndex(w.world.tree.ID))+step+len(all))%len(all)].ID})
	}
}

// showWaitingAgent goes to the agent that has waited longest, or from a waiting one to the next.
func (w *window) showWaitingAgent() {
	waiting := w.world.waiting()
	if len(waiting) == 0 {
		w.tell("no agent is waiting")
		return
	}
	here := slices.IndexFunc(waiting, func(a agent) bool { return a.pane == w.inFocus })
	w.goTo(waiting[(here+1)%len(waiting)].pane)
}

// focusBeside keeps level with the cursor.
func (w *window) focusBeside(v *view, step image.Point) {
	layout := tiles.Arrange(w.root(), w.tabArea())
	tile, _ := layout.Find(v.Pane)
	from := tile.Area.Min
	if at, visible := v.caret(); visible && at.In(tile.Area) {
		from = at
	}
	if next, found := layout.Beside(from, step); found {
		w.focusOn(next.Pane)
	}
}

// split starts the shell at the size that it will have.
func (w *window) split(v *view, axis split.Axis) {
	const half, planned = 0.5, math.MaxUint64
	root, err := w.root().Divide(v.Pane, planned, axis, half)
	if err != nil {
		w.tell("%v", err)
		return
	}
	layout := tiles.Arrange(root, w.tabArea())
	if slices.ContainsFunc(layout.Tiles, func(tile tiles.Tile) bool { return !tile.Usable() }) {
		w.tell("there is no room for another pane")
		return
	}
	tile, _ := layout.Find(planned)
	w.request(messages.SplitPane{Pane: v.Pane, Axis: axis, Ratio: half, Launch: w.launch("", tile.Area)})
}

func (w *window) moveBorder(v *view, axis split.Axis, by image.Point) {
	path, _ := w.root().Path(v.Pane)
	if border, found := w.layout.Around(path, axis); found {
		w.request(messages.SetRatio{Tab: w.tab, Path: border.Path, Ratio: border.Ratio(border.Line.Min.Add(by))})
	}
}
