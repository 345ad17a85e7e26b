package session

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"tty7/internal/agent"
	"tty7/messages"
	"tty7/vtgrid"
)

// This file holds the rules of when the screen is read for a dialog, and when an answer may be typed.

const (
	// A dialog counts once it has stood for frameTime, since a frame may come in pieces, and as gone after goneTime.
	frameTime = 100 * time.Millisecond
	goneTime  = 500 * time.Millisecond
	// An agent that has reported a question gets until it has been quiet for drawQuiet to draw it, and
	// drawLimit at most. Any other program prints it along with its report.
	drawQuiet  = 400 * time.Millisecond
	drawLimit  = 1500 * time.Millisecond
	printQuiet = 30 * time.Millisecond
	// lingerTime is how long a dialog may stay after a key before it counts as still open.
	lingerTime = 2 * time.Second
	// deafTime is longer than an agent ignores keys after it has drawn a dialog.
	deafTime = 600 * time.Millisecond
	// maxAnswers is how many answers are remembered, for requests that come again after a crash.
	maxAnswers = 8
)

// dialogView is the dialog on the screen at an offset, and since when it has had its shape.
type dialogView struct {
	agent.Dialog
	offset int64
	since  time.Time
}

// dialog reads the screen, unless nothing has been printed since it last did.
func (s *Session) dialog() dialogView {
	if s.shown.offset == s.Screen.Offset() && !s.shown.since.IsZero() {
		return s.shown
	}
	kind, _ := agent.Lookup(s.Agent.Agent)
	screen := s.Screen.ScreenLines()
	found := kind.ReadDialog(screen)
	if found.Across {
		found.Selected = s.highlighted(found, screen[found.Row])
	}
	if found.Shape() != s.shown.Shape() || s.shown.since.IsZero() {
		s.shown.since = s.Now
	}
	s.shown.Dialog, s.shown.offset = found, s.Screen.Offset()
	return s.shown
}

// highlighted is the one button whose background differs from all the others', or 0.
func (s *Session) highlighted(buttons agent.Dialog, line string) (n int) {
	var colors []vtgrid.Color
	count := map[vtgrid.Color]int{}
	for _, label := range buttons.Options {
		before, _, _ := strings.Cut(line, label)
		color := s.Screen.Cell(min(utf8.RuneCountInString(before), s.Cols-1), buttons.Row).Style.Bg
		colors = append(colors, color)
		count[color]++
	}
	if len(count) != 2 {
		return 0
	}
	return 1 + slices.IndexFunc(colors, func(color vtgrid.Color) bool { return count[color] == 1 })
}

// WatchDialog tells the tracker of the dialog on the screen, once that has settled and is news.
func (s *Session) WatchDialog(need *Need) {
	if !s.Agent.WatchesScreen() {
		s.shown = dialogView{}
		return
	}
	if s.AgentChanging() || s.Exit != nil {
		return
	}
	shown := s.dialog()
	if due, news := s.dialogDue(shown); news && s.Passed(due, need) {
		s.Signal(agent.Shown(shown.Dialog))
	}
}

func (s *Session) dialogDue(shown dialogView) (_ time.Time, news bool) {
	known, shape := s.Agent, shown.Shape()
	kind, _ := agent.Lookup(known.Agent)
	asked := time.UnixMilli(known.Since)
	switch changed := shape != known.Question.Shape; {
	case changed && shape != 0:
		return shown.since.Add(frameTime), true
	case known.Status == agent.Waiting && !known.Question.Read:
		quiet := printQuiet
		if kind.Keys.Known() {
			quiet = drawQuiet
		}
		return slices.MinFunc([]time.Time{later(asked, s.LastOutput).Add(quiet), asked.Add(drawLimit)}, time.Time.Compare), true
	case changed:
		return shown.since.Add(goneTime), true
	}
	return later(s.LastInput.At, s.LastInput.Launched).Add(lingerTime), known.Status == agent.Waiting && known.Memory.Answered && !known.Question.Closed
}

func later(a, b time.Time) time.Time { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }

// QuestionPending reports that the agent waits, and that what it asks will be known in a moment.
func (s *Session) QuestionPending() bool {
	return s.Agent.Status == agent.Waiting && !s.Agent.Question.Read && s.Exit == nil
}

// keyAtDialog makes an Esc of a key that picks the option which does the same, since no hook follows either.
func (s *Session) keyAtDialog(signal agent.Signal) agent.Signal {
	if signal.Cause == agent.CauseInput && s.Agent.Status == agent.Waiting {
		if shown := s.dialog(); shown.Denies(signal.Digit) || signal.Key == agent.EnterKey && shown.Denies(shown.Selected) {
			signal.Key = agent.EscapeKey
		}
	}
	return signal
}

// OpenQuestion is what the agent asks. It is not settled while the screen has yet to say.
func (s *Session) OpenQuestion() (_ messages.OpenQuestion, settled bool, _ error) {
	known := s.Agent
	if s.AgentChanging() || s.QuestionPending() || known.Status == agent.Waiting && known.Memory.Answered && !known.Question.Closed {
		return messages.OpenQuestion{}, false, nil
	}
	if question := messages.QuestionOf(known); question != nil {
		return messages.OpenQuestion{Pane: s.ID, Question: *question}, true, nil
	}
	return messages.OpenQuestion{}, true, messages.CauseQuestionGone.Failf("pane %%%d has no open question", s.ID)
}

