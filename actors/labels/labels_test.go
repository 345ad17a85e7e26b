package labels

import (
	"bytes"
	"log/slog"
	"path/filepath"
	"testing"

	"tty7/actors/supervise"
	"tty7/internal/store"
	"tty7/messages"
)

func TestASecretIsSealedAndGoesWithItsKey(t *testing.T) {
	root, db := surroundings(t)
	l := must(Spawn(root, db, bytes.Repeat([]byte{1}, 32), false))
	changed := make(chan error)
	go func(l Labels) { changed <- l.await(t.Context(), messages.AwaitLabel{Key: "plain"}) }(l)
	must(0, l.Actor.Crash())
	must(0, l.set(messages.SetLabels{Set: []messages.Label{{Key: "plain", Value: []byte("seen")}, {Key: "token", Value: []byte("hunter2"), Secret: true}}}))
	must(0, <-changed)
	if got := must(l.Get("token")); len(got) != 1 || string(got[0].Value) != "hunter2" {
		t.Errorf("read back %+v", got)
	}
	if stored := must(db.Labels("token")); bytes.Contains(stored[0].Value, []byte("hunter2")) {
		t.Error("the store has the secret's text")
	}
	l = must(Spawn(root, db, bytes.Repeat([]byte{2}, 32), true))
	if got := must(l.Get("")); len(got) != 1 || got[0].Key != "plain" {
		t.Errorf("under a new key there is %+v", got)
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
