package vtgrid

import (
	"bytes"
	"slices"
	"strings"

	"tty7/vtgrid/parser"
)

const (
	// maxTitle and maxTitleStack keep titles a small part of a snapshot.
	maxTitle      = 1024
	maxTitleStack = 10

	// The dynamic colours, by OSC number. A pane claims light text on black.
	oscForeground = 10
	oscBackground = 11
	oscCursor     = 12
	lightReply    = "\x1b]#;rgb:e5e5/e5e5/e5e5"
	darkReply     = "\x1b]#;rgb:0000/0000/0000"
)

func (t *Terminal) osc(p *parser.Parser) {
	command, rest, _ := bytes.Cut(p.Body(), []byte{';'})
	switch string(command) {
	case "0", "2":
		t.title = append(t.title[:0], rest[:min(len(rest), maxTitle)]...)
	case "10":
		t.reportColors(oscForeground, rest, p.Final)
	case "11":
		t.reportColors(oscBackground, rest, p.Final)
	case "12":
		t.reportColors(oscCursor, rest, p.Final)
	}
	if t.OnOSC != nil {
		t.OnOSC(p.Body(), p.Start())
	}
}

// reportColors answers each ? among the arguments, which name successive
// colours, and ends each answer as the query ended.
func (t *Terminal) reportColors(number int, args []byte, terminator byte) {
	for ; number <= oscCursor; number++ {
		var arg []byte
		if arg, args, _ = bytes.Cut(args, []byte{';'}); string(arg) != "?" {
			continue
		}
		color, end := lightReply, "\x1b\\"
		if number == oscBackground {
			color = darkReply
		}
		if terminator == '\a' {
			end = "\a"
		}
		t.answer(color+end, number)
	}
}

// Title is the window title that the program set, less any invalid UTF-8.
func (t *Terminal) Title() string { return strings.ToValidUTF8(string(t.title), "") }

func (t *Terminal) pushTitle() {
	if len(t.titleStack) == maxTitleStack {
		t.titleStack = slices.Delete(t.titleStack, 0, 1)
	}
	t.titleStack = append(t.titleStack, string(t.title))
}

func (t *Terminal) popTitle() {
	if last := len(t.titleStack) - 1; last >= 0 {
		t.title = append(t.title[:0], t.titleStack[last]...)
		t.titleStack = t.titleStack[:last]
	}
}
