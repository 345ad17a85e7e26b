package agent

import (
	"cmp"
	"reflect"
	"time"
)

// Status is what an agent is doing. It stands until the next one.
type Status string

// The statuses.
const (
	Unknown Status = "" // no agent, or one that has reported nothing
	Idle    Status = "idle"
	Working Status = "working"
	Waiting Status = "waiting"
	Done    Status = "done"
)

// Outcome is how a turn ended.
type Outcome string

// The outcomes.
const (
	Completed   Outcome = "completed"
	Interrupted Outcome = "interrupted"
	Failed      Outcome = "error"
)

// Source is what gave the status.
type Source string

// The sources, best first.
const (
	SourceReport       Source = "osc7501"
	SourceHook         Source = "hook"
	SourceTitle        Source = "title"
	SourceNotification Source = "notification"
	SourceScreen       Source = "screen"
)

// Entered holds, for each status, the stamp at which it was last entered anew, or zero.
type Entered struct{ Unknown, Idle, Working, Waiting, Done int64 }

// Of is the stamp of one status.
func (e Entered) Of(status Status) int64 { return *e.slot(status) }

func (e *Entered) slot(status Status) *int64 {
	switch status {
	case Idle:
		return &e.Idle
	case Working:
		return &e.Working
	case Waiting:
		return &e.Waiting
	case Done:
		return &e.Done
	}
	return &e.Unknown
}

// State is all that is known of a pane's agent. The zero State is a pane without one.
type State struct {
	Agent      string // slug; empty for a program that reports without naming a known agent
	Status     Status
	Message    string
	Outcome    Outcome // of the turn, while Status is Done
	Source     Source
	SessionID  string
	Cwd        string
	LaunchArgv []string // set only if the process itself was recognised
	Activity   int      // tool calls finished
	Turns      int      // turns ended
	Rich       bool     // the agent itself has reported
	Inferred   bool     // the status is a guess
	Since      int64    // when the status was entered, in Unix milliseconds
	Entered    Entered
	Left       int64    `msgpack:",omitempty"` // the stamp at which an agent last went
	CutOff     bool     `msgpack:",omitempty"` // its session ended in the middle of its last turn
	Question   Question `msgpack:",omitempty"`
	Ended      []Turn   // the latest turns; see EndedTurns
	Memory     Memory
}

// Memory is what Apply needs from one signal to the next and nobody else does.
type Memory struct {
	InTurn   bool
	Answered bool // something was typed since the dialog appeared
	Hooked   bool // hooks are running
	Spoken   bool // a line was entered since the agent started

	Kept      int64 // the answer of the turn that is about to end, as in Signal
	Subagents int   // those at work, whose hooks look like the turn's own

	Root    Report   // the latest OSC 7501 state of the program as a whole
	Dialogs []string // the ids of its other records that are blocked
	// Tasks are those of its records that are working, such as a teammate. The program as a whole is then working too, so
	// Resting says that a hook has told of the end of its own turn.
	Tasks   []string `msgpack:",omitempty"`
	Resting bool     `msgpack:",omitempty"`
	Title   Report   // what the latest title said

	// A hook's message often comes just before the report or title that it explains.
	Note    string
	NoteFor Status

	// Hint is what the latest hook said would be asked, and Hints counts those since a dialog was last read.
	Hint  string `msgpack:",omitempty"`
	Hints int    `msgpack:",omitempty"`
	// HadDialog says that one was read from the screen in this turn.
	HadDialog bool `msgpack:",omitempty"`
	// Said is the fingerprint of the last text typed, and Submitted when Enter was last pressed outside a turn.
	// Heard says that a hook has told of this turn's message.
	Said      uint64 `msgpack:",omitempty"`
	Submitted int64  `msgpack:",omitempty"`
	Heard     bool   `msgpack:",omitempty"`
	// Typed is the stamp of the last input.
	Typed int64 `msgpack:",omitempty"`

	// Trouble is an error that ends the turn if silence follows, as an Esc does.
	Trouble string

	// Unix milliseconds, or zero.
	Escaped int64 // when Esc or Ctrl-C was typed in this turn, or the Trouble came, with no hook since
	Check   int64 // when a Tick is wanted
}

// IsZero lets msgpack leave an empty State out without visiting each field.
func (s State) IsZero() bool { return reflect.ValueOf(&s).Elem().IsZero() }

// Present reports whether the pane holds an agent, whether or not it has a status yet.
func (s State) Present() bool { return s.Agent != "" || s.Status != Unknown }

// Deadline is when the State wants a Tick, if it does.
func (s State) Deadline() (time.Time, bool) {
	return time.UnixMilli(s.Memory.Check), s.Memory.Check != 0
}

