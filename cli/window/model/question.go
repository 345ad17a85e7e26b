package model

import (
	"slices"
	"strings"

	"tty7/cli/window/input"
	"tty7/messages"
)

// maxAnswer is the longest name, and ample for a search.
const maxAnswer = 256

// A Question is asked on the hint line.
type Question struct {
	Prompt string
	// YesOrNo is answered by one key.
	YesOrNo bool
	// Before and After are the answer so far, on either side of the caret.
	Before, After []rune

	limit    int
	answered func(string)
	// interrupted is called for C-c, if it is set.
	interrupted func()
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

func (m *Model) confirm(prompt string, request messages.Message) {
	m.Question = Question{Prompt: prompt + " y/n", YesOrNo: true, answered: func(string) { m.request(request) }}
	m.setMode(Asking)
}

func (m *Model) answer(key input.Key) {
	q := &m.Question
	m.Dirty = true
	switch {
	case q.YesOrNo && strings.EqualFold(key.Name, "y"), !q.YesOrNo && (key.Name == "enter" || key.Name == "C-j"):
		m.setMode(Typing)
		q.answered(q.Text())
	case q.YesOrNo, key.Name == "escape", key.Name == "C-c", key.Name == "C-g":
		if m.setMode(Typing); key.Name == "C-c" && q.interrupted != nil {
			q.interrupted()
		}
	default:
		q.edit(key)
	}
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
	text = Printable(strings.TrimRight(text, "\r\n"))
	if len(q.Text())+len(text) <= q.limit {
		q.Before = append(q.Before, []rune(text)...)
	}
}

func (q *Question) recall(at int) {
	if at < 0 || at > len(q.history) {
		return
	}
	if q.recalled, q.Before, q.After = at, nil, nil; at < len(q.history) {
		q.Before = []rune(q.history[at])
	}
}
