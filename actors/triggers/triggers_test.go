package triggers

import (
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"tty7/actors/events"
	"tty7/actors/link"
	"tty7/actors/supervise"
	"tty7/internal/config"
	"tty7/internal/deadline"
	"tty7/internal/host"
	"tty7/internal/store"
	"tty7/messages"
	"tty7/ptyio"
)

func TestOnlyTheCommandForAnEventRunsAndItsFailureOutlivesAPanic(t *testing.T) {
	root, db := surroundings(t)
	memory, _, err := ptyio.OpenMemory(must(os.Create(filepath.Join(t.TempDir(), "memory"))))
	bus := events.Spawn(root, must(memory, err))
	wanted := []config.On{
		{Event: messages.AgentDone, Run: []string{"false"}},
		{Event: messages.PaneBell, Run: []string{"sh", "-c", `echo "pane $TTY7_EVENT_PANE" >&2; exit 1`}},
	}
	triggers := must(Spawn(root, host.Dir(t.TempDir()), wanted, bus, link.Spawn(root, db)))
	bus.Publish(messages.Event{Layout: &messages.LayoutEvent{Delta: messages.Delta{PaneFacts: &messages.PaneFactsChanged{Pane: messages.PaneFacts{ID: 7, Live: true}, Happened: messages.PaneBell}}}})
	must(deadline.Poll(t.Context(), time.Minute, func() bool { return len(triggers.Failures(t.Context())) > 0 }))
	must(0, triggers.actor.Crash())
	if got := triggers.Failures(t.Context()); len(got) != 1 || !regexp.MustCompile(`sh for pane.bell .*"pane %?7`).MatchString(got[0]) {
		t.Errorf("the failures are %q", got)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func surroundings(t *testing.T) (*supervise.Ref, *store.Store) {
	t.Setenv(supervise.EncodeVariable, "1")
	db := must(store.Open(filepath.Join(t.TempDir(), "state.db")))
	root := supervise.NewKind[struct{}]("root").SpawnRoot(supervise.NewSystem(slog.New(slog.DiscardHandler)), func(*supervise.Self) *struct{} { return &struct{}{} })
	t.Cleanup(func() { root.Stop(); <-root.Gone(); must(0, db.Close()) })
	return root, db
}
