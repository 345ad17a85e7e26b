package agent

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// MaxAnswer bounds the text that is kept of one answer.
	MaxAnswer = 1 << 20
	// MaxTurns is how many ended turns a State remembers.
	MaxTurns = 20
)

// Where an Answer came from.
const (
	FromItsHook       = "hook"
	FromItsTranscript = "transcript"
)

// An Answer is the last message of a turn, as the agent wrote it. One with no Source is no answer.
type Answer struct {
	Text      string
	Source    string
	Truncated bool
}

// IsZero lets msgpack leave out an answer that there is not.
func (a Answer) IsZero() bool { return a == Answer{} }

// NewAnswer keeps the start of a text that is over MaxAnswer.
func NewAnswer(text, source string) Answer {
	text = strings.ToValidUTF8(text, "\uFFFD")
	end := min(len(text), MaxAnswer)
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return Answer{Text: text[:end], Source: source, Truncated: end < len(text)}
}

// OneLine is a message for a table or a line of status, where its line breaks become spaces.
func OneLine(message string) string { return strings.Join(strings.Fields(message), " ") }

// A Turn is one that has ended. Its answer is too large for a State, which only says where that is.
type Turn struct {
	N       int
	Outcome Outcome
	Kept    int64 // as in Signal
}

// WithAnswer is the signal of a turn's end, once its answer has been found.
func (s Signal) WithAnswer(answer Answer) Signal {
	s.Answer = answer
	if s.Event == Stop {
		s.Message = clip(answer.Text)
	}
	return s
}

// keep takes a hook's answer, which may come just before or just after the report of its turn's end.
func (m *step) keep(signal Signal) {
	switch {
	case signal.Event == PromptSubmit:
		m.Memory.Kept = 0
	case signal.Kept == 0:
	case m.Status == Done:
		m.Memory.Kept = signal.Kept
		m.noteEnd(m.Outcome)
	default:
		m.Memory.Kept = signal.Kept
	}
}

// noteEnd records turn number Turns, or adds to what is known of it.
func (m *step) noteEnd(outcome Outcome) {
	turn := Turn{N: m.Turns, Outcome: outcome, Kept: m.Memory.Kept}
	if last := len(m.Ended) - 1; turn.Kept == 0 && last >= 0 && m.Ended[last].N == turn.N {
		turn.Kept = m.Ended[last].Kept
	}
	m.Ended = slices.DeleteFunc(slices.Clone(m.Ended), func(t Turn) bool { return t.N >= turn.N || t.N <= turn.N-MaxTurns })
	m.Ended, m.Memory.Kept = append(m.Ended, turn), 0
}

// countTurn comes before noteEnd for a turn that has just ended. The first replaces an earlier agent's.
func (m *step) countTurn() {
	m.Turns++
	m.CutOff, m.Memory.Heard = false, false
	if m.Turns == 1 {
		m.Ended = nil
	}
}

// abandon ends a turn that nothing reported the end of, so that the answer before it is not taken for its own.
func (m *step) abandon() {
	if m.Memory.InTurn {
		m.countTurn()
		m.noteEnd(Interrupted)
		m.CutOff = true
	}
}

// EndedTurns lists the latest turns of the pane's agent, or of the last one if it has none, oldest first.
func (s State) EndedTurns() []Turn {
	if s.Present() && s.Turns == 0 {
		return nil
	}
	return s.Ended
}
