package messages

import "time"

// A State is something that a wait can wait for, or report.
type State string

const (
	StateIdle    State = "idle"
	StateWorking State = "working"
	StateWaiting State = "waiting"
	StateDone    State = "done"
	StateNoAgent State = "no-agent"
	StateFree    State = "free"
	StateExit    State = "exit"
	StateInput   State = "input"

	// These are reported only.
	StateText    State = "text"
	StateGone    State = "gone"
	StateSettled State = "settled"
	StatePort    State = "port"
	// StateUnknown is for a wait whose time ran out while its link was down.
	StateUnknown State = "unknown"
)

// States lists those that a wait may name.
func States() []State {
	return []State{StateIdle, StateWorking, StateWaiting, StateDone, StateNoAgent, StateFree, StateExit, StateInput}
}

// Wait is answered by Waited when one of its conditions holds. With none it waits for waiting, done
// or exit. It changes nothing, so it can be sent again; MoveMark commits to its answer.
type Wait struct {
	Pane    uint64
	Until   []State
	Changed bool
	Text    string
	Regex   string
	Settled time.Duration
	Port    int
	Timeout *time.Duration
	// Since makes only what happened after this cursor count, in place of the pane's mark.
	Since *int64
	// Screen has Text and Regex look at the visible screen, and Gone wants them not to match there.
	Screen, Gone bool
	// Turn is the agent's turn that is meant, so that its end counts even after the next has begun.
	Turn int
}

// AnyPort is a Wait's Port for whichever one comes.
const AnyPort = -1

// Waited is a wait's answer.
type Waited struct {
	Report WaitReport
	// Problem is the line for stderr, empty on a match.
	Problem string
	Advice  Advice
	// Mark is the moment of the change that matched, or 0 if the pane's mark is already there.
	Mark uint64
}

// WaitReport is the pane as the wait found it.
type WaitReport struct {
	Pane      uint64  `json:"pane"`
	Status    State   `json:"status"`
	Matched   bool    `json:"matched"`
	Stale     bool    `json:"stale"`
	Activity  *int    `json:"activity"`
	Message   *string `json:"message"`
	SessionID *string `json:"session_id"`
	TimedOut  bool    `json:"timed_out,omitempty"`
	Cursor    int64   `json:"cursor"`
	ExitCode  *int    `json:"exit_code"`
	Outcome   string  `json:"outcome,omitempty"`
	Turn      int     `json:"turn,omitempty"`
	Match     *string `json:"match,omitempty"`
	// Groups are what the parentheses of a Regex took. One that took no part is null.
	Groups []*string `json:"groups,omitempty"`
	Port   int       `json:"port,omitempty"`
	// Question is set while the agent waits.
	Question *Question `json:"question,omitempty"`
	// Skipped counts the bytes that were dropped before they could be searched.
	Skipped int64 `json:"skipped,omitempty"`
}

// MoveMark moves a pane's mark up to a Waited's, never back. It is answered by Done.
type MoveMark struct {
	Pane, To uint64
	// Returned, if set, is the end of the output that the caller has been given.
	Returned *int64
}

func (r Wait) Spec() Spec[Waited] { return Spec[Waited]{"Wait", Resumable, OnPane(r.Pane, Reads)} }

func (r MoveMark) Spec() Spec[Done] {
	return Spec[Done]{"MoveMark", Repeatable, OnPane(r.Pane, Arranges)}
}

func init() {
	registerRequest[Wait]()
	register[Waited]()
	registerRequest[MoveMark]()
}
