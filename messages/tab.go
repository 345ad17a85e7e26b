package messages

// A Tab field in a request is a UUID or an ordinal, without the @.

// ListTabs is answered by Tabs.
type ListTabs struct{ Workspace string }

// Tabs lists one workspace's tabs.
type Tabs struct {
	Workspace string    `json:"workspace"`
	Tabs      List[Tab] `json:"tabs"`
}

// Tab is one row of Tabs. Group is the root of its git repository.
type Tab struct {
	Ordinal int          `json:"ordinal"`
	ID      string       `json:"id"`
	Name    *string      `json:"name"`
	Label   string       `json:"label"`
	Agent   *string      `json:"agent"`
	Group   *string      `json:"group"`
	Panes   List[uint64] `json:"panes"`
}

// NewTab is answered by TabMade. With no directory it starts in that of the workspace's active tab.
type NewTab struct {
	Workspace string
	Launch    Launch
}

// TabMade holds the new tab and its pane.
type TabMade struct {
	Tab  string `json:"tab"`
	Pane uint64 `json:"pane"`
}

// CloseTab closes it and its panes. It is answered by TabClosed.
type CloseTab struct{ Tab string }

// TabClosed holds the tab's id.
type TabClosed struct {
	Closed string `json:"closed"`
}

// RenameTab is answered by TabNamed. An empty name clears it.
type RenameTab struct{ Tab, Name string }

// TabNamed is a tab's id and name.
type TabNamed struct {
	Tab  string  `json:"tab"`
	Name *string `json:"name"`
}

// MoveTab is answered by TabMoved. To counts from 0 in the workspace and is clamped.
type MoveTab struct {
	Tab string
	To  int
}

// TabMoved is a tab's id and its place in its workspace.
type TabMoved struct {
	Tab string `json:"tab"`
	To  int    `json:"to"`
}

// SelectTab makes it its workspace's active tab. It is answered by Done.
type SelectTab struct{ Tab string }

// SetRatio moves the border of the split that Path's steps, a and b, lead to. It is answered by Done.
type SetRatio struct {
	Tab   string
	Path  string
	Ratio float64
}

func (r ListTabs) Spec() Spec[Tabs] {
	return Spec[Tabs]{"ListTabs", Repeatable, OnWorkspace(r.Workspace, Reads)}
}

func (r NewTab) Spec() Spec[TabMade] {
	return Spec[TabMade]{"NewTab", Keyed, OnWorkspace(r.Workspace, Adds)}
}

func (r CloseTab) Spec() Spec[TabClosed] {
	return Spec[TabClosed]{"CloseTab", Keyed, OnTab(r.Tab, Changes)}
}

func (r RenameTab) Spec() Spec[TabNamed] {
	return Spec[TabNamed]{"RenameTab", Keyed, OnTab(r.Tab, Arranges)}
}

func (r MoveTab) Spec() Spec[TabMoved] {
	return Spec[TabMoved]{"MoveTab", Keyed, OnTab(r.Tab, Arranges)}
}

func (r SelectTab) Spec() Spec[Done] {
	return Spec[Done]{"SelectTab", Keyed, OnTab(r.Tab, Arranges)}
}

func (r SetRatio) Spec() Spec[Done] { return Spec[Done]{"SetRatio", Keyed, OnTab(r.Tab, Arranges)} }

func init() {
	registerRequest[ListTabs]()
	register[Tabs]()
	registerRequest[NewTab]()
	register[TabMade]()
	registerRequest[CloseTab]()
	register[TabClosed]()
	registerRequest[RenameTab]()
	register[TabNamed]()
	registerRequest[MoveTab]()
	register[TabMoved]()
	registerRequest[SelectTab]()
	registerRequest[SetRatio]()
}
