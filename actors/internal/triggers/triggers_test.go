package triggers

import (
	"regexp"
	"testing"
	"time"

	"tty7/actors/events"
	"tty7/actors/internal/panetest"
	"tty7/actors/internal/servertest"
	"tty7/actors/links"
	"tty7/internal/host/config"
	"tty7/internal/host/deadline"
	"tty7/messages"
)

func TestOnlyTheCommandForAnEventRunsAndItsFailureOutlivesAPanic(t *testing.T) {
	s := servertest.New(t)
	wanted := []config.On{
		{Event: messages.AgentDone, Run: []string{"false"}},
		{Event: messages.PaneBell, Run: []string{"sh", "-c", `echo "pane $TTY7_EVENT_PANE" >&2; exit 1`}},
	}
	triggers := panetest.Must(Spawn(s.Root, s.Dir, wanted, s.Events, panetest.Must(links.Spawn(s.Root, s.Store))))
	s.Events.Publish(events.Layout("w", messages.Delta{PaneFacts: &messages.PaneFactsChanged{Pane: messages.PaneFacts{ID: 7, Live: true}, Happened: messages.PaneBell}}))
	panetest.Must(deadline.Poll(t.Context(), time.Minute, func() bool { return len(triggers.Failures(t.Context())) > 0 }))
	panetest.Must(0, triggers.actor.Crash())
	if got := triggers.Failures(t.Context()); len(got) != 1 || !regexp.MustCompile(`sh for pane.bell .*"pane %?7`).MatchString(got[0]) {
		t.Errorf("the failures are %q", got)
	}
}
