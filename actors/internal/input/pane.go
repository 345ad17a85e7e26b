package input

import (
	"time"

	"tty7/internal/agent"
	"tty7/internal/pane/session"
	"tty7/messages"
)

// What an operation asks of its pane. Each that has an Operation says that this one is now typing,
// and the pane is not free again until it has Finished. One that is Urgent does not wait until the
// pane has parsed the output that came before it.
type (
	// Inspect is answered by a session.InputState.
	Inspect struct{ Urgent bool }
	// ShellStarted is answered by a session.InputState once the pane's shell reads. If its start-up
	// files ask a question instead, it fails, unless the input is short enough to be an Answer.
	ShellStarted struct{ Answer bool }
	// StopHolding says that sends are no longer to wait for the shell to start. It is answered by a session.InputState.
	StopHolding struct{}

	// Writing comes before a write. It is answered by Done.
	Writing struct {
		Operation uint64
		Typing    session.Typing
		Urgent    bool
	}
	// Keys is Writing for a person. It is answered by the bytes that have not been typed before.
	Keys struct {
		Operation uint64
		Request   messages.Type
	}
	// Finished follows every operation.
	Finished struct{ Operation uint64 }

	// CheckLine comes before the key that makes a shell report its line's length. It is answered by a session.Opening.
	CheckLine struct{ Operation uint64 }
	// LineLength is answered by that length, once it is reported.
	LineLength struct{}
	// BeginExec records an exec that is about to be typed. It is answered by a session.Opening.
	BeginExec struct{ Exec Exec }
	// LeftContinuation is answered by Done once the shell no longer asks for the rest of a line.
	LeftContinuation struct{}

	// GetStdin is answered by a session.Stdin.
	GetStdin struct{ Operation uint64 }
	// WriteStdin has the pane itself make one write, which cannot block, so that it is recorded as it
	// is made. It is answered by the count. The record becomes After once all of Data is written.
	WriteStdin struct {
		Data    []byte
		AsLines bool
		After   session.Stdin
	}

	// AgentReady is answered by an AgentView once the agent is ready or busy.
	AgentReady struct{ Since time.Time }
	// PasteTaken is answered by an AgentView once an Enter would no longer count as part of the
	// paste that the agent had Read by this time.
	PasteTaken struct{ Read time.Time }
	// TurnBegun is answered by Done once a turn has begun After a reading of the pane's clock.
	TurnBegun struct{ After uint64 }
)

// An AgentView is a pane's agent at one moment.
type AgentView struct {
	Busy      bool
	Agent     string
	Status    agent.Status
	Clock     uint64
	Bracketed bool
}
