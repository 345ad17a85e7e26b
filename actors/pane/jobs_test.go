package pane

import (
	"testing"

	"tty7/messages"
)

func TestExecAndHistoryAgree(t *testing.T) {
	p := newPane(t)
	p.ShowPrompt()
	finish := p.BeginExec("make")
	p.Print("10%\r\x1b[Kdone\r\n")
	p.EndCommand(2)
	if got := must(finish()); got.Output != "done\n" || *got.Exit != 2 {
		t.Errorf("exec gave %+v", got)
	}
	if got := must(p.history(t.Context(), messages.GetHistory{})).Commands; len(got) != 1 || got[0].Command != "make" || *got[0].Exit != 2 {
		t.Errorf("the history is %+v", got)
	}
}

func TestJobsOnAClosedPaneSaySo(t *testing.T) {
	p := newPane(t)
	p.ShowPrompt()
	finish := p.BeginExec("sleep")
	waiting := begin(func() (messages.Waited, error) { return p.wait(t.Context(), messages.Wait{Text: "never"}) })
	p.Actor.Stop()
	if got := must(finish()); got.Ending != messages.EndingPaneExited {
		t.Errorf("exec gave %+v", got)
	}
	if got := must(waiting()).Report; got.Matched || got.Status != messages.StateExit {
		t.Errorf("wait gave %+v", got)
	}
	if _, err := p.capture(new(sink).context(t), messages.Capture{}); messages.CauseOf(err) != messages.CauseNoPane {
		t.Errorf("capture gave %v", err)
	}
}
