package window

import (
	"image"
	"slices"
	"strings"

	"tty7/internal/front/window/input"
	"tty7/messages"
)

// maxAnswer is the longest name, and ample for a search.
const maxAnswer = 256

// A question is asked on the hint line.
type question struct {
	prompt string
	// yesOrNo is answered by one key.
	yesOrNo       bool
	before, after []rune
	answered      func(string)
	caret         image.Point
}

func (w *window) ask(prompt, answer string, answered func(string)) {
	w.question = question{prompt: prompt + ":", before: []rune(answer), answered: answered}
	w.setMode(asking)
}

func (w *window) confirm(prompt string, request messages.Message) {
	w.question = question{prompt: prompt + " y/n", yesOrNo: true, answered: func(string) { w.request(request) }}
	w.setMode(asking)
}

func (w *window) answer(key input.Key) {
	q := &w.question
	w.frames.stale = true
	switch {
	case q.yesOrNo && strings.EqualFold(key.Name, "y"), !q.yesOrNo && (key.Name == "enter" || key.Name == "C-j"):
		w.setMode(typing)
		q.answered(string(q.before) + string(q.after))
	case q.yesOrNo, key.Name == "escape", key.Name == "C-c", key.Name == "C-g":
		w.setMode(typing)
	default:
		q.edit(key)
	}
}

func (q *question) edit(key input.Key) {
	switch key.Name {
	case "backspace", "C-h":
		q.before = q.before[:max(0, len(q.before)-1)]
	case "delete", "C-d":
		q.after = q.after[min(1, len(q.after)):]
	case "C-u":
		q.before = nil
	case "C-k":
		q.after = nil
	case "C-w":
		text := strings.TrimRight(string(q.before), " ")
		q.before = []rune(text[:strings.LastIndexByte(text, ' ')+1])
	case "left", "C-b":
		q.moveTo(len(q.before) - 1)
	case "right", "C-f":
		q.moveTo(len(q.before) + 1)
	case "home", "C-a":
		q.moveTo(0)
	case "end", "C-e":
		q.moveTo(len(q.before) + len(q.after))
	default:
		q.insert(key.Text)
	}
}

func (q *question) moveTo(at int) {
	all := slices.Concat(q.before, q.after)
	at = max(0, min(at, len(all)))
	q.before, q.after = all[:at:at], all[at:]
}

func (q *question) insert(text string) {
	text = printable(strings.TrimRight(text, "\r\n"))
	if !q.yesOrNo && len(string(q.before))+len(text)+len(string(q.after)) <= maxAnswer {
		q.before = append(q.before, []rune(text)...)
	}
}

// draw drops the front of an answer that is too long to show up to the caret.
func (q *question) draw(t *terminal, line image.Rectangle) {
	line = t.write(line, say(" "+q.prompt+" ", either(q.yesOrNo, urgent, selected)).and(" ", plain))
	before := q.before
	for len(before) > 0 && say(string(before), plain).width() >= line.Dx() {
		before = before[1:]
	}
	line = t.write(line, say(string(before), plain))
	q.caret = image.Pt(min(line.Min.X, t.canvas.Width()-1), line.Min.Y)
	t.write(line, say(string(q.after), plain))
}
