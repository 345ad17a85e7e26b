package terminal_test

import (
	"io"
	"testing"

	"tty7/actors/internal/panetest"
	"tty7/messages"
)

func TestExecAndHistoryAgree(t *testing.T) {
	p := panetest.New(t)
	p.ShowPrompt()
	finish := p.BeginExec("make")
	p.Print("10%\r\x1b[Kdone\r\n")
	p.EndCommand(2)
	if got := panetest.Must(finish()); got.Output != "done\n" || *got.Exit != 2 {
		t.Errorf("exec gave %+v", got)
	}
	if got := panetest.Must(p.History(t.Context())).Commands; len(got) != 1 || got[0].Command != "make" || *got[0].Exit != 2 {
		t.Errorf("the history is %+v", got)
	}
}

func TestJobsOnAClosedPaneSaySo(t *testing.T) {
	p := panetest.New(t)
	p.ShowPrompt()
	finish := p.BeginExec("sleep")
	waiting := panetest.Begin(func() (messages.Waited, error) { return p.Wait(t.Context(), messages.Wait{Text: "never"}) })
	p.Actor.Stop()
	if got := panetest.Must(finish()); got.Ending != messages.EndingPaneExited {
		t.Errorf("exec gave %+v", got)
	}
	if got := panetest.Must(waiting()).Report; got.Matched || got.Status != messages.StateExit {
		t.Errorf("wait gave %+v", got)
	}
	if _, err := p.Capture(t.Context(), messages.Capture{}, io.Discard); messages.CauseOf(err) != messages.CauseNoPane {
		t.Errorf("capture gave %v", err)
	}
}
