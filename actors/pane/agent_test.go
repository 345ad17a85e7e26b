package pane_test

import (
	"sync/atomic"
	"testing"

	"tty7/actors/internal/panetest"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/messages"
)

func TestAHookComesAfterWhatWasPrintedBeforeIt(t *testing.T) {
	var parsed atomic.Int64
	hook(t, pane.BeforeParse, func(chunk []byte) { parsed.Add(int64(len(chunk))) })
	p := panetest.New(t)
	for printed := int64(1); printed <= 200; printed++ {
		p.Print("x")
		panetest.Must(supervise.Ask[messages.Done](p.Actor, messages.ReportHook{}))
		if got := parsed.Load(); got != printed {
			t.Fatalf("the hook was taken after %d bytes of %d", got, printed)
		}
	}
}
