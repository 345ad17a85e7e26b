package pane

import (
	"context"
	"testing"
	"time"

	"tty7/actors/supervise"
	"tty7/messages"
)

func running(t *testing.T) *testPane {
	p := newPane(t)
	p.ShowPrompt()
	p.Print(p.Mark("C") + "ready\r\n")
	p.Sees("ready")
	return p
}

func send(ctx context.Context, p *testPane, request messages.Send) func() (messages.Sent, error) {
	return begin(func() (messages.Sent, error) { return supervise.Await[messages.Sent](ctx, p.Actor, request) })
}

func TestOperationsAreNeverInterleaved(t *testing.T) {
	p := running(t)
	first := send(t.Context(), p, messages.Send{Text: []byte("a"), Keys: []string{"tab", "enter"}, Gap: new(30 * time.Millisecond)})
	p.ReadUntil("a")
	second := send(t.Context(), p, messages.Send{Text: []byte("b")})
	if got := p.ReadUntil("b"); got != "\t\rb" {
		t.Errorf("the program read %q", got)
	}
	must(first())
	must(second())
}

func TestASendWhoseDeadlinePassesInTheQueueIsNeverTyped(t *testing.T) {
	p := running(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	send(ctx, p, messages.Send{Keys: []string{"tab", "tab"}, Gap: new(time.Minute)})
	p.ReadUntil("\t")
	_, err := send(supervise.WithDeadline(t.Context(), time.Now().Add(10*time.Millisecond)), p, messages.Send{Text: []byte("late")})()
	if messages.CauseOf(err) != messages.CauseTimeout {
		t.Errorf("got %v", err)
	}
	interrupt()
	send(t.Context(), p, messages.Send{Text: []byte(".")})
	if got := p.ReadUntil("."); got != "." {
		t.Errorf("the program read %q", got)
	}
}
