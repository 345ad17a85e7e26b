package messages

// Watch streams a Snapshot of a pane and then its Output. A new Snapshot replaces all that came
// before: one follows a resize, and stands in for output that came too fast to show. Watching never
// slows the pane. It is answered by Done after the last output of a pane that has ended.
type Watch struct{ Pane uint64 }

// Snapshot is a whole terminal, for vtgrid.Restore.
type Snapshot struct{ State []byte }

// Scrollback streams a pane's log as a Snapshot and then, in order, Output and a PaneSize for each
// resize. It covers about the last Bytes before the offset End, or before now if that is zero. It is
// answered by ScrollbackSent.
type Scrollback struct {
	Pane       uint64
	Bytes, End int64
}

// ScrollbackSent says where the stream ended, and whether the log has More before its start.
type ScrollbackSent struct {
	End  int64
	More bool
}

// Type gives a pane what a person typed, at once and unchanged. Offset counts the bytes that this
// Keyboard has typed before, so that a repeated request types nothing twice. It is answered by Done
// when the terminal has taken every byte.
type Type struct {
	Pane     uint64
	Keyboard uint64
	Offset   int64
	Data     []byte
}

// Claim makes By the holder of a workspace for as long as the connection lasts. It streams
// WorkspaceAttached, again whenever its Others changes, and any ShowWorkspace, and is answered by HoldEnded.
type Claim struct {
	Workspace, By string
	// Pane is set in place of Workspace by a window that shows one pane. Such a claim is always Shared.
	Pane   uint64
	Window uint64
	// Shared joins the other windows, and displaces none.
	Shared bool
	// Resumed takes the workspace only from nobody or from the same Window. If it is also Queued, it
	// waits until it can.
	Resumed, Queued bool
}

// ShowWorkspace asks a window to change to a workspace.
type ShowWorkspace struct{ Workspace string }

// HoldEnded names who took the workspace. By is empty if it was detached.
type HoldEnded struct{ By string }

func (r Watch) Spec() Spec[Done] { return Spec[Done]{"Watch", Resumable, OnPane(r.Pane, Reads)} }

func (r Scrollback) Spec() Spec[ScrollbackSent] {
	return Spec[ScrollbackSent]{"Scrollback", Repeatable, OnPane(r.Pane, Reads)}
}

func (r Type) Spec() Spec[Done] { return Spec[Done]{"Type", Repeatable, OnPane(r.Pane, Changes)} }

func (r Claim) Spec() Spec[HoldEnded] {
	if r.Pane != 0 {
		return Spec[HoldEnded]{"Claim", Resumable, OnPane(r.Pane, Reads)}
	}
	return Spec[HoldEnded]{"Claim", Resumable, OnWorkspace(r.Workspace, Changes)}
}

func init() {
	registerRequest[Watch]()
	register[Snapshot]()
	registerRequest[Scrollback]()
	register[ScrollbackSent]()
	registerRequest[Type]()
	registerRequest[Claim]()
	register[ShowWorkspace]()
	register[HoldEnded]()
}
