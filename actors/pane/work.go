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
	Relay string
	// Editing says that the terminal is out of line mode, as a shell has it at its prompt and not in `read`.
	Editing bool
	Closed  bool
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
func (w activity) advice() messages.Advice {
	switch {
	case w.Closed:
		return ""
	case w.Continuing:
		return messages.AdviceCancelLine
	case w.Relay != "":
		return messages.AdviceBehindRelay
	case slices.Contains(pagers, w.Front.Name):
		return messages.AdviceQuitPager
	case w.Front.AwaitsInput && w.Silent:
		return messages.AdviceSendSecret
	case w.Front.AwaitsInput && w.Editing && slices.Contains([]string{"bash", "zsh", "fish"}, w.Front.Name):
		return messages.AdviceGiveMarks
	case w.Front.AwaitsInput:
		return messages.AdviceAnswer
	}
	return messages.AdviceWaitOrStop
}

// explainWork is a problem that begins with prefix and says what the pane is doing, and its advice.
func (p handle) explainWork(ctx context.Context, prefix string) (string, messages.Advice) {
	work := p.work(ctx)
	return prefix + work.String(), work.advice()
}
