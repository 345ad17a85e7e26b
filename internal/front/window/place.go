package window

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"tty7/client"
	"tty7/internal/front/window/input"
	"tty7/internal/front/window/tiles"
	"tty7/internal/layout/split"
	"tty7/messages"
)

// A place is somewhere for the window to go. What it leaves out stays as it is.
type place struct {
	// workspace is an id.
	workspace string
	pane      uint64
}

// placeOf is what a request has made.
func placeOf(reply messages.Message) place {
	switch reply := reply.(type) {
	case messages.WorkspaceMade:
		return place{reply.ID, reply.Pane}
	case messages.TabMade:
		return place{pane: reply.Pane}
	case messages.PaneMade:
		return place{pane: reply.Pane}
	}
	return place{}
}

// openFirst goes where the options say, before the loop starts.
func (w *window) openFirst() error {
	w.alone = w.Pane
	w.sidebar.wanted = either(w.Config.Sidebar && w.Pane == 0, ifRoomy, hidden)
	lister := w.newLister()
	to, err := w.firstPlace(lister)
	if err != nil {
		return err
	}
	listed, err := lister.list(w.ctx, to.workspace)
	if err != nil {
		return err
	}
	w.world.agents = listed.agents // those already waiting are no news
	w.arrive(listed, to)
	w.spawn(func() { w.work(lister, to.workspace) })
	return nil
}

func (w *window) firstPlace(lister *lister) (place, error) {
	c := w.client
	defer c.Close()
	if w.Pane != 0 {
		_, err := client.Ask(w.ctx, c, messages.GetPane{Pane: w.Pane})
		return place{}, err
	}
	workspace := w.Workspace
	if workspace == "" {
		// Unlike the lister, this fails at once if the machine cannot be reached.
		if _, err := client.Ask(w.ctx, c, messages.GetStatus{}); err != nil {
			return place{}, err
		}
		listed, err := lister.list(w.ctx, "")
		if err != nil {
			return place{}, err
		}
		own := listed.workspaceOf(w.ownPane)
		workspace = listed.latest(func(other messages.Workspace) bool { return other.ID != own })
	}
	launch := w.launch(w.Path, w.tabArea())
	if workspace != "" {
		return w.prepare(c, place{workspace: workspace}, launch)
	}
	if w.ReadOnly {
		return place{}, errors.New("there is no workspace to watch; `tty7 new` makes one")
	}
	made, err := client.Call(w.ctx, c, messages.NewWorkspace{Launch: new(w.here(launch))})
	return placeOf(made), err
}

// launch is for a new shell whose tile will be area.
func (w *window) launch(dir string, area image.Rectangle) messages.Launch {
	size := paneSize(tiles.Tile{Area: area}.Body())
	return messages.Launch{Dir: dir, Cols: size.X, Rows: size.Y, Env: w.client.Env()}
}

// here starts a shell in the window's own directory, if it has no other.
func (w *window) here(launch messages.Launch) messages.Launch {
	if launch.Dir == "" {
		launch.Dir, _ = w.client.Path(".") // if that is gone, the server's default will do
	}
	return launch
}

// open goes to a place in any workspace.
func (w *window) open(to place) {
	launch := w.launch("", w.tabArea())
	w.command(func(c *client.Client) (place, error) { return w.prepare(c, to, launch) })
}

// prepare starts a workspace that is stopped, and adds a tab if it has none or launch has a
// directory. It runs off the loop.
func (w *window) prepare(c *client.Client, to place, launch messages.Launch) (place, error) {
	tree, err := client.Ask(w.ctx, c, messages.GetTree{Workspace: to.workspace})
	if to.workspace = tree.ID; err != nil || w.ReadOnly {
		return to, err
	}
	panes, err := client.Ask(w.ctx, c, messages.ListPanes{Workspace: tree.ID})
	if err == nil && slices.ContainsFunc(panes.Panes, stopped) {
		_, err = client.Call(w.ctx, c, messages.StartWorkspace{Workspace: tree.ID, Env: launch.Env})
	}
	if err == nil && (len(tree.Tabs) == 0 || launch.Dir != "") {
		var made messages.TabMade
		made, err = client.Call(w.ctx, c, messages.NewTab{Workspace: tree.ID, Launch: w.here(launch)})
		to.pane = made.Pane
	}
	return to, err
}

// arrive shows a newer world, and goes to a place in it.
func (w *window) arrive(listed world, to place) {
	was := w.world
	w.world = listed
	w.announce(was.waiting())
	if listed.tree.ID != was.tree.ID {
		w.tab, w.lastTab = "", ""
		w.hold()
	}
	if to != (place{}) {
		w.alone = 0
	}
	if _, exists := listed.panes[w.alone]; w.alone != 0 && !exists {
		if listed.tree.ID == "" {
			w.quit(farewell(fmt.Sprintf("%%%d has closed", w.alone)))
		}
		w.alone = 0
	}
	// A window that does not hold the workspace follows the one that does.
	active := orEmpty(listed.tree.ActiveTab)
	if w.tab == "" || w.watching() && active != orEmpty(was.tree.ActiveTab) {
		w.tab = active
	}
	if listed.tabIndex(w.tab) < 0 && len(listed.tree.Tabs) > 0 {
		next := listed.tabIndex(w.lastTab)
		if next < 0 {
			next = max(0, min(was.tabIndex(w.tab), len(listed.tree.Tabs)-1))
		}
		w.selectTab(listed.tree.Tabs[next].ID)
	}
	if len(listed.tree.Tabs) == 0 && (len(was.tree.Tabs) > 0 || listed.tree.ID != was.tree.ID && listed.tree.ID == "") {
		w.moveOn(was.workspaceName(was.tree.ID))
	}
	for _, v := range w.views {
		if v.ended && listed.panes[v.Pane].Live {
			w.watch(v)
		}
	}
	if to.pane != 0 {
		w.goTo(to.pane)
	}
	w.arrange()
}

