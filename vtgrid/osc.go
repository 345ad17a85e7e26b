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
)

func (t *Terminal) osc(p *parser.Parser) {
	command, rest, _ := bytes.Cut(p.Body(), []byte{';'})
	switch string(command) {
	case "0", "2":
		t.title = append(t.title[:0], rest[:min(len(rest), maxTitle)]...)
	case "4":
		t.paletteColors(rest, p.Final)
	case "8":
		t.setLink(rest)
	case "10", "11", "12":
		t.dynamicColors(colorForeground+int(command[1]-'0'), rest, p.Final)
	case "104":
		t.resetPalette(rest)
	case "110", "111", "112":
		t.setColor(colorForeground+int(command[2]-'0'), 0)
	}
	if t.OnOSC != nil {
		t.OnOSC(p.Body(), p.Start())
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
