package links

import (
	"log/slog"
	"path/filepath"
	"testing"

	"tty7/actors/supervise"
	"tty7/e2e/rig"
	"tty7/internal/layout/store"
	"tty7/messages"
)

type listener struct{ heard chan<- any }

var listeners = supervise.NewKind[listener]("listener")

func init() {
	supervise.OnNote(listeners, func(l *listener, e Event) { l.heard <- e })
	supervise.OnNote(listeners, func(l *listener, e Terminated) { l.heard <- e })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func next[T any](heard <-chan any, wanted func(T) bool) T {
	for {
		if got, is := (<-heard).(T); is && wanted(got) {
			return got
		}
	}
}

func TestALocalActorAsksWatchesAndSubscribesThroughALink(t *testing.T) {
	t.Setenv(supervise.EncodeVariable, "1")
	far := must(rig.New(must(rig.Build(false)), t.TempDir()))
	t.Cleanup(func() { _ = far.Close() })
	db := must(store.Open(filepath.Join(t.TempDir(), "state.db")))
	defer db.Close()
	heard := make(chan any, 1000)
	near := listeners.SpawnRoot(supervise.NewSystem(slog.New(slog.DiscardHandler)), func(*supervise.Self) *listener { return &listener{heard} })
	defer near.Stop()
	l := must(Spawn(near, db))
	l.Subscribe(near)
	must(l.Connect(t.Context(), messages.ConnectMachine{Route: messages.Route{Name: "box", Via: "env"}, Env: far.Env}))

	// A subscription starts from the present, so events are caused until one is heard.
	for len(heard) == 0 {
		must(Ask(t.Context(), l, "box", messages.NewWorkspace{}))
	}
	made := must(Ask(t.Context(), l, "box", messages.NewWorkspace{Launch: &messages.Launch{Argv: []string{"cat"}, Env: far.Env}}))
	if _, err := Ask(t.Context(), l, "box", messages.GetPane{Pane: 99}); messages.CauseOf(err) != messages.CauseNoPane {
		t.Errorf("a far failure came back as %v", err)
	}
	if err := l.Watch("box", made.Pane, near); err != nil {
		t.Fatal(err)
	}

	// What happens while the link is broken is heard once it is back.
	session, _ := must(l.awaitSession(messages.Hello{Machine: "box"})).session()
	session.Close()
	must(far.Output("ws", "rename", made.ID, "unseen"))
	event := next(heard, func(e Event) bool { return e.Event.Layout != nil && e.Event.Layout.Delta.WorkspaceRenamed != nil })
	if event.Machine != "box" || *event.Event.Layout.Delta.WorkspaceRenamed.Name != "unseen" {
		t.Errorf("heard %+v", event)
	}

	must(Ask(t.Context(), l, "box", messages.ClosePane{Pane: made.Pane}))
	if got := next(heard, func(Terminated) bool { return true }); got != (Terminated{Machine: "box", Pane: made.Pane}) {
		t.Errorf("the watcher was told %+v", got)
	}
}
