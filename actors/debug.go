package actors

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"strings"

	"tty7/internal/layout"
	"tty7/messages"
)

func (s *server) listActors(_ context.Context, _ messages.ListActors) (messages.Actors, error) {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return messages.Actors{Actors: s.system.Actors(), Goroutines: runtime.NumGoroutine(), HeapBytes: int64(memory.HeapAlloc)}, nil
}

func (s *server) crashActor(ctx context.Context, request messages.CrashActor) (messages.Done, error) {
	if os.Getenv("TTY7_DEBUG") != "1" {
		return messages.Done{}, messages.Failf("`debug crash` needs a server that was started with TTY7_DEBUG=1")
	}
	if request.Kind == "directory" {
		request.Kind = "root" // The root keeps the index of the panes.
	}
	id, err := s.actorID(ctx, request)
	if err != nil {
		return messages.Done{}, err
	}
	ref, found := s.system.Find(request.Kind, id)
	if !found {
		return messages.Done{}, messages.Failf("no %s actor %q; `tty7 debug actors` lists them", request.Kind, request.ID)
	}
	return messages.Done{}, ref.Crash()
}

func (s *server) actorID(ctx context.Context, request messages.CrashActor) (string, error) {
	switch request.Kind {
	case "pane", "agent", "input":
		return strings.TrimPrefix(request.ID, "%"), nil
	case "tab":
		tab, err := s.Index.Tab(ctx, strings.TrimPrefix(request.ID, "@"))
		return cmp.Or(tab, &layout.Tab{}).ID, err
	case "workspace":
		w, err := s.Index.Workspace(ctx, request.ID)
		return cmp.Or(w, &layout.Workspace{}).ID, err
	case "link":
		return s.links.Label(request.ID)
	case "connection":
		return request.ID, nil
	case "attachments", "events", "holders", "labels", "links", "panes", "receipts", "recorder", "root", "triggers":
		return "", nil
	}
	return "", messages.CauseUsage.Failf("cannot crash a %q; the kinds are pane, tab, workspace, agent, input, root, link and events", request.Kind)
}
