package keys

import (
	"bytes"
	"cmp"
	"strings"
	"testing"

	"tty7/messages"
	"tty7/vtgrid"
)

func TestReports(t *testing.T) {
	parsers := map[string]func(string) (messages.MouseAction, error){"click": ParseClick, "drag": ParseDrag, "scroll": ParseScroll}
	for _, c := range []struct{ modes, actions, want string }{
		{"1000;1006", "click=0,0", "\x1b[<0;1;1M\x1b[<0;1;1m"},
		{"1000;1006", "click=299,4,right", "\x1b[<2;300;5M\x1b[<2;300;5m"},
		{"1000", "click=2,1", "\x1b[M #\"\x1b[M##\""},
		{"1000", "click=222,0,middle", "\x1b[M!\xff!\x1b[M#\xff!"},
		{"9", "click=2,1", "\x1b[M #\""},
		{"1002;1006", "drag=1,1:3,2", "\x1b[<0;2;2M|\x1b[<32;3;2M\x1b[<32;4;3M|\x1b[<0;4;3m"},
		{"1000;1006", "drag=1,1:3,2", "\x1b[<0;2;2M\x1b[<0;4;3m"},
		{"1000;1006", "scroll=2", "\x1b[<65;151;6M\x1b[<65;151;6M"},
		{"1003;1006", "scroll=-1@3,4 scroll=1", "\x1b[<64;4;5M|\x1b[<65;4;5M"},
		{"1006", "click=0,0", "error: its program has not asked for the mouse"},
		{"9", "scroll=1", "error: its program has asked only for presses"},
		{"1000", "click=223,0", "error: its program's mouse encoding ends"},
		{"1000;1006", "click=0,0 click=0,10", "error: 0,10 is off its screen"},
		{"1000;1006", "scroll=201", "error: one scroll is at most"},
		{"1000", "click=3", "error: write COL,ROW"},
		{"1000", "click=-1,2", "error: write COL,ROW"},
		{"1000", "drag=1,1", "error: write COL,ROW:COL,ROW"},
		{"1000", "scroll=0", "error: write how many"},
		{"1000", "scroll=1@", "error: write how many"},
	} {
		screen := vtgrid.New(300, 10)
		screen.Write([]byte("\x1b[?" + c.modes + "h"))
		var actions []messages.MouseAction
		var unread error
		for written := range strings.FieldsSeq(c.actions) {
			kind, text, _ := strings.Cut(written, "=")
			action, err := parsers[kind](text)
			actions, unread = append(actions, action), cmp.Or(unread, err)
		}
		steps, err := Mouse{screen.Modes(), 300, 10}.Reports(actions)
		got := string(bytes.Join(steps, []byte("|")))
		if err = cmp.Or(unread, err); err != nil {
			got = "error: " + err.Error()
		}
		if got != c.want && (err == nil || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%s in mode %s: got %q, want %q", c.actions, c.modes, got, c.want)
		}
	}
}
