package messages

import "time"

// Run starts a command in a new pane and streams PaneMade, then Output, and is answered by Exited.
// Sent again with the same Key it starts nothing, and streams from the byte From.
// The pane stays until the caller, who then has every byte, closes it.
type Run struct {
	Key    string
	Launch Launch
	// Workspace is where Keep files the pane, and the command's TTY7_WS.
	Workspace string
	Keep      bool
	From      int64
	// Pane is set when the request is sent again after PaneMade.
	Pane uint64
	// StartWithin is how long the command may take to be started. After that it is not.
	StartWithin *time.Duration
}

// Output is a streamed piece of a pane's bytes or text.
type Output struct{ Data []byte }

// Exited tells how a run ended. A signal N gives an Exit of 128+N.
type Exited struct {
	Pane          uint64 `json:"pane"`
	Exit          int    `json:"exit"`
	ExitCodeKnown bool   `json:"exit_code_known"`
	Kept          bool   `json:"kept"`
	Signal        *int   `json:"signal"`
}

// Feed gives a run the bytes of its standard input that start at Offset, unechoed, and with End
// the end of file. Bytes that it has had already are skipped. It is answered by Done.
type Feed struct {
	Pane   uint64
	Offset int64
	Data   []byte
	End    bool
}

// GetForeground is answered by Foreground.
type GetForeground struct{ Pane uint64 }

// Foreground names the program that has a pane's terminal.
type Foreground struct {
	Name        string
	AwaitsInput bool
}

func (r Run) Spec() Spec[Exited] {
	spec := Spec[Exited]{"Run", Resumable, Target{}}
	if r.Pane != 0 {
		spec.Touches = OnPane(r.Pane, Changes)
	} else if r.Keep {
		spec.Touches = OnWorkspace(r.Workspace, Adds)
	}
	return spec
}

func (r Feed) Spec() Spec[Done] { return Spec[Done]{"Feed", Resumable, OnPane(r.Pane, Changes)} }

func (r GetForeground) Spec() Spec[Foreground] {
	return Spec[Foreground]{"GetForeground", Repeatable, OnPane(r.Pane, Reads)}
}

func init() {
	registerRequest[Run]()
	register[Output]()
	register[Exited]()
	registerRequest[Feed]()
	registerRequest[GetForeground]()
	register[Foreground]()
}
