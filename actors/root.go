package actors

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"tty7/actors/internal/panes"
	"tty7/actors/layout"
	"tty7/actors/supervise"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// The root knows which actor owns each pane and workspace. It does no work for a request, and never waits.
type root struct {
	*layout.Services
	self       *supervise.Self
	panes      map[uint64]panes.Live
	workspaces map[string]*supervise.Ref
}

type (
	// A request is a client's, with who it is from. It is answered by its owner, or with a permit.
	request struct {
		Message messages.Packed
		// From is the pane in which the client runs, if that matters to the request and there is one.
		From    uint64
		Guarded bool
		// Tab is the id of the tab that it names.
		Tab string
	}
	// findPane is answered by a permit, with no guard applied.
	findPane        struct{ Pane uint64 }
	spawnWorkspaces struct{}
)

// A permit is what a request's address has been found to name.
type permit struct {
	// Actor is the pane's. It is nil if that is stopped or does not exist.
	Actor *supervise.Ref
	// Owner is the workspace's actor. Neither it, Workspace nor Tab is looked up for a pane that has
	// an actor, unless the request is for its workspace.
	Owner     *supervise.Ref
	Workspace store.Workspace
	Tab       string
	// Foreign says that the guard lets the caller only read the pane.
	Foreign bool
}

var rootKind = supervise.NewKind[root]("root").Resuming().Inline()

func init() {
	supervise.OnSubscription(rootKind, (*root).route)
	supervise.OnRequest(rootKind, func(r *root, find findPane) (permit, error) { return r.findPane(find.Pane, false) })
	supervise.OnRequest(rootKind, (*root).spawnWorkspaces)
	supervise.OnNote(rootKind, func(r *root, live panes.Live) { r.panes[live.Pane] = live })
	supervise.OnNote(rootKind, func(r *root, gone panes.Gone) { delete(r.panes, gone.Pane) })
	supervise.OnNote(rootKind, func(r *root, gone layout.Gone) {
		if r.workspaces[gone.Workspace] == gone.Actor {
			delete(r.workspaces, gone.Workspace)
		}
	})
	// A pane asks to be closed when a person has left its shell, or when it has been an orphan too long.
	supervise.OnNote(rootKind, func(r *root, own messages.ClosePane) {
		self := r.self.Ref
		self.Job(func(ctx context.Context) {
			_, _ = supervise.Await[messages.Done](ctx, self, request{Message: messages.Packed{Message: own}})
		})
	})
}

// spawnRoot needs only the Store of the services until it is told spawnWorkspaces.
func spawnRoot(system *supervise.System, services *layout.Services) *supervise.Ref {
	return rootKind.SpawnRoot(system, func(self *supervise.Self) *root {
		return &root{Services: services, self: self, panes: map[uint64]panes.Live{}, workspaces: map[string]*supervise.Ref{}}
	})
}

func (r *root) spawnWorkspaces(spawnWorkspaces) (messages.Done, error) {
	stored, err := r.Store.Workspaces()
	for _, workspace := range stored {
		r.owner(workspace.ID)
	}
	return messages.Done{}, err
}

func (r *root) owner(workspace string) *supervise.Ref {
	if r.workspaces[workspace] == nil {
		r.workspaces[workspace] = layout.Spawn(r.self, r.Services, workspace)
	}
	return r.workspaces[workspace]
}

func (r *root) route(req request, caller *supervise.Caller) {
	traits, _ := messages.TraitsOf(req.Message.Message)
	route := routes[traits.Name]
	traits.Touches.Address = cmp.Or(req.Tab, traits.Touches.Address)
	found, err := r.resolve(traits.Touches, route.needsOwner)
	if err == nil && req.Guarded && req.From != 0 {
		err = r.guard(req.From, traits.Touches, &found)
	}
	switch {
	case err != nil:
		caller.Fail(err)
	case route.forward != nil:
		route.forward(r, req, found, caller)
	case route.spawnsWorkspace:
		caller.Reply(permit{Owner: r.owner(uuid.NewString())})
	default:
		caller.Reply(found)
	}
}

func (r *root) resolve(target messages.Target, needsOwner bool) (found permit, err error) {
	switch target.Scope {
	case messages.ScopePane:
		return r.findPane(target.Pane, needsOwner)
	case messages.ScopeTab:
		tab, err := r.Store.Tab(target.Address)
		if err != nil {
			return found, err
		}
		found.Tab, found.Workspace.ID = tab.ID, tab.Workspace
	case messages.ScopeWorkspace:
		if found.Workspace, err = r.Store.Workspace(target.Address); err != nil {
			return found, err
		}
	default:
		return found, nil
	}
	found.Owner = r.owner(found.Workspace.ID)
	return found, nil
}

// findPane does not fail for a pane that is missing, since some requests have an answer for that.
func (r *root) findPane(id uint64, needsOwner bool) (permit, error) {
	found := permit{Actor: r.panes[id].Actor}
	if found.Actor != nil && !needsOwner {
		return found, nil
	}
	row, err := r.Store.Pane(id)
	if err == nil {
		found.Tab, found.Workspace.ID, found.Owner = row.Tab, row.Workspace, r.owner(row.Workspace)
	} else if messages.CauseOf(err) != messages.CauseNoPane {
		return found, err
	}
	return found, nil
}

func (p permit) exists() bool { return p.Actor != nil || p.Owner != nil }

// running is the failure for a pane that has no actor, or nil.
func (p permit) running(id uint64) error {
	switch {
	case p.Actor != nil:
		return nil
	case p.Owner != nil:
		return messages.Failf("pane %%%d is stopped; `tty7 ws start %s` starts it", id, p.Workspace.ID)
	}
	return messages.NoPane(id)
}
