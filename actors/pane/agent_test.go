package pane

import (
	"sync/atomic"
	"testing"

	"tty7/actors/supervise"
	"tty7/messages"
)

func TestAHookComesAfterWhatWasPrintedBeforeIt(t *testing.T) {
	var parsed atomic.Int64
	hook(t, &beforeParse, func(chunk []byte) { parsed.Add(int64(len(chunk))) })
	p := newPane(t)
	for printed := int64(1); printed <= 200; printed++ {
		p.Print("x")
		must(supervise.Ask[messages.Done](p.Actor, messages.ReportHook{}))
		if got := parsed.Load(); got != printed {
			t.Fatalf("the hook was taken after %d bytes of %d", got, printed)
		}
	}
}
