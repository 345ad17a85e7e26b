package model

import (
	"slices"
	"strings"

	"tty7/cli/mirror"
	"tty7/cli/window/input"
	"tty7/messages"
)

// maxAnswer is the longest name, and ample for a search.
const maxAnswer = 256

// maxMessage is more than anyone writes or pastes for an agent at once.
const maxMessage = 1 << 20

// A Question is asked on the hint line.
type Question struct {
	Prompt string
	// Choices is set for a question that one of these keys answers, and any other cancels.
	Choices string
	// Completions are the words that the last Tab found.
	Completions []string
	// Before and After are the answer so far, on either side of the caret.
	Before, After []rune

	limit    int
	answered func(string)
	// multiline lets the answer have newlines and tabs.
	multiline bool
	// If they are set, interrupted is called for C-c, abandoned for any way of cancelling, and complete for Tab.
	interrupted, complete func()
	abandoned             func(string)
	// history has earlier answers, and recalled is the one on show, or the count of them.
	history  []string
	recalled int
}

// Text is the answer so far.
func (q *Question) Text() string { return string(q.Before) + string(q.After) }

func (m *Model) ask(prompt, answer string, answered func(string)) {
	m.Question = Question{Prompt: prompt + ":", Before: []rune(answer), limit: maxAnswer, answered: answered}
	m.setMode(Asking)
}

// compose asks for text that may have several lines.
func (m *Model) compose(prompt, text string, answered func(string)) {
	m.ask(prompt, text, answered)
	m.Question.limit, m.Question.multiline = maxMessage, true
}

func (m *Model) choose(prompt, choices string, chosen func(key string)) {
	m.Question = Question{Prompt: prompt, Choices: choices, answered: chosen}
	m.setMode(Asking)
}

func (m *Model) confirm(prompt string, request messages.Message) {
	m.choose(prompt+" y/n", "y", func(string) { m.request(request) })
}

// Multiline reports a question whose answer may have several lines.
func (q *Question) Multiline() bool { return q.multiline }

func (m *Model) answer(key input.Key) {
	q, choice := &m.Question, strings.ToLower(latin(key.Name))
	switch m.Dirty, q.Completions = true, nil; {
	case len(choice) == 1 && strings.Contains(q.Choices, choice):
		m.setMode(Typing)
		q.answered(choice)
	case q.Choices != "", cancels(key.Name):
		if m.abandonQuestion(); key.Name == "C-c" && q.interrupted != nil {
			q.interrupted()
		}
	case key.Name == "enter", key.Name == "C-j" && !q.multiline:
		m.setMode(Typing)
		q.answered(q.Text())
	case key.Name == "tab" && q.complete != nil:
		q.complete()
	default:
		q.edit(key)
	}
}

func (m *Model) abandonQuestion() {
	if q := &m.Question; m.Mode == Asking && q.abandoned != nil {
		q.abandoned(q.Text())
	}
	m.setMode(Typing)
}

func (q *Question) edit(key input.Key) {
	switch key.Name {
	case "backspace", "C-h":
		q.Before = q.Before[:max(0, len(q.Before)-1)]
	case "delete", "C-d":
		q.After = q.After[min(1, len(q.After)):]
	case "C-u":
		q.Before = nil
	case "C-k":
		q.After = nil
	case "C-w":
		text := strings.TrimRight(string(q.Before), " ")
		q.Before = []rune(text[:strings.LastIndexByte(text, ' ')+1])
	case "left", "C-b":
		q.moveTo(len(q.Before) - 1)
	case "right", "C-f":
		q.moveTo(len(q.Before) + 1)
	case "home", "C-a":
		q.moveTo(0)
	case "end", "C-e":
		q.moveTo(len(q.Before) + len(q.After))
	case "C-j", "M-enter":
		q.insert("\n")
	case "up", "C-p":
		q.recall(q.recalled - 1)
	case "down", "C-n":
		q.recall(q.recalled + 1)
	default:
		q.insert(key.Text)
	}
}

func (q *Question) moveTo(at int) {
	all := slices.Concat(q.Before, q.After)
	at = max(0, min(at, len(all)))
	q.Before, q.After = all[:at:at], all[at:]
}

func (q *Question) insert(text string) {
	if q.multiline {
		lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
		for i := range lines {
			lines[i] = mirror.Visible(lines[i])
		}
		text = strings.Join(lines, "\n")
	} else {
		text = Printable(strings.TrimRight(text, "\r\n"))
	}
	if len(q.Text())+len(text) <= q.limit {
		q.Before = append(q.Before, []rune(text)...)
	}
}

func (q *Question) recall(at int) {
	if at < 0 || at > len(q.history) || len(q.history) == 0 {
		return
	}
	if q.recalled, q.Before, q.After = at, nil, nil; at < len(q.history) {
		q.Before = []rune(q.history[at])
	}
}