// Apply returns the State after a signal, leaving s as it was. Entered records
// stamp, which may be any positive number that does not fall from call to call.
func (s State) Apply(signal Signal, now time.Time, stamp int64) State {
	if !s.Present() && !signal.Announces() {
		return s
	}
	m := step{State: s, now: now.UnixMilli(), stamp: stamp}
	switch signal.Cause {
	case CauseReport:
		m.report(signal)
	case CauseHook:
		m.hook(signal)
	case CauseTitle:
		m.title(signal)
	case CauseNotification:
		m.notification(signal)
	case CauseForeground:
		m.foreground(signal)
	case CausePrompt:
		m.forget()
	case CauseReset:
		m.clearReports()
	case CauseInput:
		m.input(signal)
	case CauseTick:
		m.tick(signal)
	case CauseDialog:
		m.dialog(signal.Dialog)
	}
	if (signal.Cause == CauseTitle || signal.Cause == CauseHook) && m.LaunchArgv != nil && m.Starting() && m.Memory.Check == 0 {
		m.Memory.Check = m.now + dialogQuiet // its first word may come before a dialog, or in spite of one
	}
	return m.State
}

// step is a State while one signal is applied to it.
type step struct {
	State
	now, stamp int64
}

// enter enters a status anew, even if it is the present one.
func (m *step) enter(status Status, source Source, message string) {
	own := message
	if message == "" && m.Memory.NoteFor == status {
		message = m.Memory.Note
	}
	m.Status, m.Source, m.Message = status, source, clip(message)
	m.Outcome, m.Inferred, m.Since = "", false, m.now
	m.Memory.Note, m.Memory.NoteFor, m.Memory.Answered = "", Unknown, false
	*m.Entered.slot(status) = m.stamp
	m.pose(source, own)
}

// work starts a turn, or carries on with one.
func (m *step) work(source Source) {
	if m.Status != Working {
		m.enter(Working, source, "")
	}
	m.Source, m.Memory.InTurn, m.Memory.Submitted = source, true, 0
}

// ask shows a dialog. Hearing of the same one twice does not enter Waiting again.
func (m *step) ask(source Source, message string) {
	said := m.Question.Reported
	if source != SourceReport {
		said = m.QuestionText()
	}
	// While its dialog is on the screen, a hook can only be about one that is still to come.
	onShow := source != SourceReport && m.Question.Read && m.Question.Shape != 0
	another := m.Memory.Answered || m.Inferred || message != "" && said != "" && message != said && source == m.Source && !onShow
	if m.Status != Waiting || another {
		m.enter(Waiting, source, message)
	} else if m.Source = source; message != "" && !onShow {
		m.Message = clip(message)
		if m.Question.Text = cmp.Or(m.Question.Text, message); source == SourceReport {
			m.Question.Reported = message
		}
	}
}

// finish ends a turn. A later word on a turn that has ended only adds to it.
func (m *step) finish(source Source, outcome Outcome, message string) {
	if m.Status != Done {
		m.enter(Done, source, message)
		m.countTurn()
	} else if message != "" {
		m.Message = clip(message)
	}
	m.Memory.Hint, m.Memory.Hints, m.Memory.HadDialog, m.Question.Shape = "", 0, false, 0
	m.Source, m.Outcome, m.Inferred = source, outcome, false
	m.Memory.InTurn, m.Memory.Escaped, m.Memory.Check = false, 0, 0
	m.noteEnd(outcome)
}

// rest enters Idle.
func (m *step) rest(source Source) {
	m.abandon()
	if m.Status != Idle {
		m.enter(Idle, source, "")
	}
	m.Source, m.Inferred = source, false
	m.Memory.InTurn, m.Memory.Escaped = false, 0
}

// forget discards the agent. The stamps and turns stay, since a wait or a reply may yet ask for them.
func (m *step) forget() {
	m.abandon()
	if m.Status != Unknown {
		m.Entered.Unknown = m.stamp
	}
	m.State = State{Entered: m.Entered, Ended: m.Ended, Left: m.stamp, Question: Question{Asked: m.Question.Asked}}
}

func (m *step) foreground(signal Signal) {
	recognised := m.LaunchArgv != nil
	switch {
	case signal.Agent == "" && !recognised:
		return // it reports from behind ssh or a wrapper
	case signal.Agent != m.Agent && m.Agent != "":
		m.forget()
	}
	if signal.Agent == "" || m.LaunchArgv != nil {
		return
	}
	m.Agent, m.LaunchArgv = signal.Agent, append([]string{}, signal.Argv...)
	if m.Starting() {
		m.Memory.Check = m.now + m.startPause()
	}
}

// adopt takes the agent that a signal names, and reports false if the pane holds a different one.
func (m *step) adopt(slug string) bool {
	if slug != "" && m.Agent != "" && slug != m.Agent {
		if m.LaunchArgv != nil || m.Memory.InTurn {
			return false
		}
		m.forget()
	}
	if m.Agent == "" {
		m.Agent = slug
	}
	return true
}
