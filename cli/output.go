package cli

import (
	"encoding/json"
	"io"
	"strings"
)

// print gives a verb's result. It writes value under --json, nothing under --quiet, and text otherwise.
// It ends the text with a newline if that is missing.
func (a *app) print(value any, text string) error {
	a.printed = true
	switch {
	case a.quiet:
		return nil
	case a.job != nil:
		a.job.result = value
		return nil
	case a.json:
		encoder := json.NewEncoder(a.stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	case text == "":
		return nil
	}
	_, err := io.WriteString(a.stdout, strings.TrimSuffix(text, "\n")+"\n")
	return err
}

// printFailing is print for the verbs that show their result even when failure is not nil.
func (a *app) printFailing(value any, text string, failure error) error {
	if err := a.print(value, text); err != nil {
		return err
	}
	return failure
}

// done ends a verb that has nothing to print but its JSON.
func (a *app) done(result any, err error) error {
	if err != nil {
		return err
	}
	return a.print(result, "")
}

// emit is print for one line of a verb that streams.
func (a *app) emit(value any, text string) error {
	if a.job != nil {
		return a.job.event(value)
	}
	return a.print(value, text)
}

// paneText is where a pane's output goes as it comes. It is nil for --json, whose object holds it.
func (a *app) paneText() io.Writer {
	switch {
	case a.quiet:
		return io.Discard
	case a.json:
		return nil
	}
	return stdoutTracker{a}
}

// stdoutTracker is stdout for a pane's text, which may end within a line.
type stdoutTracker struct{ *app }

func (t stdoutTracker) Write(data []byte) (int, error) {
	if len(data) > 0 {
		t.midLine.Store(data[len(data)-1] != '\n')
	}
	return t.stdout.Write(data)
}

// endLine finishes such a line for what follows it.
func (a *app) endLine() {
	if a.midLine.Swap(false) {
		_, _ = io.WriteString(a.stdout, "\n") // The text has met the same error.
	}
}

// endLineOnTerminal keeps the shell's prompt and any note off the last line. A file or a pipe gets only what was printed.
func (a *app) endLineOnTerminal() {
	if a.midLine.Load() && isTerminal(a.stdout) {
		a.endLine()
	}
}
