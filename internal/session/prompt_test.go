package session

import (
	"strconv"
	"strings"
	"testing"

	"tty7/internal/shell"
)

// play takes words. "own:B1" is a mark from the shell with that token, and ":B" another tool's;
// "enter", "text" and "C-d" are typed; "reads" is the kernel's word.
func play(script string) (tracker Shells, last Transition) {
	tracker = NewShells("own", Starting)
	typed := map[string]string{"enter": "\r", "text": "x", "C-d": "\x04"}
	for word := range strings.FieldsSeq(script) {
		token, mark, isMark := strings.Cut(word, ":")
		switch {
		case isMark:
			count, _ := strconv.Atoi(mark[1:])
			last = tracker.Apply(shell.Mark{Kind: mark[0], Token: token, Count: count})
		case word == "reads":
			tracker.Settle()
		default:
			tracker.Typed([]byte(typed[word]))
		}
	}
	return tracker, last
}

func TestTracker(t *testing.T) {
	const (
		running = "own:A1 own:B1 enter own:C1 "
		done    = " own:D1 own:A2 own:B2"
	)
	for _, row := range []struct {
		name, script string
		last         Transition
		idle, dirty  bool
		depth        int
	}{
		{name: "starting", script: "own:A1"},
		{name: "first prompt", script: "own:A1 own:B1", last: Prompted, idle: true},
		{name: "a line typed before the first prompt", script: "enter own:A1 own:B1", last: Prompted},
		{name: "a command", script: running + done, last: Prompted, idle: true},
		{name: "a line typed ahead", script: running + "enter" + done, last: Prompted},
		{name: "a line that the command ate", script: running + "enter" + done + " reads", last: Prompted, idle: true, dirty: true},
		{name: "text typed ahead", script: running + "text" + done, last: Prompted, idle: true, dirty: true},
		{name: "a redraw runs no line", script: "own:B1 enter own:A1 own:B1", last: Redrawn},
		{name: "a rejected line may come back", script: "own:B1 enter" + done, last: Prompted, idle: true, dirty: true},
		{name: "an open quote", script: "own:B1 enter own:K1", last: Incomplete},
		{name: "an old capture", script: running + done + " enter own:C2 own:B1 own:D1 own:A2 own:B2"},
		{name: "another tool's marks at our prompt", script: "own:B1 :A :B", idle: true},
		{name: "a nested prompt could be output", script: running + "in:B1", last: Prompted, depth: 1},
		{name: "a nested prompt with a reader", script: running + "in:B1 reads", last: Prompted, idle: true, depth: 1},
		{name: "a nested shell is left", script: running + "in:B1 reads C-d enter" + done, last: Prompted},
		{name: "another tool's nested shell", script: running + ":B enter :C :D :A :B reads", last: Prompted, idle: true, depth: 1},
		{name: "endless nesting", script: running + "a:B1 a:C1 b:B1 b:C1 c:B1 c:C1 d:B1 d:C1 e:B1 e:C1 f:B1 f:C1 g:B1 g:C1 h:B1 h:C1 i:B1", depth: maxDepth},
	} {
		tracker, last := play(row.script)
		if last != row.last || tracker.Idle() != row.idle || tracker.Dirty != row.dirty || tracker.Depth() != row.depth {
			t.Errorf("%s: the last step is %d, idle is %v: %+v", row.name, last, tracker.Idle(), tracker)
		}
	}
}
