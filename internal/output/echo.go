package output

import (
	"slices"
	"strings"
)

// Typed is the text that was last sent to a pane.
type Typed struct {
	// Offset is where the output stood.
	Offset int64
	// AtPrompt says that a shell's line editor took it.
	AtPrompt bool
	// Echoed says that it was expected to be shown.
	Echoed bool
	// Entered says that Enter followed it.
	Entered bool
	// Text is never stored, since it may be a secret. It is empty after the server's restart.
	Text string `msgpack:"-"`
}

// An echo tells typed text from output. It is asked only about lines that match.
type echo struct {
	Typed
	lines []string
	// unseen are the typed lines that would match and whose echo has not come.
	unseen []string

	editing, pastFirst, onScreen bool
	// submitting says that the editor has a line that it is about to give up.
	submitting bool
}

func newEcho(typed Typed, matches func([]byte) bool) echo {
	e := echo{Typed: typed, lines: typedLines(typed.Text), editing: typed.AtPrompt, submitting: typed.AtPrompt && typed.Entered}
	for _, line := range e.lines {
		if matches([]byte(line)) {
			e.unseen = append(e.unseen, line)
		}
	}
	return e
}

func typedLines(text string) (lines []string) {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// unfinished is a copy for the lines on the screen, where an echo may still be arriving.
func (e echo) unfinished() echo {
	e.unseen, e.onScreen = slices.Clone(e.unseen), true
	return e
}

func (e *echo) hides(line string) bool {
	if !e.Echoed {
		return false
	}
	if e.Text == "" {
		return e.editing || !e.pastFirst
	}
	within := func(typed string) bool { return strings.Contains(line, typed) }
	if at := slices.IndexFunc(e.unseen, within); at >= 0 {
		e.unseen = slices.Delete(e.unseen, at, at+1)
		return true
	}
	// A line editor draws a line many times, and may break it where it wraps.
	line = strings.TrimSpace(line)
	if e.editing {
		// On the way it may show suggestions, which are not in the typed text.
		return e.submitting && !e.pastFirst || slices.ContainsFunc(e.lines, within) || strings.Contains(e.Text, line)
	}
	return e.onScreen && slices.ContainsFunc(e.unseen, func(typed string) bool { return strings.HasPrefix(typed, line) })
}
