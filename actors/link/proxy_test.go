package link

import (
	"log/slog"
	"path/filepath"
	"testing"

	"tty7/actors/supervise"
	"tty7/e2e/rig"
	"tty7/internal/store"
	"tty7/messages"
)

type listener struct{ heard chan<- any }

var listeners = supervise.NewKind("listener", supervise.Note(func(l *listener, e Event) { l.heard <- e }))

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

func TestALocalActorSubscribesThroughALink(t *testing.T) {
	t.Setenv(supervise.EncodeVariable, "1")
	far := must(rig.New(must(rig.Build(false)), t.TempDir()))
	t.Cleanup(func() { _ = far.Close() })
	db := must(store.Open(filepath.Join(t.TempDir(), "state.db")))
	defer db.Close()
	heard := make(chan any, 1000)
	near := listeners.SpawnRoot(supervise.NewSystem(slog.New(slog.DiscardHandler)), func(*supervise.Self) *listener { return &listener{heard} })
	defer near.Stop()
	l := Spawn(near, db)
	l.Subscribe(near)
	must(l.Connect(t.Context(), messages.ConnectMachine{Route: messages.Route{Name: "box", Via: "env"}, Env: far.Env}))

	// A subscription starts from the present, so events are caused until one is heard.
	for len(heard) == 0 {
		must(far.Output("ws", "new"))
	}
	must(far.Output("ws", "new", "seen"))
	// What happens while the link is broken is heard once it is back.
	session, _ := must(l.awaitSession(messages.Hello{Machine: "box"})).session()
	session.Close()
	must(far.Output("ws", "rename", "seen", "unseen"))
	event := next(heard, func(e Event) bool { return e.Event.Layout != nil && e.Event.Layout.Delta.WorkspaceRenamed != nil })
	if event.Machine != "box" || *event.Event.Layout.Delta.WorkspaceRenamed.Name != "unseen" {
		t.Errorf("heard %+v", event)
	}

}
