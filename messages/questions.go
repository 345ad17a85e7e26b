package messages

import (
	"strconv"
	"strings"
	"unicode"

	"tty7/internal/agent"
)

// maxAnswerText bounds the line of an Answer, which is typed key by key.
const maxAnswerText = 16 << 10

// A Question is a dialog that an agent has open. Its ID is never used again in its pane.
type Question struct {
	ID string `json:"id"`
	// Text keeps its lines.
	Text    string       `json:"text"`
	Options List[Option] `json:"options"`
}

// An Option is one choice of a Question. N counts from 1.
type Option struct {
	N     int    `json:"n"`
	Label string `json:"label"`
}

// QuestionOf is the question that an agent has open, or nil.
func QuestionOf(s agent.State) *Question {
	if s.QuestionID() == "" {
		return nil
	}
	question := &Question{ID: s.QuestionID(), Text: s.QuestionText()}
	for i, label := range s.Question.Options {
		question.Options = append(question.Options, Option{i + 1, label})
	}
	return question
}

// GetQuestion is answered by OpenQuestion, or fails with CauseQuestionGone if the agent asks nothing.
type GetQuestion struct{ Pane uint64 }

// OpenQuestion is what a pane's agent asks.
type OpenQuestion struct {
	Pane     uint64   `json:"pane"`
	Question Question `json:"question"`
}

// Answer answers the question with this id, if that is still open. It has a Choice, which is yes, no
// or an option's number, or else a line of Text. It is answered by Answered once the dialog has closed.
type Answer struct {
	Pane     uint64
	Question string
	Choice   string
	Text     *string
}

// Check refuses an answer that no question could take.
func (r Answer) Check() error {
	_, err := strconv.Atoi(r.Choice)
	switch {
	case r.Question == "":
		return CauseUsage.Failf("an answer needs its question's id; `tty7 answer %%PANE` shows it")
	case r.Text == nil && err != nil && r.Choice != "yes" && r.Choice != "no":
		return CauseUsage.Failf("%q is no answer; give yes, no, an option's number or --text", r.Choice)
	case r.Text == nil:
		return nil
	case r.Choice != "":
		return CauseUsage.Failf("give a choice or --text, not both")
	case len(*r.Text) > maxAnswerText || strings.ContainsFunc(*r.Text, unicode.IsControl):
		return CauseUsage.Failf("--text takes one line of at most 16 KiB, with no control characters")
	}
	return nil
}

// Answered says which question took its answer. Turn is the agent's turn that it was part of, or 0.
type Answered struct {
	Pane     uint64 `json:"pane"`
	Question string `json:"answered"`
	Turn     int    `json:"-" msgpack:"turn"`
}

// MarkSeen says that a person has had an agent's finished turn on show: this Turn, or with 0 its last.
// It is answered by Done.
type MarkSeen struct {
	Pane uint64
	Turn int
}

func (r GetQuestion) Spec() Spec[OpenQuestion] {
	return Spec[OpenQuestion]{"GetQuestion", Repeatable, OnPane(r.Pane, Reads)}
}

func (r Answer) Spec() Spec[Answered] {
	return Spec[Answered]{"Answer", Keyed, OnPane(r.Pane, Changes)}
}

func (r MarkSeen) Spec() Spec[Done] { return Spec[Done]{"MarkSeen", Repeatable, OnPane(r.Pane, Reads)} }

func init() {
	registerRequest[GetQuestion]()
	register[OpenQuestion]()
	registerRequest[Answer]()
	register[Answered]()
	registerRequest[MarkSeen]()
}
