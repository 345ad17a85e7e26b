package agent

import (
	"cmp"
	"strconv"
	"strings"
)

// This file gives each dialog an id, and ends that id at the first key which could have answered it.
// If the agent still waits after such a key, what it then shows gets a new id.

// A Question is the dialog of an agent that is Waiting.
type Question struct {
	// Asked is when it got its id, in Unix milliseconds. It only ever rises, also from one agent to the next.
	Asked   int64
	Text    string
	Options []string `msgpack:",omitempty"`
	// Reported is what OSC 7501 said of it.
	Reported string `msgpack:",omitempty"`
	// Read says that the screen has been read for it, and Shape is that of the dialog last found there.
	Read  bool   `msgpack:",omitempty"`
	Shape uint64 `msgpack:",omitempty"`
	// Submitted says that the last key at it was one that ends a dialog. It is then Closed, if neither
	// the screen nor a report will say so.
	Submitted, Closed bool `msgpack:",omitempty"`
}

// QuestionID names the question that can be answered now. It is empty if there is none.
func (s State) QuestionID() string {
	if s.Status != Waiting || s.Memory.Answered {
		return ""
	}
	return strconv.FormatInt(cmp.Or(s.Question.Asked, s.Since), 36)
}

// QuestionText is all of what Message starts.
func (s State) QuestionText() string { return cmp.Or(s.Question.Text, s.Message) }

// HooksAlone reports that nothing but the screen will say when a dialog has closed.
func (s State) HooksAlone() bool { return s.Source == SourceHook && s.Memory.Title == "" }

// WatchesScreen reports that a dialog which comes or goes would change the state.
func (s State) WatchesScreen() bool {
	return s.Status == Waiting || s.Status == Working && s.HooksAlone() && s.Memory.HadDialog
}

// Shown tells of the dialog that the screen has settled on, or that it shows none.
func Shown(dialog Dialog) Signal { return Signal{Cause: CauseDialog, Dialog: dialog} }

// pose follows each entering of a status, with what its source said.
func (m *step) pose(source Source, text string) {
	m.Question = Question{Asked: m.Question.Asked, Shape: m.Question.Shape}
	if m.Status != Waiting {
		return
	}
	if m.Question.Text = cmp.Or(text, m.Message); source == SourceReport {
		m.Question.Reported = text
	}
	if m.Memory.Hints == 1 {
		m.Question.Text = m.Memory.Hint
	}
	m.renewID()
}

func (m *step) renewID() {
	m.Question.Asked, m.Memory.Answered = max(m.now, m.Question.Asked+1), false
}

// hint keeps what a hook says is about to be asked, until the screen shows whether that is so.
func (m *step) hint(signal Signal) {
	asks := signal.Event == PermissionRequest || signal.Event == QuestionAsked
	if asks && signal.Message != "" && signal.Message != m.Memory.Hint {
		m.Memory.Hint = signal.Message
		m.Memory.Hints++
	}
}

func (m *step) dialog(shown Dialog) {
	if !m.WatchesScreen() {
		return
	}
	kind, _ := Lookup(m.Agent)
	shape, was := shown.Shape(), m.Question
	switch {
	case m.Status == Waiting && (!was.Read || was.Shape == 0 && shape != 0 && !m.Memory.Answered):
		m.read(shown, false)
	case shape != 0 && (shape != was.Shape || m.Status == Working) && kind.Keys.Known():
		inferred := m.Inferred && m.Status == Waiting
		m.enter(Waiting, m.Source, "")
		m.Inferred = inferred
		m.read(shown, true)
	case m.Status == Working:
	case shape == 0 && was.Shape != 0 && m.HooksAlone() && kind.Keys.Known():
		m.work(SourceHook)
		m.Memory.Check = cmp.Or(m.Memory.Check, m.now+forgottenTurn)
	case shape == 0 && was.Shape != 0 && m.Memory.Title == ReportIdle && m.Memory.InTurn:
		m.Memory.Note, m.Memory.Kept = "", 0
		m.finish(SourceTitle, Interrupted, "")
	case shape != was.Shape:
		m.Question.Options = shown.Options
	case was.Submitted && m.HooksAlone() && (shape == 0 || !kind.Keys.Known()):
		m.Question.Closed = true
	case m.Memory.Answered:
		m.Question.Options = shown.Options
		m.renewID()
	}
	if m.Question.Shape = shape; m.Source == SourceScreen && shape != was.Shape && was.Read {
		m.Memory.Check = m.now
	}
}

// read settles the question's text and options. unreported says that only the screen has told of it.
func (m *step) read(shown Dialog, unreported bool) {
	q, hint := &m.Question, m.Memory.Hint
	_, subject, _ := strings.Cut(hint, ": ")
	onShow := strings.Contains(squeeze(shown.Text), squeeze(cmp.Or(subject, hint)))
	text := q.Text
	kind, _ := Lookup(m.Agent)
	switch {
	case shown.IsZero(), !kind.Keys.Known() && text != "":
	case m.Memory.Hints == 1 && (onShow || !unreported && q.Reported == "") && strings.Contains(hint, ": "):
		text = hint
	case q.Reported != "" && !kind.Keys.TitleOnly:
		text = q.Reported
	case m.Memory.Hints == 1 && onShow && !kind.Keys.TitleOnly:
		text = hint
	default:
		text = cmp.Or(shown.Text, text)
	}
	// Whoever has seen the first text has seen this question, unless that was of another tool call.
	if text != q.Text && m.Memory.Hints > 1 && q.Reported == "" && !m.Memory.Answered {
		m.renewID()
	}
	if m.Message == "" || q.Reported == "" && m.Source != SourceScreen {
		m.Message = clip(text)
	}
	q.Text, q.Options, q.Read = text, shown.Options, true
	m.Memory.HadDialog = m.Memory.HadDialog || !shown.IsZero()
	if !shown.IsZero() || !kind.Keys.Known() { // Otherwise its dialog may yet be drawn.
		m.Memory.Hint, m.Memory.Hints = "", 0
	}
}
