package actors

import (
	"context"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/actors/workspace"
	"tty7/internal/layout"
	"tty7/messages"
)

// The root keeps the index, and forwards each request to the actor that owns what it names. It answers
// only those that are about the whole server, and never waits. After a restart it reads the layout
// from the store, and holds requests back until every pane has sent its entry again.
type root struct {
	*server
	self  *supervise.Self
	known *index.Index
	// saving says that a write of the panes' rows is due to begin.
	saving     bool
	rebuilding bool
	changes    uint64
}

// rebuilt ends the time in which a restarted root holds requests back.
type rebuilt struct{}

// relistTime is how long it waits for a pane that is too busy to answer.
const relistTime = 5 * time.Second

var rootKind = supervise.NewKind("root",
	supervise.Subscription((*root).route),

	// Lists.
	listing((*root).listWorkspaces),
	listing((*root).getTree),
	listing((*root).listTabs),
	listing((*root).listPanes),
	listing((*root).getPane),
	listing((*root).listAgents),
	listing((*root).getLayout),
	listing((*root).status),
	supervise.Request((*root).findPanes),

	// Changes that have no owner yet, or more than one.
	supervise.Task((*root).newWorkspace),
	supervise.Task((*root).closePanes),
	supervise.Task((*root).reportHook),
	supervise.Subscription((*root).movePane),
	supervise.Subscription((*root).swapPanes),
	supervise.Subscription((*root).transferTab),

	// The server and its account.
	supervise.Task((*root).stopServer),
	supervise.Task((*root).restartServer),
	supervise.Request((*root).startServer),
	supervise.Task((*root).logTail),
	supervise.Task((*root).checkConfig),
	supervise.Task((*root).manageHooks),
	supervise.Task((*root).listActors),
	supervise.Task((*root).crashActor),

	// What workspaces and panes tell the index, and what jobs ask of it.
	supervise.Note(func(r *root, change layout.Change) { r.changing().Apply(change) }),
	supervise.Note(func(r *root, entry *index.Entry) { r.changing().Put(entry) }),
	supervise.Note(func(r *root, closed index.Closed) { r.changing().Close(closed) }),
	supervise.Note(func(r *root, _ index.Touched) { r.changing() }),
	supervise.Subscription((*root).awaitChange),
	supervise.Note((*root).closeDue),
	supervise.Request((*root).getPanes),
	supervise.Request((*root).getOwner),
	supervise.Request(func(r *root, get index.GetWorkspace) (*layout.Workspace, error) {
		return r.known.Workspace(get.Address)
	}),
	supervise.Request(func(r *root, get index.GetTab) (*layout.Tab, error) { return r.known.Tab(get.Address) }),
	supervise.Request(func(r *root, get index.GetOpening) (index.Opening, error) { return r.known.Opening(get), nil }),

	// The saving of the panes' rows.
	supervise.Subscription((*root).flush),
	supervise.Request((*root).takeUnsaved),
	supervise.Note((*root).notSaved),
	supervise.Note((*root).saveIfNeeded),

	supervise.Note((*root).load),
	supervise.Note(func(r *root, _ rebuilt) { r.rebuilding = false }),
).Inline()

func (s *server) spawnRoot() {
	rootKind.SpawnRoot(s.system, func(self *supervise.Self) *root {
		if self.Restarts() == 0 {
			s.Index.Root, s.workspaces.Index.Root = self.Ref, self.Ref
		}
		return &root{server: s, self: self}
	})
}

func (r *root) load(supervise.Started) {
	stored, err := r.Store.Load()
	if err != nil {
		panic(err)
	}
	r.known = index.New(stored.Workspaces, stored.Panes)
	for _, w := range stored.Workspaces {
		if workspace.Find(r.self.Ref, w.ID) == nil {
			workspace.Spawn(&r.workspaces, w)
		}
	}
	if r.rebuilding = r.self.Restarts() > 0; r.rebuilding {
		r.self.Enqueue(supervise.Operation{Run: func(ctx context.Context, _ supervise.Turn) (any, error) {
			defer r.self.Tell(rebuilt{})
			ctx, cancel := context.WithTimeout(ctx, relistTime)
			defer cancel()
			r.panes.Relist(ctx)
			return messages.Done{}, nil
		}})
	}
}

// changing gives the index to one who is about to change it.
func (r *root) changing() *index.Index {
	r.changes++
	r.self.Wake()
	return r.known
}

func (r *root) awaitChange(wait index.AwaitChange, caller *supervise.Caller) {
	if count := uint64(r.self.Restarts())<<48 + r.changes + 1; count != wait.Seen {
		caller.Reply(count)
	} else {
		r.self.Park(caller, wait)
	}
}

func (r *root) getPanes(get index.GetPanes) ([]index.Pane, error) {
	if get.All {
		return r.known.Where(func(index.Pane) bool { return true }), nil
	}
	if get.Open {
		return r.known.Open(), nil
	}
	return r.known.Panes(get.Panes...), nil
}

func (r *root) getOwner(get index.GetOwner) (*supervise.Ref, error) {
	if owner := r.owner(get.Workspace); owner.Actor != nil {
		return owner.Actor, nil
	}
	return nil, layout.NoWorkspace(get.Workspace)
}

func (r *root) owner(id string) workspace.Owner {
	return workspace.Owner{Workspace: id, Actor: workspace.Find(r.self.Ref, id)}
}

// A report is the part of a list that may take time, such as a look at the kernel. It runs as a job.
type report[Reply any] func(context.Context) (Reply, error)

// listing is the row for a list. gather takes all that it needs from the index in the root's turn, so
// the list shows one moment.
func listing[R, Reply any](gather func(*root, R) (report[Reply], error)) supervise.Handler[root] {
	return supervise.Subscription(func(r *root, request R, caller *supervise.Caller) {
		finish, err := gather(r, request)
		if err != nil {
			caller.Fail(err)
			return
		}
		r.self.Serve(caller, func(ctx context.Context) (any, error) { return finish(ctx) })
	})
}
