package pane

import (
	"bytes"
	"testing"
	"time"

	"tty7/internal/deadline"
	"tty7/ptyio"
)

func TestAFloodWaitsUntilTheServerIsReady(t *testing.T) {
	ready := make(chan struct{})
	p := newPaneOf(t, ready)
	printed := begin(func() (int, error) { return p.Program.Write(bytes.Repeat([]byte("x"), 3*unreadySegment+1)) })
	end := func() int64 { return must(ask[ptyio.Extent](t.Context(), p.handle, getLog{})).End }
	must(deadline.Poll(t.Context(), time.Minute, func() bool { return end() >= unreadySegment }))
	if got := end(); got != unreadySegment {
		t.Errorf("it read %d bytes", got)
	}
	close(ready)
	p.Actor.Tell(serverReady{})
	must(printed())
}
