package model

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"tty7/cli/mirror"
	"tty7/cli/window/input"
	"tty7/internal/config"
	"tty7/internal/split"
	"tty7/messages"
)

// A resize key moves a border by about the same distance on either axis.
const resizeCols, resizeRows = 2, 1

func (m *Model) do(action config.Action) {
	switch {
	case m.Popup != nil && m.doInPopup(action), m.doScreen(action):
		return
	case !slices.Contains([]config.Action{config.Detach, config.Help, config.Redraw, config.Paste, config.Choose, config.Tree, config.Find}, action):
		m.closeScreens() // The rest are about panes, which must be in sight.
	}
	tab, tabs := mirror.TabIndex(m.Tree, m.Tab), max(1, len(m.Tree.Tabs))
	switch action {
	case config.NextTab:
		m.ShowTab((tab + 1) % tabs)
	case config.PreviousTab:
		m.ShowTab((tab + tabs - 1) % tabs)
	case config.LastTab:
		m.ShowTab(either(m.Alone != 0, tab, mirror.TabIndex(m.Tree, m.lastTab)))
	case config.SelectTab:
		m.ask("go to tab", "", func(answer string) {
			number, _ := strconv.Atoi(strings.TrimSpace(answer))
			m.ShowTab(number - 1)
		})
	case config.NextWorkspace:
		m.stepWorkspace(1)
	case config.PreviousWorkspace:
		m.stepWorkspace(-1)
	case config.LastWorkspace:
		if m.lastWorkspace.Nowhere() {
			m.Tell("this window has shown no other workspace")
		} else {
			m.goTo(m.lastWorkspace)
		}
	case config.Choose, config.Tree, config.Find:
		m.Pick(action != config.Choose)
	case config.Grep:
		m.askGrep()
	case config.WaitingAgent:
		m.ShowWaitingAgent()
	case config.TakeOver:
		m.Share = false
		m.hold(Hold{Workspace: m.Tree.ID, Pane: m.Hold.Of.Pane})
		m.Hold.leading = true
		m.mayChange()
	case config.NewWorkspace:
		if !m.ReadOnly || m.mayChange() {
			m.ask("name of the new workspace", "", m.newWorkspace)
		}
	case config.Command:
		m.askCommand()
	case config.Sidebar:
		m.Sidebar.wanted = either(m.SidebarWidth() > 0, hidden, shown)
		m.arrange()
	case config.Redraw:
		m.emit(Redraw{})
	case config.Help:
		m.showPage(Page{Help: true})
	case config.Detach:
		m.detach()
	default:
		if line, isVerb := action.Verb(); isVerb {
			m.run(line)
		} else if v := m.Focus(); v != nil && !m.look(action, v) && m.mayChange() {
			m.change(action, v)
		}
	}
}

// doScreen does the actions that are about an agent: the one chosen in the inbox, or else the pane in focus.
func (m *Model) doScreen(action config.Action) (known bool) {
	pane := mirror.Address{Machine: m.Server.Name, Pane: m.Focused}
	if m.Inbox != nil {
		pane = m.Inbox.Chosen
	}
	switch {
	case action == config.Inbox:
		m.OpenInbox()
	case action == config.NewTask:
		m.closeForm()
		m.OpenForm()
	case action != config.Review && action != config.Ports:
		return false
	case pane.Pane == 0:
		m.Tell("there is no pane here")
	case action == config.Review:
		m.closeForm()
		m.openReview(pane, false)
	default:
		m.openPorts(pane)
	}
	return true
}

