package actors

import (
	"os"
	"runtime"
	"strings"

	"tty7/actors/layout"
	"tty7/actors/supervise"
	"tty7/messages"
)

func init() {
	handle(listActors)
	handle(crashActor)
}

func listActors(c *call, _ messages.ListActors) (messages.Actors, error) {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return messages.Actors{Actors: c.system.Actors(), Goroutines: runtime.NumGoroutine(), HeapBytes: int64(memory.HeapAlloc)}, nil
}

func crashActor(c *call, request messages.CrashActor) (messages.Done, error) {
	if os.Getenv("TTY7_DEBUG") != "1" {
		return messages.Done{}, messages.Failf("`debug crash` needs a server that was started with TTY7_DEBUG=1")
	}
	if request.Kind == "archivist" {
		request.Kind = "directory" // its name in the first release
	}
	id, err := c.actorID(request)
	if err != nil {
		return messages.Done{}, err
	}
	ref, found := c.system.Find(request.Kind, id)
	if !found {
		return messages.Done{}, messages.Failf("no %s actor %q; `tty7 debug actors` lists them", request.Kind, request.ID)
	}
	return messages.Done{}, ref.Crash()
}

func (s *server) actorID(request messages.CrashActor) (string, error) {
	switch request.Kind {
	case "pane", "agent", "input":
		return strings.TrimPrefix(request.ID, "%"), nil
	case "tab":
		tab, err := s.Store.Tab(strings.TrimPrefix(request.ID, "@"))
		if owner, found := s.system.Find("workspace", tab.Workspace); found {
			// A workspace that has just started may not have made its tabs' actors yet.
			_, err = supervise.Ask[*supervise.Ref](owner, layout.FindTab{Tab: tab.ID})
		}
		return tab.ID, err
	case "workspace":
		workspace, err := s.Store.Workspace(request.ID)
		return workspace.ID, err
	case "link":
		return s.links.Label(request.ID)
	case "connection":
		return request.ID, nil
	case "events", "directory", "holders", "links", "panes", "root", "triggers":
		return "", nil
	}
	return "", messages.CauseUsage.Failf("cannot crash a %q; the kinds are pane, tab, workspace, agent, input, directory, link and events", request.Kind)
}
