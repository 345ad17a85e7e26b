package pane

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tty7/messages"
)

// getActivity is answered by Work.
type getActivity struct{}

// activity is what keeps a pane from its prompt.
type activity struct {
	Pane  uint64
	Front messages.Foreground
	// Continuing says that the shell wants the rest of a line, and Silent that typing is not shown.
	Continuing, Silent bool
	// Relay is the program, such as ssh, that hides what goes on behind it.
	Relay  string
	Closed bool
}

// pagers ignore C-c.
var pagers = []string{"less", "more", "most", "pager", "man", "ov", "moar", "moor", "bat", "delta"}

func (p handle) work(ctx context.Context) activity {
	work, err := ask[activity](ctx, p, getActivity{})
	work.Pane, work.Closed = p.ID, err != nil
	return work
}

func (p handle) describeWork(ctx context.Context) string { return p.work(ctx).String() }

func (w activity) String() string {
	name := cmp.Or(w.Front.Name, "a program")
	switch {
	case w.Closed:
		return fmt.Sprintf("pane %%%d has closed", w.Pane)
	case w.Continuing:
		return fmt.Sprintf("the shell of pane %%%d waits for the rest of an incomplete line", w.Pane)
	case w.Relay != "":
		return fmt.Sprintf("%s is still running in pane %%%d, and hides whether a program behind it waits for input", w.Relay, w.Pane)
	case w.Front.AwaitsInput:
		return fmt.Sprintf("%s is waiting for input in pane %%%d", name, w.Pane)
	}
	return fmt.Sprintf("%s is still running in pane %%%d", name, w.Pane)
}

// advice says how to get the prompt back.
func (w activity) advice() string {
	send := fmt.Sprintf("tty7 send %%%d", w.Pane)
	switch {
	case w.Continuing:
		return fmt.Sprintf("cancel it with `%s --key C-c`", send)
	case w.Relay != "":
		return fmt.Sprintf("see `tty7 capture %%%d --screen`, and type into it with `%s TEXT --enter --wait`", w.Pane, send)
	case slices.Contains(pagers, w.Front.Name):
		return fmt.Sprintf("quit it with `%s q`, and end the command with `| cat` to have no pager", send)
	case w.Front.AwaitsInput && w.Silent:
		return fmt.Sprintf("it hides what is typed, as for a password: pipe that to `%[1]s --stdin --enter --wait`, or stop it with `%[1]s --key C-c`", send)
	case w.Front.AwaitsInput:
		return fmt.Sprintf("answer it with `%s TEXT --enter --wait`, or leave it in its own way, such as `--key C-d`", send)
	}
	return fmt.Sprintf("wait for it with `tty7 wait %%%d --until free`, or stop it with `%s --key C-c`", w.Pane, send)
}
