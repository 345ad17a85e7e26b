package text

import (
	"bufio"
	"errors"
	"io"

	"tty7/vtgrid"
)

// This file turns output into lines of text as it arrives, in constant memory.

const (
	// A few bytes can draw a whole screen, so the text is held to maxGrowth times the output, plus freeText.
	maxGrowth = 8
	freeText  = 8 << 20
)

var errTooMuchText = errors.New("the rest of the text is left out: the output's escape sequences draw many times their own size, so read it raw")

// Live draws output on a terminal of its own. A line is written once it leaves the screen, or at Flush.
type Live struct {
	terminal *vtgrid.Terminal
	out      *bufio.Writer
	room     int64
	scope    vtgrid.Scope
}

// NewLive starts on a blank screen, and gives its lines just as they were printed.
func NewLive(out io.Writer, cols, rows int) *Live {
	return start(out, vtgrid.New(cols, rows), vtgrid.Printed)
}

// LiveFrom starts on the screen of a snapshot. Of what that shows, it will write only the cursor's line.
func LiveFrom(out io.Writer, snapshot []byte) (*Live, error) {
	terminal, err := vtgrid.Restore(snapshot)
	if err != nil {
		return nil, err
	}
	return start(out, terminal, vtgrid.Changes), nil
}

func start(out io.Writer, terminal *vtgrid.Terminal, scope vtgrid.Scope) *Live {
	t := &Live{terminal: terminal, out: bufio.NewWriterSize(out, 32<<10), room: freeText, scope: scope}
	terminal.KeepTabs = true
	terminal.Transcribe(scope, t.take)
	return t
}

// take leaves errors to the buffer, which keeps the first.
func (t *Live) take(text []byte, endOfLine bool) {
	t.room -= int64(len(text) + 1)
	if t.room < 0 {
		return
	}
	_, _ = t.out.Write(text)
	if endOfLine {
		_ = t.out.WriteByte('\n')
	}
}

func (t *Live) Write(output []byte) (int, error) {
	t.room += maxGrowth * int64(len(output))
	t.terminal.Write(output)
	return len(output), t.send()
}

func (t *Live) send() error {
	if err := t.out.Flush(); err != nil || t.room >= 0 {
		return err
	}
	return errTooMuchText
}

// Resize follows the pane's size.
func (t *Live) Resize(cols, rows int) { t.terminal.Resize(cols, rows) }

// Unfinished reports that the cursor's line has text, which is still to be written.
func (t *Live) Unfinished() bool {
	lines, row := t.terminal.ScreenLines(), t.terminal.Cursor().Row
	return !t.terminal.Modes().AltScreen && row < len(lines) && lines[row] != ""
}

// Flush writes the lines that the cursor has left. One that is drawn on again is written again.
func (t *Live) Flush() error {
	t.terminal.Flush()
	return t.send()
}

// Close writes the rest.
func (t *Live) Close() error {
	if t.scope == vtgrid.Changes && t.Unfinished() {
		t.terminal.Write([]byte("\r\n"))
	}
	t.terminal.Pending(t.take)
	return t.send()
}
