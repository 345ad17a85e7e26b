package messages

import "tty7/internal/split"

// Launch says how to start a pane. Zero values take the server's defaults.
type Launch struct {
	// Dir is absolute, or starts at the home directory of the server's account.
	Dir string
	// Argv runs in place of a shell.
	Argv       []string
	Shell      string
	Cols, Rows int
	// Env is the caller's environment. Without one the pane gets that of a login shell.
	Env []string
	// SetEnv holds K=V entries that are set last.
	SetEnv []string
	// Record keeps a new pane's output on disk.
	Record bool
	// Tmux makes `tmux` mean tty7 in the pane.
	Tmux *Tmux
	// Name starts with a letter, and is unique in the pane's workspace.
	Name string
	// Restart is for a command. Empty is RestartNever.
	Restart RestartPolicy
	// Revision is the caller's label for all this, by which it can tell later how a pane was started.
	Revision string
}

// Tmux is what a pane's TMUX variable names. The zero value is the default group.
type Tmux struct {
	Group   string
	Session int
}

// ListPanes lists the panes that tabs hold, in one workspace or in every one. All adds those that no
// tab holds, and Mine keeps those that the caller's pane made. It is answered by Panes.
type ListPanes struct {
	Workspace string
	All, Mine bool
}

// Panes lists panes in tree order. Orphans is set only for All.
type Panes struct {
	Panes   List[Pane] `json:"panes"`
	Orphans *int       `json:"orphans,omitempty"`
}

// GetPane is answered by Pane.
type GetPane struct{ Pane uint64 }

// Pane is one row of Panes. Title is the foreground program. A stopped pane has no Pid.
type Pane struct {
	Pane      uint64  `json:"pane"`
	Workspace *string `json:"workspace"`
	Tab       *string `json:"tab"`
	Ordinal   int     `json:"tab_ordinal,omitempty"`
	Orphan    bool    `json:"orphan" msgpack:"orphan,omitempty"`
	Owner     string  `json:"owner"`
	Title     string  `json:"title"`
	Cwd       string  `json:"cwd"`
	Live      bool    `json:"live"`
	Pid       *int    `json:"pid"`
	Cols      int     `json:"cols"`
	Rows      int     `json:"rows"`
	ExitCode  *int    `json:"exit_code" msgpack:"exit_code,omitempty"`
	CreatedBy *uint64 `json:"created_by" msgpack:"created_by,omitempty"`
	// Resume is as in PaneFacts.
	Resume *ResumeOffer `json:"resume,omitempty"`
	Name   *string      `json:"name" msgpack:"name,omitempty"`
	// Argv is the command that was started in place of a shell.
	Argv *List[string] `json:"argv" msgpack:"argv,omitempty"`
	// Started and Ended are those of the latest process, in seconds since 1970.
	Started *int64 `json:"started"`
	Ended   *int64 `json:"ended" msgpack:"ended,omitempty"`
	// Restarts counts the times that Restart has started the command again, and Restarting says that it is about to.
	Restart    RestartPolicy `json:"restart,omitempty"`
	Restarts   int           `json:"restarts" msgpack:"restarts,omitempty"`
	Restarting bool          `json:"restarting,omitempty"`
	// Revision is the Launch's, and Cursor is where the latest process's output starts.
	Revision string `json:"-" msgpack:"revision,omitempty"`
	Cursor   int64  `json:"-" msgpack:"cursor,omitempty"`
	// StartedIn is the TTY7_WS that the process was given, if the pane has left that workspace since.
	StartedIn string `json:"-" msgpack:"started_in,omitempty"`
}

// Exited reports that the pane's process has ended and will not be restarted. A stopped pane has not exited.
func (p Pane) Exited() bool { return !p.Live && p.Pid != nil && !p.Restarting }

// SplitPane is answered by PaneMade. Ratio is the old pane's share. With no directory the new pane
// starts in the old one's.
type SplitPane struct {
	Pane   uint64
	Axis   split.Axis
	Ratio  float64
	Launch Launch
}

// PaneMade holds a new pane's id.
type PaneMade struct {
	Pane uint64 `json:"pane"`
}

// ClosePanes tries every one, or with Orphans every orphan. It is answered by PanesClosed.
type ClosePanes struct {
	Panes   []uint64
	Orphans bool
}

// ClosePane closes one pane. It is answered by Done once its processes are gone.
type ClosePane struct{ Pane uint64 }

// PanesClosed has one of Errors for each of Failed.
type PanesClosed struct {
	Closed List[uint64] `json:"closed"`
	Failed []uint64     `json:"failed,omitempty"`
	Errors []string     `json:"errors,omitempty"`
}

// ResizePane is answered by PaneSize. A zero keeps that dimension.
type ResizePane struct {
	Pane       uint64
	Cols, Rows int
	// Window, if set, only borrows the pane, which gets its own size back when that window has gone.
	Window uint64
}

// PaneSize is a pane's size.
type PaneSize struct {
	Pane uint64 `json:"pane"`
	Cols int    `json:"cols"`
	Rows int    `json:"rows"`
}

func (ListPanes) Spec() Spec[Panes] { return Spec[Panes]{"ListPanes", Repeatable, Target{}} }

func (r GetPane) Spec() Spec[Pane] { return Spec[Pane]{"GetPane", Repeatable, OnPane(r.Pane, Reads)} }

func (r SplitPane) Spec() Spec[PaneMade] {
	return Spec[PaneMade]{"SplitPane", Keyed, OnPane(r.Pane, Arranges)}
}

func (ClosePanes) Spec() Spec[PanesClosed] { return Spec[PanesClosed]{"ClosePanes", Keyed, Target{}} }

func (r ClosePane) Spec() Spec[Done] {
	return Spec[Done]{"ClosePane", Keyed, OnPane(r.Pane, Changes)}
}

func (r ResizePane) Spec() Spec[PaneSize] {
	return Spec[PaneSize]{"ResizePane", Keyed, OnPane(r.Pane, Arranges)}
}

func init() {
	registerRequest[ListPanes]()
	register[Panes]()
	registerRequest[GetPane]()
	register[Pane]()
	registerRequest[SplitPane]()
	register[PaneMade]()
	registerRequest[ClosePanes]()
	registerRequest[ClosePane]()
	register[PanesClosed]()
	registerRequest[ResizePane]()
	register[PaneSize]()
}
