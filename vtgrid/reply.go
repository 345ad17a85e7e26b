package vtgrid

import "strconv"

const (
	primaryAttributes   = "\x1b[?62;22c"  // a VT220 with colour
	secondaryAttributes = "\x1b[>1;10;0c" // too low a version for xterm's extensions to be assumed
	versionReply        = "\x1bP>|tty7\x1b\\"

	// The parameter of DSR.
	statusHealth      = 5
	statusCursor      = 6
	statusColorScheme = 996

	// A pane has no pixels, but programs that ask divide by the answer.
	cellPixelsWide, cellPixelsHigh = 8, 16
)

// answer sends the template with each # replaced by the next number.
func (t *Terminal) answer(template string, numbers ...int) {
	if t.OnReply == nil {
		return
	}
	t.reply = t.reply[:0]
	for _, b := range []byte(template) {
		if b == '#' {
			t.reply, numbers = strconv.AppendInt(t.reply, int64(numbers[0]), 10), numbers[1:]
		} else {
			t.reply = append(t.reply, b)
		}
	}
	t.OnReply(t.reply)
}

func (t *Terminal) reportStatus(kind int) {
	switch kind {
	case statusHealth:
		t.answer("\x1b[0n")
	case statusCursor:
		t.reportCursor("\x1b[#;#R")
	}
}

func (t *Terminal) reportCursor(template string) {
	page := t.page()
	t.answer(template, t.cursor.y-page.top+1, t.cursor.x-page.left+1)
}

// windowOperation never reports the title, which would let output type input.
func (t *Terminal) windowOperation(operation, target int) {
	const iconOnly = 1
	switch {
	case operation == 14:
		t.answer("\x1b[4;#;#t", t.rows*cellPixelsHigh, t.cols*cellPixelsWide)
	case operation == 16:
		t.answer("\x1b[6;#;#t", cellPixelsHigh, cellPixelsWide)
	case operation == 18:
		t.answer("\x1b[8;#;#t", t.rows, t.cols)
	case operation == 22 && target != iconOnly:
		t.pushTitle()
	case operation == 23 && target != iconOnly:
		t.popTitle()
	}
}
