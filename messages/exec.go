package messages

import "time"

// Exec types a line at a pane's prompt, streams what the command printed as Output once the prompt
// is back, and is answered by Executed. Sent again with the same Key it types nothing more.
type Exec struct {
	Pane    uint64
	Key     string
	Line    string
	Raw     bool
	Timeout *time.Duration
	// StopAtInput ends the exec, and not its command, once that waits for input.
	StopAtInput bool
	// Again is set when the request is sent again.
	Again bool
}

// An Ending is one of the ways in which an exec ends.
type Ending string

const (
	EndingFinished   Ending = "finished"
	EndingRefused    Ending = "refused"
	EndingRejected   Ending = "rejected"
	EndingIncomplete Ending = "incomplete"
	EndingTimedOut   Ending = "timed_out"
	EndingPaneExited Ending = "pane_exited"
	// EndingAwaitingInput is for StopAtInput. The command is still running.
	EndingAwaitingInput Ending = "awaiting_input"
	// EndingAltered is a line that the shell's editor changed before it ran.
	EndingAltered Ending = "altered"
)

// A Refusal is why an exec typed nothing.
type Refusal string

const (
	RefusedNoMarks Refusal = "no_marks"
	RefusedBusy    Refusal = "busy"
	RefusedControl Refusal = "control"
	RefusedTyped   Refusal = "typed"
)

// Executed tells how an exec ended.
type Executed struct {
	Ending  Ending
	Refused Refusal
	// Exit is the command's code, or the shell's if the pane exited. It is nil if it is not known.
	Exit *int
	// Problem is the line for stderr, empty for a command that finished.
	Problem string
	Advice  Advice
	// Bytes counts the raw output that is kept, and Dropped what was cut from its front.
	Bytes, Dropped int64
	Elapsed        time.Duration
	// Command is its number in the pane's History, or 0 if none ran.
	Command int
	// Truncated says that the end of the text is left out, as Problem explains.
	Truncated bool
}

func (r Exec) Spec() Spec[Executed] {
	return Spec[Executed]{"Exec", Resumable, OnPane(r.Pane, Changes)}
}

func init() {
	registerRequest[Exec]()
	register[Executed]()
}