// look does the actions on a pane that a window may do while it only watches.
func (m *Model) look(action config.Action, v *View) (known bool) {
	switch action {
	case config.FocusLeft:
		m.focusBeside(v, image.Pt(-1, 0))
	case config.FocusRight:
		m.focusBeside(v, image.Pt(1, 0))
	case config.FocusUp:
		m.focusBeside(v, image.Pt(0, -1))
	case config.FocusDown:
		m.focusBeside(v, image.Pt(0, 1))
	case config.NextPane:
		m.focusOn(m.neighbour(v.Pane, 1))
	case config.LastPane:
		if slices.Contains(m.Root().Panes(), m.lastPane) {
			m.focusOn(m.lastPane)
		}
	case config.NumberPanes:
		m.setMode(Numbering)
	case config.Zoom:
		if m.Root().Split != nil {
			m.tabs[m.Tab] = tabState{v.Pane, !m.Zoomed()}
			m.inform(messages.ZoomPane{Pane: v.Pane, On: new(m.Zoomed())})
			m.arrange()
		}
	case config.Scrollback:
		m.enterScrollback(v, func() {})
	case config.PageUp:
		m.enterScrollback(v, func() { m.scrollThen(v, false, func() { v.Copying.Move("pageup") }) })
	case config.Search:
		m.enterScrollback(v, func() { m.askSearch(v, true) })
	default:
		return false
	}
	return true
}

func (m *Model) change(action config.Action, v *View) {
	switch {
	case action == config.Paste:
		m.paste(input.Paste(strings.ReplaceAll(m.clipboard, "\n", "\r")))
	case action == config.ClosePane:
		m.confirm(fmt.Sprintf("close %%%d (%s)?", v.Pane, m.Server.Panes[v.Pane].Title), messages.ClosePanes{Panes: []uint64{v.Pane}})
	case action == config.Resume:
		m.request(messages.ResumeAgent{Pane: v.Pane})
	case m.Alone != 0:
		m.Tell("this pane is shown alone%s", m.KeyFor(config.Choose, "chooses a workspace"))
	case !m.changeTabs(action):
		m.changePanes(action, v)
	}
}

func (m *Model) changeTabs(action config.Action) (known bool) {
	at, workspace := mirror.TabIndex(m.Tree, m.Tab), m.Tree.ID
	tab := m.Tree.Tabs[at]
	switch action {
	case config.NewTab:
		m.request(messages.NewTab{Workspace: workspace, Launch: m.Launch(m.Server.Name, "")})
	case config.RenameTab:
		m.ask("rename tab", mirror.Text(tab.Name), func(name string) { m.request(messages.RenameTab{Tab: tab.ID, Name: name}) })
	case config.RenameWorkspace:
		m.ask("rename workspace", mirror.Text(m.Tree.Name), func(name string) {
			m.request(messages.RenameWorkspace{Workspace: workspace, Name: name})
		})
	case config.MoveTabLeft:
		m.request(messages.MoveTab{Tab: tab.ID, To: max(0, at-1)})
	case config.MoveTabRight:
		m.request(messages.MoveTab{Tab: tab.ID, To: at + 1})
	case config.MoveTab:
		m.ask("move tab to (a number or a workspace)", "", func(answer string) {
			if number, err := strconv.Atoi(answer); err == nil {
				m.request(messages.MoveTab{Tab: tab.ID, To: max(0, number-1)})
			} else if answer != "" {
				m.request(messages.TransferTab{Tab: tab.ID, Workspace: answer})
			}
		})
	case config.CloseTab:
		m.confirm(fmt.Sprintf("close tab %d (%s) and its panes?", at+1, m.Server.Label(tab)), messages.CloseTab{Tab: tab.ID})
	default:
		return false
	}
	return true
}

func (m *Model) changePanes(action config.Action, v *View) {
	switch {
	case action == config.SplitRight:
		m.split(v, split.Horizontal)
	case action == config.SplitDown:
		m.split(v, split.Vertical)
	case m.Root().Split == nil:
		m.Tell("this tab has only one pane")
	default:
		m.rearrange(action, v)
	}
}

