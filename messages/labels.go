package messages

// A Label is a value that a client keeps in the server, which gives it no meaning. It goes when its
// owner does.
type Label struct {
	// Owner is the id of a workspace or a tab, a pane's number, or empty for the server.
	Owner string
	Key   string
	Value []byte
	// Secret keeps the value out of every file. It then lasts as long as the panes: across a crash
	// or a restart, and not across a stop.
	Secret bool
}

// GetLabels is answered by the Labels whose keys start with Prefix.
type GetLabels struct{ Prefix string }

// Labels lists some.
type Labels struct{ Labels []Label }

// SetLabels removes the labels whose keys start with one of Clear, then stores Set, all at once. An
// empty value removes a label, and one whose owner has gone is dropped. It is answered by Done.
type SetLabels struct {
	Clear []string
	Set   []Label
}

// AwaitLabel is answered by Done once the server's own label no longer has the value While.
type AwaitLabel struct {
	Key   string
	While []byte
}

// GetLayout is answered by the Layout of every workspace, or of the one that holds the pane Around.
// It has the labels whose keys start with LabelPrefix.
type GetLayout struct {
	LabelPrefix string
	Around      uint64
}

// Layout is what the server already knows, with no look at the kernel or the disk.
type Layout struct {
	Trees []Tree
	// Holders names what holds each workspace that is attached, by id.
	Holders map[string]string
	// Panes leaves out those that are stopped.
	Panes     []PaneState
	Labels    []Label
	ServerPid int
}

// PaneState is the little of a pane that a layout needs. ExitCode is set once its process has ended.
type PaneState struct {
	Pane       uint64
	Cols, Rows int
	Pid        int
	Live       bool
	ExitCode   *int
}

func (GetLabels) Spec() Spec[Labels] { return Spec[Labels]{"GetLabels", Repeatable, Target{}} }

func (SetLabels) Spec() Spec[Done] { return Spec[Done]{"SetLabels", Keyed, Target{}} }

func (AwaitLabel) Spec() Spec[Done] { return Spec[Done]{"AwaitLabel", Resumable, Target{}} }

func (GetLayout) Spec() Spec[Layout] { return Spec[Layout]{"GetLayout", Repeatable, Target{}} }

func init() {
	registerRequest[GetLabels]()
	register[Labels]()
	registerRequest[SetLabels]()
	registerRequest[AwaitLabel]()
	registerRequest[GetLayout]()
	register[Layout]()
}
