package messages

import "tty7/internal/split"

// The changes that these requests make are announced with the deltas that every reader already knows:
// tab_restructured carries the whole tab, with its names, focus and zoom, and whatever changes
// workspace leaves one by tab_restructured or tab_closed and enters the other by tab_restructured or
// tab_created.

// RenamePane is answered by PaneNamed. An empty name clears it.
type RenamePane struct {
	Pane uint64
	Name string
}

// PaneNamed is a pane's id and name.
type PaneNamed struct {
	Pane uint64  `json:"pane"`
	Name *string `json:"name"`
}

// FindPanes is answered by FoundPanes.
type FindPanes struct{ Name string }

// FoundPanes lists the panes that have a name, by id.
type FoundPanes struct {
	Panes []Place
}

// A Place says where a pane is. Tab and Workspace are empty for a pane that no tab holds.
type Place struct {
	Pane      uint64 `json:"pane"`
	Tab       string `json:"tab"`
	Workspace string `json:"workspace"`
}

// MovePane puts a pane, which may be in no tab, after or Before the pane Beside. Ratio is Beside's
// share, or zero for half. With no Beside it gets a new tab, in Workspace or else in its own. It is
// answered by Place.
type MovePane struct {
	Pane      uint64
	Beside    uint64
	Axis      split.Axis
	Ratio     float64
	Before    bool
	Workspace string
}

// SwapPanes gives each of two panes the other's place. It is answered by PanesSwapped.
type SwapPanes struct{ Pane, With uint64 }

// PanesSwapped holds the new places.
type PanesSwapped struct {
	Swapped List[Place] `json:"swapped"`
}

// TransferTab moves a tab to another workspace, at the place To or else last. It is answered by TabTransferred.
type TransferTab struct {
	Tab, Workspace string
	To             *int
}

// TabTransferred is a tab's id, its workspace, and its place there.
type TabTransferred struct {
	Tab       string `json:"tab"`
	To        int    `json:"to"`
	Workspace string `json:"workspace"`
}

// FocusPane gives a pane the focus of its tab, and makes that the active tab unless InTab is set.
// Focusing another pane than the zoomed one ends the zoom. It is answered by Focused.
type FocusPane struct {
	Pane  uint64
	InTab bool
}

// ZoomPane focuses a pane and lets it fill its tab, or ends that. Without On it toggles. A change in
// the tab's tree also ends a zoom. It is answered by Focused.
type ZoomPane struct {
	Pane uint64
	On   *bool
}

// Focused says whether the pane now fills its tab.
type Focused struct {
	Pane   uint64 `json:"pane"`
	Tab    string `json:"tab"`
	Zoomed bool   `json:"zoomed"`
}

// ArrangeTab rebuilds a tab's tree in one of split.Layouts. It is answered by the TreeTab.
type ArrangeTab struct {
	Tab    string
	Layout split.Layout
}

// SetTree replaces a tab's tree with another of exactly the same panes. It is answered by the TreeTab.
type SetTree struct {
	Tab  string
	Root split.Node
}

// RespawnPane ends a pane's process, if it has one, and starts another at the same address, after the
// same output. Whatever Launch leaves empty stays as the pane was started; its Name is not read. With
// IfEnded a pane whose process runs is refused. It is answered by Respawned.
type RespawnPane struct {
	Pane    uint64
	Launch  Launch
	IfEnded bool
	// Afresh takes nothing from how the pane was started, so an empty Launch gives a shell.
	Afresh bool
	// Resume reopens the pane's conversation, even if its command was not the agent's own.
	Resume bool
}

// Respawned holds the new process, and the cursor at which its output starts.
type Respawned struct {
	Pane   uint64 `json:"pane"`
	Pid    int    `json:"pid"`
	Cursor int64  `json:"cursor"`
}

// A RestartPolicy says after which exits a pane's command is started again.
type RestartPolicy string

const (
	RestartNever     RestartPolicy = "never"
	RestartOnFailure RestartPolicy = "on-failure"
	RestartAlways    RestartPolicy = "always"
)

func (r RenamePane) Spec() Spec[PaneNamed] {
	return Spec[PaneNamed]{"RenamePane", Keyed, OnPane(r.Pane, Arranges)}
}

func (FindPanes) Spec() Spec[FoundPanes] { return Spec[FoundPanes]{"FindPanes", Repeatable, Target{}} }

func (r MovePane) Spec() Spec[Place] { return Spec[Place]{"MovePane", Keyed, OnPane(r.Pane, Arranges)} }

func (r SwapPanes) Spec() Spec[PanesSwapped] {
	return Spec[PanesSwapped]{"SwapPanes", Keyed, OnPane(r.Pane, Arranges)}
}

func (r TransferTab) Spec() Spec[TabTransferred] {
	return Spec[TabTransferred]{"TransferTab", Keyed, OnTab(r.Tab, Arranges)}
}

func (r FocusPane) Spec() Spec[Focused] {
	return Spec[Focused]{"FocusPane", Keyed, OnPane(r.Pane, Arranges)}
}

func (r ZoomPane) Spec() Spec[Focused] {
	return Spec[Focused]{"ZoomPane", Keyed, OnPane(r.Pane, Arranges)}
}

func (r ArrangeTab) Spec() Spec[TreeTab] {
	return Spec[TreeTab]{"ArrangeTab", Keyed, OnTab(r.Tab, Arranges)}
}

func (r SetTree) Spec() Spec[TreeTab] {
	return Spec[TreeTab]{"SetTree", Keyed, OnTab(r.Tab, Arranges)}
}

func (r RespawnPane) Spec() Spec[Respawned] {
	return Spec[Respawned]{"RespawnPane", Keyed, OnPane(r.Pane, Changes)}
}

func init() {
	registerRequest[RenamePane]()
	register[PaneNamed]()
	registerRequest[FindPanes]()
	register[FoundPanes]()
	registerRequest[MovePane]()
	register[Place]()
	registerRequest[SwapPanes]()
	register[PanesSwapped]()
	registerRequest[TransferTab]()
	register[TabTransferred]()
	registerRequest[FocusPane]()
	registerRequest[ZoomPane]()
	register[Focused]()
	registerRequest[ArrangeTab]()
	registerRequest[SetTree]()
	register[TreeTab]()
	registerRequest[RespawnPane]()
	register[Respawned]()
}