// rearrange is for a tab that has several panes.
func (m *Model) rearrange(action config.Action, v *View) {
	switch layouts := split.Layouts(); action {
	case config.ResizeLeft:
		m.moveBorder(v, split.Horizontal, image.Pt(-resizeCols, 0))
	case config.ResizeRight:
		m.moveBorder(v, split.Horizontal, image.Pt(resizeCols, 0))
	case config.ResizeUp:
		m.moveBorder(v, split.Vertical, image.Pt(0, -resizeRows))
	case config.ResizeDown:
		m.moveBorder(v, split.Vertical, image.Pt(0, resizeRows))
	case config.BreakPane:
		m.request(messages.MovePane{Pane: v.Pane})
	case config.SwapPrevious:
		m.request(messages.SwapPanes{Pane: v.Pane, With: m.neighbour(v.Pane, -1)})
	case config.SwapNext:
		m.request(messages.SwapPanes{Pane: v.Pane, With: m.neighbour(v.Pane, 1)})
	case config.Rotate:
		// As in tmux, the focus keeps its place on the screen.
		m.request(messages.SetTree{Tab: m.Tab, Root: m.rotated(m.Root())})
		m.focusOn(m.neighbour(v.Pane, 1))
	default:
		at := slices.Index(layouts, split.Layout(action))
		at = either(at < 0, m.nextLayout, at)
		m.nextLayout = (at + 1) % len(layouts)
		m.request(messages.ArrangeTab{Tab: m.Tab, Layout: layouts[at]})
		m.Tell("%s", layouts[at])
	}
}

// neighbour steps through the tab's panes in tree order, and round again.
func (m *Model) neighbour(pane uint64, step int) uint64 {
	panes := m.Root().Panes()
	return panes[(slices.Index(panes, pane)+step+len(panes))%len(panes)]
}

// rotated gives each place in the tab's tree to the next pane.
func (m *Model) rotated(node split.Node) split.Node {
	if node.Split == nil {
		return split.NewLeaf(m.neighbour(node.Leaf.Pane, 1))
	}
	divided := *node.Split
	divided.A, divided.B = m.rotated(divided.A), m.rotated(divided.B)
	return split.Node{Split: &divided}
}

func (m *Model) newWorkspace(name string) {
	dir := cmp.Or(m.Server.Panes[m.Focused].Cwd, either(m.Server.Name == "", m.Dir, "."))
	m.request(messages.NewWorkspace{Name: name, Launch: new(m.Launch(m.Server.Name, dir))})
}

func (m *Model) stepWorkspace(step int) {
	if all := m.Server.Workspaces; len(all) > 0 {
		at := slices.IndexFunc(all, func(workspace messages.Workspace) bool { return workspace.ID == m.Tree.ID })
		m.ShowWorkspace(all[(max(0, at)+step+len(all))%len(all)].ID)
	}
}

// focusBeside keeps level with the cursor.
func (m *Model) focusBeside(v *View, step image.Point) {
	layout := Arrange(m.Root(), m.TabArea())
	tile, _ := layout.Find(v.Pane)
	from := tile.Area.Min
	if at, visible := v.Caret(); visible && at.In(tile.Area) {
		from = at
	}
	if next, found := layout.Beside(from, step); found {
		m.focusOn(next.Pane)
	}
}

// split starts the shell at the size that it will have.
func (m *Model) split(v *View, axis split.Axis) {
	const half, planned = 0.5, math.MaxUint64
	root, err := m.Root().Divide(v.Pane, planned, axis, half)
	if err != nil {
		m.Tell("%v", err)
		return
	}
	layout := Arrange(root, m.TabArea())
	if slices.ContainsFunc(layout.Tiles, func(tile Tile) bool { return !tile.Usable() }) {
		m.Tell("there is no room for another pane")
		return
	}
	tile, _ := layout.Find(planned)
	m.request(messages.SplitPane{Pane: v.Pane, Axis: axis, Ratio: half, Launch: m.launchIn(tile.Area, m.Server.Name, "")})
}

func (m *Model) moveBorder(v *View, axis split.Axis, by image.Point) {
	path, _ := m.Root().Path(v.Pane)
	if border, found := m.Layout.Around(path, axis); found {
		m.request(messages.SetRatio{Tab: m.Tab, Path: border.Path, Ratio: border.Ratio(border.Line.Min.Add(by))})
	}
}
