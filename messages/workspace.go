package messages

import "tty7/internal/split"

// A Workspace field in a request is a name, a UUID or a unique prefix of one.

// ListWorkspaces is answered by Workspaces.
type ListWorkspaces struct{}

// Workspaces lists them in the order in which they were made.
type Workspaces struct {
	Workspaces List[Workspace] `json:"workspaces"`
}

// Workspace is one row of Workspaces. Attached names what holds it.
type Workspace struct {
	ID       string  `json:"id"`
	Name     *string `json:"name"`
	Tabs     int     `json:"tabs"`
	Panes    int     `json:"panes"`
	Attached *string `json:"attached"`
	// Stopped says that it has panes for `ws start` to start.
	Stopped bool `json:"stopped"`
	// LastActive is as in Tree.
	LastActive int64 `json:"-" msgpack:"last_active"`
}

// GetTree is answered by Tree.
type GetTree struct{ Workspace string }

// Tree is a workspace's layout. LastActive is in seconds since 1970.
type Tree struct {
	ID         string        `json:"id"`
	Name       *string       `json:"name"`
	LastActive int64         `json:"last_active"`
	ActiveTab  *string       `json:"active_tab"`
	Tabs       List[TreeTab] `json:"tabs"`
}

// TreeTab is a tab's layout.
type TreeTab struct {
	ID           string     `json:"id"`
	Name         *string    `json:"name"`
	SidebarGroup *string    `json:"sidebar_group"`
	Root         split.Node `json:"root"`
	// Focus is the pane that was last focused, if it is still in the tab. Zoomed says that it fills the tab.
	Focus  uint64 `json:"focus,omitempty"`
	Zoomed bool   `json:"zoomed,omitempty"`
}

// NewWorkspace makes a workspace: an empty one, or with Launch one that has a tab. Open asks an
// open window to show it. It is answered by WorkspaceMade.
type NewWorkspace struct {
	Name   string
	Launch *Launch
	Open   bool
}

// WorkspaceMade has a Pane only if one was launched.
type WorkspaceMade struct {
	ID     string
	Name   *string
	Pane   uint64
	Opened bool
}

// RenameWorkspace is answered by WorkspaceNamed.
type RenameWorkspace struct{ Workspace, Name string }

// WorkspaceNamed is a workspace's id and name.
type WorkspaceNamed struct {
	ID   string  `json:"id"`
	Name *string `json:"name"`
}

// RemoveWorkspace deletes it and closes its panes. It is answered by WorkspaceRemoved.
type RemoveWorkspace struct{ Workspace string }

// WorkspaceRemoved holds the workspace's id.
type WorkspaceRemoved struct {
	Removed string `json:"removed"`
}

// StopWorkspace ends its processes and keeps its layout. It is answered by WorkspaceStopped.
type StopWorkspace struct{ Workspace string }

// WorkspaceStopped holds the workspace's id.
type WorkspaceStopped struct {
	Stopped string `json:"stopped"`
}

// StartWorkspace starts a shell in each of its stopped panes. Env is as in Launch. It is answered
// by WorkspaceStarted.
type StartWorkspace struct {
	Workspace string
	Resume    bool
	Env       []string
}

// WorkspaceStarted holds the workspace's id.
type WorkspaceStarted struct {
	Started string `json:"started"`
	// Projects has the files that Resume brought up again.
	Projects   []string `json:"projects,omitempty"`
	Resumption `msgpack:",inline"`
}

// Resumption says which resumed agents were cut off in a turn, and which lack some of their launch flags.
type Resumption struct {
	Interrupted []uint64 `json:"interrupted,omitempty"`
	Notes       []string `json:"notes,omitempty"`
}

func (ListWorkspaces) Spec() Spec[Workspaces] {
	return Spec[Workspaces]{"ListWorkspaces", Repeatable, Target{}}
}

func (r GetTree) Spec() Spec[Tree] {
	return Spec[Tree]{"GetTree", Repeatable, OnWorkspace(r.Workspace, Reads)}
}

func (NewWorkspace) Spec() Spec[WorkspaceMade] {
	return Spec[WorkspaceMade]{"NewWorkspace", Keyed, Target{}}
}

func (r RenameWorkspace) Spec() Spec[WorkspaceNamed] {
	return Spec[WorkspaceNamed]{"RenameWorkspace", Keyed, OnWorkspace(r.Workspace, Arranges)}
}

func (r RemoveWorkspace) Spec() Spec[WorkspaceRemoved] {
	return Spec[WorkspaceRemoved]{"RemoveWorkspace", Keyed, OnWorkspace(r.Workspace, Changes)}
}

func (r StopWorkspace) Spec() Spec[WorkspaceStopped] {
	return Spec[WorkspaceStopped]{"StopWorkspace", Keyed, OnWorkspace(r.Workspace, Changes)}
}

func (r StartWorkspace) Spec() Spec[WorkspaceStarted] {
	access := Arranges
	if r.Resume {
		access = Changes // It types into the panes that are running.
	}
	return Spec[WorkspaceStarted]{"StartWorkspace", Keyed, OnWorkspace(r.Workspace, access)}
}

func init() {
	registerRequest[ListWorkspaces]()
	register[Workspaces]()
	registerRequest[GetTree]()
	register[Tree]()
	registerRequest[NewWorkspace]()
	register[WorkspaceMade]()
	registerRequest[RenameWorkspace]()
	register[WorkspaceNamed]()
	registerRequest[RemoveWorkspace]()
	register[WorkspaceRemoved]()
	registerRequest[StopWorkspace]()
	register[WorkspaceStopped]()
	registerRequest[StartWorkspace]()
	register[WorkspaceStarted]()
}
