package session

import (
	"bytes"
	"fmt"
	"strings"

	"tty7/vtgrid"
)

const (
	// maxEcho bounds the output that is searched for a command's text, redraws included.
	maxEcho = 16 * maxCommandText
	// editorLeaves is how a line editor turns bracketed paste off. What follows is not the line:
	// it is a prompt, or the kernel's echo of what was typed ahead.
	editorLeaves = "\x1b[?2004l"
)

// A Line is what is being typed at a prompt. Its echo gives the command's text where the marks do
// not, as in bash.
type Line struct {
	// Offset, Col and Row are where the latest prompt ended.
	Offset   int64
	Col, Row int
	// Earlier is what was entered before a continuation prompt, with its newline.
	Earlier string
}

func (s *Session) lineStarts(offset int64) {
	cursor := s.Screen.Cursor()
	s.Line = Line{Offset: offset, Col: cursor.Col, Row: cursor.Row, Earlier: s.Line.Earlier}
}

// lineContinues is for the mark that ends a continuation prompt.
func (s *Session) lineContinues(start, end int64) {
	text, exact := s.echoedText(start)
	if !exact && s.Screen.Cursor().Col > 0 {
		text = text[:max(0, strings.LastIndexByte(text, '\n'))] // less that prompt
	}
	s.Line.Earlier = clip(s.Line.Earlier+text+"\n", maxCommandText)
	s.lineStarts(end)
}

func (s *Session) enteredLine(offset int64) string {
	text, _ := s.echoedText(offset)
	return strings.TrimSpace(s.Line.Earlier + text)
}

// echoedText draws the echo up to offset on a blank screen, and reads it back. It is exact if the
// line editor showed where it ended.
func (s *Session) echoedText(offset int64) (_ string, exact bool) {
	typed := s.Line
	echo := make([]byte, min(max(offset-typed.Offset, 0), maxEcho))
	if s.ReadLog(echo, typed.Offset) != nil {
		return "", false
	}
	if end := bytes.LastIndex(echo, []byte(editorLeaves)); end >= 0 {
		echo, exact = echo[:end], true
	}
	var text []byte
	take := func(piece []byte, endOfLine bool) {
		if text = append(text, piece...); endOfLine {
			text = append(text, '\n')
		}
	}
	screen := vtgrid.New(s.Screen.Size())
	screen.Write(fmt.Appendf(nil, "\x1b[%d;%dH", typed.Row+1, typed.Col+1))
	screen.Transcribe(vtgrid.Output, take)
	screen.Write(echo)
	screen.Pending(take)
	return strings.TrimSuffix(string(text), "\n"), exact
}
