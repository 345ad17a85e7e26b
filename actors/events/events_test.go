package events

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"tty7/actors/supervise"
	"tty7/messages"
	"tty7/ptyio"
)

type parent struct{}

var parents = supervise.NewKind[parent]("parent")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// start is a new server on the same memory.
func start(t *testing.T, memory *ptyio.Memory) *Bus {
	root := parents.SpawnRoot(supervise.NewSystem(slog.New(slog.DiscardHandler)), func(*supervise.Self) *parent { return &parent{} })
	t.Cleanup(root.Stop)
	return Spawn(root, memory)
}

func TestNumbersOutliveAPanicAndAnUnannouncedChangeMeansResync(t *testing.T) {
	memory, _, err := ptyio.OpenMemory(must(os.Create(filepath.Join(t.TempDir(), "memory"))))
	bus := start(t, must(memory, err))
	bus.Publish(messages.Event{Layout: &messages.LayoutEvent{Workspace: new("a")}})
	if err := bus.Actor.Crash(); err != nil {
		t.Fatal(err)
	}
	bus.Publish(messages.Event{Layout: &messages.LayoutEvent{Workspace: new("b")}})
	if got := must(bus.After(t.Context(), 1)); len(got) != 1 || got[0].Sequence().Seq != 2 || *got[0].Layout.Workspace != "b" {
		t.Errorf("after 1: %+v", got)
	}
	if got := must(bus.After(t.Context(), 99)); got[0].Resync == nil {
		t.Errorf("a reader from the future got %+v", got)
	}
	memory.Unannounced().Add(1) // as when a server dies inside Announce
	if got := must(start(t, memory).After(t.Context(), 2)); got[0].Resync == nil {
		t.Errorf("after the crash: %+v", got)
	}
}
