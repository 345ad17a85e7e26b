package cli

import (
	"encoding/json"
	"io"
	"strings"
)

// print writes value under --json, nothing under --quiet, and text otherwise.
// It ends the text with a newline if that is missing.
func (a *app) print(value any, text string) error {
	switch {
	case a.quiet:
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

// paneText receives a pane's output. It goes straight to stdout, but for --json it is held.
type paneText struct {
	io.Writer
	held strings.Builder
}

func (a *app) paneText() *paneText {
	text := &paneText{Writer: a.stdout}
	if a.quiet {
		text.Writer = io.Discard
	} else if a.json {
		text.Writer = &text.held
	}
	return text
}

// field is the held text for JSON, where rendered lines are joined by newlines and not ended by one.
func (t *paneText) field(rendered bool) string {
	if rendered {
		return strings.TrimSuffix(t.held.String(), "\n")
	}
	return t.held.String()
}
