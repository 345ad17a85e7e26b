package messages

import "tty7/internal/layout/split"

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
	Orphan    bool    `json:"orphan"`
	Owner     string  `json:"owner"`
	Title     string  `json:"title"`
	Cwd       string  `json:"cwd"`
	Live      bool    `json:"live"`
	Pid       *int    `json:"pid"`
	Cols      int     `json:"cols"`
	Rows      int     `json:"rows"`
	ExitCode  *int    `json:"exit_code"`
	CreatedBy *uint64 `json:"created_by"`
}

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
	return Spec[PaneMade]{"SplitPane", Once, OnPane(r.Pane, Changes)}
}

func (ClosePanes) Spec() Spec[PanesClosed] { return Spec[PanesClosed]{"ClosePanes", Once, Target{}} }

func (r ClosePane) Spec() Spec[Done] {
	return Spec[Done]{"ClosePane", Repeatable, OnPane(r.Pane, Changes)}
}

func (r ResizePane) Spec() Spec[PaneSize] {
	return Spec[PaneSize]{"ResizePane", Repeatable, OnPane(r.Pane, Changes)}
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