// An Answer is what the record holds of one that has begun to be typed.
type Answer struct {
	Key  string
	Keys []agent.Keystroke
	// Dialog is the stamp at which the agent began to wait, and Typed that of the answer's last key.
	Dialog, Typed int64
	// Screen is the fingerprint of all that was on show before that key.
	Screen uint64
	// Turn is the one that the question was part of, or 0.
	Turn int
}

// AnswerOf finds the answer that a request has begun.
func (s *Session) AnswerOf(key string) (Answer, bool) {
	if at := slices.IndexFunc(s.Answers, func(a Answer) bool { return a.Key == key }); at >= 0 {
		return s.Answers[at], true
	}
	return Answer{}, false
}

// PlanAnswer gives the keys of an answer, once its dialog has stood long enough to take them.
func (s *Session) PlanAnswer(request messages.Answer, key string, need *Need) (_ Answer, ready bool, _ error) {
	known := s.Agent
	switch {
	case s.AgentChanging():
		return Answer{}, false, nil
	case s.Exit != nil || known.QuestionID() == "" || known.QuestionID() != request.Question:
		return Answer{}, false, messages.CauseQuestionGone.Failf("question %q is not open in pane %%%[2]d, so nothing was typed; `tty7 answer %%%[2]d` shows the one that is", request.Question, s.ID)
	}
	kind, _ := agent.Lookup(known.Agent)
	shown, asked := s.dialog(), time.UnixMilli(known.Since)
	if !known.Question.Read || shown.Shape() != known.Question.Shape {
		return Answer{}, false, nil
	}
	if kind.Keys.Known() && shown.IsZero() && !s.Passed(asked.Add(drawLimit), need) {
		return Answer{}, false, nil
	}
	keys, err := kind.Choose(shown.Dialog, request.Choice)
	if err != nil {
		return Answer{}, false, messages.Failf("nothing was typed for question %s of pane %%%d, because %v", request.Question, s.ID, err)
	}
	answer := Answer{Key: key, Keys: keys, Dialog: known.Entered.Waiting, Typed: known.Memory.Typed}
	if known.Memory.InTurn {
		answer.Turn = known.Turns + 1
	}
	return answer, known.Agent == "" && shown.Selected == 0 || s.Passed(later(asked, shown.since).Add(deafTime), need), nil
}

// NoteAnswer comes before each key of an answer is written.
func (s *Session) NoteAnswer(answer Answer, typing Typing) {
	answer.Screen = s.screenPrint()
	s.NoteTyping(typing)
	answer.Typed = int64(s.Clock)
	others := slices.DeleteFunc(s.Answers, func(a Answer) bool { return a.Key == answer.Key })
	s.Answers = append(others[max(0, len(others)+1-maxAnswers):], answer)
}

func (s *Session) screenPrint() uint64 {
	return agent.Fingerprint(strings.Join(s.Screen.ScreenLines(), ""))
}

// StillAsks reports that the dialog of an answer is open, and that nobody else has typed at it.
func (s *Session) StillAsks(answer Answer) bool {
	known := s.Agent
	return s.Exit == nil && known.Status == agent.Waiting && known.Entered.Waiting == answer.Dialog && known.Memory.Typed == answer.Typed
}

// Selected is the option that Enter would choose, or 0.
func (s *Session) Selected() int { return s.dialog().Selected }

// AnswerIgnored reports that nothing at all has come of an answer's key: no hook, and no change on the screen.
func (s *Session) AnswerIgnored(answer Answer) bool {
	return s.StillAsks(answer) && !s.Agent.Question.Closed && s.Agent.Memory.Hints == 0 && s.screenPrint() == answer.Screen
}

// AnswerTaken reports that the dialog of an answer has closed. An error says that its agent died instead.
func (s *Session) AnswerTaken(answer Answer) (bool, error) {
	known, entered := s.Agent, s.Agent.Entered
	switch {
	case s.AgentChanging():
		return false, nil
	case max(entered.Idle, entered.Working, entered.Waiting, entered.Done) > answer.Typed:
		return true, nil
	case !known.Present() && (s.agentKilled() || answer.Turn != 0 && s.agentFailed()):
		return false, messages.Failf("the answer was typed into pane %%%d, but its agent ended without a sign that it took it", s.ID)
	}
	return known.Status != agent.Waiting || known.Question.Closed, nil
}

// Unread reports that the agent has finished a turn which nobody has seen.
func (s *Session) Unread() bool { return s.Agent.Status == agent.Done && s.Agent.Entered.Done > s.Seen }

// MarkSeen clears Unread, unless a later turn than this one has ended. Zero is the last.
func (s *Session) MarkSeen(turn int) {
	if s.Unread() && (turn == 0 || turn == s.Agent.Turns) {
		s.Seen, s.Unsaved = s.Agent.Entered.Done, true
		s.PublishFacts()
	}
}
