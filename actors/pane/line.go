package pane

import (
	"fmt"
	"strings"

	"tty7/vtgrid"
)

// maxEcho bounds the output that is searched for a command's text, redraws included.
const maxEcho = 16 * maxCommandText

// A line is what is being typed at a prompt. Its echo gives the command's text where the marks do
// not, as in bash. It is stored, as a record is.
type line struct {
	// Offset, Col and Row are where the latest prompt ended.
	Offset   int64
	Col, Row int
	// Earlier is what was entered before a continuation prompt.
	Earlier string
}

func (a *actor) lineStarts(offset int64) {
	cursor := a.screen.Cursor()
	a.record.Line = line{Offset: offset, Col: cursor.Col, Row: cursor.Row, Earlier: a.record.Line.Earlier}
}

// lineContinues is for the mark that ends a continuation prompt.
func (a *actor) lineContinues(start, end int64) {
	text := a.enteredLine(start)
	if a.screen.Cursor().Col > 0 {
		text = text[:max(0, strings.LastIndexByte(text, '\n'))] // less that prompt
	}
	a.record.Line.Earlier = clip(text, maxCommandText)
	a.lineStarts(end)
}

// enteredLine draws the echo up to offset on a blank screen, and reads it back.
func (a *actor) enteredLine(offset int64) string {
	typed := a.record.Line
	echo := make([]byte, min(max(offset-typed.Offset, 0), maxEcho))
	if a.view().Read(echo, typed.Offset) != nil {
		return typed.Earlier
	}
	var text []byte
	if typed.Earlier != "" {
		text = append([]byte(typed.Earlier), '\n')
	}
	take := func(piece []byte, endOfLine bool) {
		if text = append(text, piece...); endOfLine {
			text = append(text, '\n')
		}
	}
	screen := vtgrid.New(a.screen.Size())
	screen.Write(fmt.Appendf(nil, "\x1b[%d;%dH", typed.Row+1, typed.Col+1))
	screen.Transcribe(vtgrid.Output, take)
	screen.Write(echo)
	screen.Pending(take)
	return strings.TrimSpace(string(text))
}