// moveOn leaves a workspace that has ended for another that is running and free, if there is one.
func (w *window) moveOn(ended string) {
	running := map[string]bool{}
	for _, pane := range w.world.panes {
		if pane.Live {
			running[w.world.workspaceOf(pane.Pane)] = true
		}
	}
	own := w.world.workspaceOf(w.ownPane)
	next := w.world.latest(func(other messages.Workspace) bool {
		return other.ID != own && other.ID != w.world.tree.ID && running[other.ID] && (other.Attached == nil || w.ReadOnly)
	})
	if next == "" {
		w.quit(farewell(ended + " has ended"))
		return
	}
	w.open(place{workspace: next})
	w.tell("%s has ended; this is %s", ended, w.world.workspaceName(next))
}

// goTo puts any pane in focus.
func (w *window) goTo(pane uint64) {
	for _, tab := range w.world.tree.Tabs {
		if _, holds := tab.Root.Path(pane); holds {
			w.selectTab(tab.ID)
			w.focusOn(pane)
			return
		}
	}
	if workspace := w.world.workspaceOf(pane); workspace != "" && workspace != w.world.tree.ID {
		w.open(place{workspace, pane})
	} else if _, exists := w.world.panes[pane]; exists {
		w.alone = pane
		w.arrange()
	}
}

func (w *window) selectTab(tab string) {
	if tab != w.tab {
		w.tab, w.lastTab = tab, w.tab
	}
	if !w.watching() {
		w.inform(messages.SelectTab{Tab: tab})
	}
	w.alone = 0
}

// focusOn is for a pane of the tab on show.
func (w *window) focusOn(pane uint64) {
	if was := w.focused[w.tab]; was != pane {
		w.focused[w.tab], w.lastPane = pane, was
		delete(w.zoomed, w.tab)
	}
	w.arrange()
}

// root is the whole of the tab on show, zoomed or not.
func (w *window) root() split.Node {
	if w.alone != 0 {
		return split.NewLeaf(w.alone)
	}
	if at := w.world.tabIndex(w.tab); at >= 0 {
		return w.world.tree.Tabs[at].Root
	}
	return split.Node{}
}

// focus is nil if no pane is on show.
func (w *window) focus() *view { return w.views[w.inFocus] }

// arrange lays the tab out, and makes the views and their panes' sizes match.
func (w *window) arrange() {
	root := w.root()
	pane := w.alone
	if panes := root.Panes(); pane == 0 && len(panes) > 0 {
		if !slices.Contains(panes, w.focused[w.tab]) {
			w.focused[w.tab] = either(slices.Contains(panes, w.lastPane), w.lastPane, panes[0])
			delete(w.zoomed, w.tab)
		}
		pane = w.focused[w.tab]
	}
	if pane != w.inFocus {
		w.reportFocus(false)
		defer w.reportFocus(true)
	}
	w.inFocus = pane
	if w.zoomed[w.tab] && pane != 0 {
		root = split.NewLeaf(pane)
	} else if w.drag.kind == movingBorder {
		root, _ = root.WithRatio(w.drag.border.Path, w.drag.ratio) // unchanged if the split has gone
	}
	w.layout = tiles.Arrange(root, w.tabArea())

	shown := make(map[uint64]*view, len(w.layout.Tiles))
	for _, tile := range w.layout.Tiles {
		v := w.views[tile.Pane]
		if v == nil {
			v = w.openView(tile.Pane)
		}
		v.Tile, shown[tile.Pane] = tile, v
		w.fit(v)
	}
	for pane, v := range w.views {
		if shown[pane] == nil {
			v.close()
		}
	}
	w.views, w.frames.stale = shown, true
	w.dropIdleKeyboards()
}

func (w *window) reportFocus(gained bool) {
	if v := w.focus(); v != nil && v.screen != nil && !v.ended && !w.watching() {
		w.typeInto(v.Pane, input.Focus(gained, v.screen.Modes()))
	}
}

// watching reports that the window may change nothing.
func (w *window) watching() bool { return w.ReadOnly || w.takenBy != "" }

// sizes reports that the pane's size is this window's to set. A pane shown alone is left to the
// window that holds its workspace.
func (w *window) sizes(pane uint64) bool {
	if at := w.world.workspaceIndex(w.world.workspaceOf(pane)); at >= 0 && w.world.tree.ID == "" && w.world.workspaces[at].Attached != nil {
		return false
	}
	return !w.watching()
}

func (w *window) placeName() string {
	if w.world.tree.ID == "" {
		return fmt.Sprintf("%%%d", w.alone)
	}
	return w.world.workspaceName(w.world.tree.ID)
}
