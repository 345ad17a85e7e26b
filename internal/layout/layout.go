// Package layout is what workspaces, tabs and panes are arranged as, and the one planner of changes to
// that. It does no I/O.
//
// A Workspace or a Tab never changes once it has been shared. A Plan makes new ones.
package layout

import (
	"slices"

	"tty7/internal/agent"
	"tty7/internal/split"
	"tty7/messages"
)

// maxName is the limit on a workspace's or a tab's name, in bytes.
const maxName = 256

// A Workspace is an ordered list of tabs. LastActive is in seconds since 1970.
type Workspace struct {
	ID, Name, ActiveTab string
	LastActive          int64
	Tabs                []*Tab
}

// A Tab is a tree of panes.
type Tab struct {
	ID, Workspace, Name string
	Root                split.Node
	Focus               uint64
	Zoomed              bool
	// Names has those of its panes that have one.
	Names map[uint64]string
}

// A Pane is one that a tab holds, with what is needed to start it again.
type Pane struct {
	ID             uint64
	Tab, Workspace string
	Cwd, Shell     string
	Cols, Rows     int
	CreatedBy      uint64
	Name           string
	// Resume is the command that `ws start --resume` types. Older rows have no more than that.
	Resume       []string
	Conversation agent.Conversation
}

// LastConversation is the pane's, whichever release stored it.
func (p Pane) LastConversation() agent.Conversation {
	if p.Resume == nil || slices.Equal(p.Resume, p.Conversation.Argv) {
		return p.Conversation
	}
	slug, _ := agent.Recognise(p.Resume, nil)
	return agent.Conversation{Agent: slug, Argv: p.Resume}
}

// Panes lists the panes of the tabs, in tree order.
func Panes(tabs ...*Tab) (ids []uint64) {
	for _, tab := range tabs {
		ids = append(ids, tab.Root.Panes()...)
	}
	return ids
}

// Tree is the workspace as clients see it.
func (w *Workspace) Tree() messages.Tree {
	tree := messages.Tree{ID: w.ID, Name: messages.OrNull(w.Name), LastActive: w.LastActive, ActiveTab: messages.OrNull(w.ActiveTab)}
	for _, tab := range w.Tabs {
		tree.Tabs = append(tree.Tabs, tab.Tree())
	}
	return tree
}

// Tree is the tab as clients see it.
func (t *Tab) Tree() messages.TreeTab {
	tree := messages.TreeTab{ID: t.ID, Name: messages.OrNull(t.Name), Root: t.Root.Named(t.Names)}
	if _, held := t.Root.Path(t.Focus); held {
		tree.Focus, tree.Zoomed = t.Focus, t.Zoomed
	}
	return tree
}

// Tab finds one by its id. It is nil if the workspace has none such.
func (w *Workspace) Tab(id string) *Tab {
	if at := w.indexOf(id); at >= 0 {
		return w.Tabs[at]
	}
	return nil
}

func (w *Workspace) indexOf(tab string) int {
	return slices.IndexFunc(w.Tabs, func(t *Tab) bool { return t.ID == tab })
}

// CheckPaneName refuses a name that a pane cannot have, or that another has in this workspace.
func (w *Workspace) CheckPaneName(pane uint64, name string) error {
	if name == "" {
		return nil
	}
	for _, tab := range w.Tabs {
		for other, taken := range tab.Names {
			if taken == name && other != pane {
				return NameTaken(name, other)
			}
		}
	}
	return messages.CheckPaneName(name)
}

// CheckName refuses a name that is too long for a workspace, a tab or a window.
func CheckName(name string) error {
	if len(name) > maxName {
		return messages.Failf("a name of %d bytes is over the limit of %d", len(name), maxName)
	}
	return nil
}

// NameTaken is the failure for a second pane of one name in a workspace.
func NameTaken(name string, by uint64) error {
	return messages.Failf("pane %%%d is already named %q in that workspace; choose another name, or rename or close it", by, name)
}

// NoTab is the failure for an address that names none.
func NoTab(address string) error {
	return messages.Failf("no tab @%s; `tty7 tab ls WORKSPACE` lists them", address)
}

// NoWorkspace is the failure for an address that names none.
func NoWorkspace(address string) error {
	return messages.CauseNoWorkspace.Failf("no workspace %q; `tty7 ls` lists them", address)
}
