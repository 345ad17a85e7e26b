package messages

// Watch streams a Snapshot of a pane and then its Output. A new Snapshot replaces all that came
// before: one follows a resize, and stands in for output that came too fast to show. Watching never
// slows the pane. It is answered by Done after the last output of a pane that has ended.
//
// With a Keyboard the stream is two-way. The client first gets Typed, and may then send Keys.
type Watch struct {
	Pane uint64
	// Keyboard tells this client's keys from those of others, also on its next connection.
	Keyboard uint64
	// KeysOnly leaves the screen out.
	KeysOnly bool
}

// TwoWay implements the interface of that name.
func (r Watch) TwoWay() bool { return r.Keyboard != 0 }

// Keys gives a pane a Size, if there is one, and then what a person typed, unchanged. Offset counts the
// keyboard's earlier bytes, so that nothing is typed twice. There is no answer, unless Confirm asks for Typed.
type Keys struct {
	Offset  int64
	Data    []byte
	Size    *ResizePane `msgpack:",omitempty"`
	Confirm bool        `msgpack:",omitempty"`
}

// Typed says how many of a keyboard's bytes the terminal has taken, and which process has that terminal.
type Typed struct {
	Offset int64
	Pid    int
	// Unsure is how many of the last were being written when a server was killed.
	Unsure int64
	// Refused says why some keys could not be typed. The stream then takes no more.
	Refused string
}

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

func (r Claim) Spec() Spec[HoldEnded] {
	if r.Pane != 0 {
		return Spec[HoldEnded]{"Claim", Resumable, OnPane(r.Pane, Reads)}
	}
	return Spec[HoldEnded]{"Claim", Resumable, OnWorkspace(r.Workspace, Arranges)}
}

func init() {
	registerRequest[Watch]()
	register[Snapshot]()
	registerRequest[Scrollback]()
	register[ScrollbackSent]()
	register[Keys]()
	register[Typed]()
	registerRequest[Claim]()
	register[ShowWorkspace]()
	register[HoldEnded]()
}
