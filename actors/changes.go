package actors

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"tty7/actors/index"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/actors/workspace"
	"tty7/internal/layout"
	"tty7/messages"
)

// The changes to the layout that have no owner yet, or more than one.

// maxClosing is how many panes one request has on their way out at once.
const maxClosing = 256

func (s *server) newWorkspace(ctx context.Context, request messages.NewWorkspace) (messages.WorkspaceMade, error) {
	id := uuid.New()
	if key := supervise.OriginOf(ctx).Key; key != "" {
		// A pane that a crash left half opened has this id in its environment.
		id, _ = uuid.NewRandomFromReader(bytes.NewReader(new(sha256.Sum256([]byte(key)))[:]))
	}
	owner := workspace.Spawn(&s.workspaces, &layout.Workspace{ID: id.String()})
	made, err := supervise.Await[messages.WorkspaceMade](ctx, owner, request)
	if err != nil {
		owner.Stop()
	} else if request.Open {
		made.Opened, err = s.holders.Show(made.ID)
	}
	return made, err
}

// filedIn is the workspace that a target is, or that holds it.
func (r *root) filedIn(request messages.Message, target messages.Target, caller *supervise.Caller) (workspace.Owner, error) {
	found, err := r.resolve(target, supervise.OriginOf(caller.Context()))
	if err == nil && found.Workspace == "" {
		err = unowned(request, target, found)
	}
	return r.owner(found.Workspace), err
}

// source is the workspace that holds what a request names.
func (r *root) source(caller *supervise.Caller) workspace.Owner {
	return r.owner(supervise.OriginOf(caller.Context()).Workspace)
}

func move[Request any](caller *supervise.Caller, request Request, from, to workspace.Owner, err error) {
	if err == nil && to.Actor == nil {
		err = index.ErrMoved
	}
	if err != nil {
		caller.Fail(err)
	} else {
		workspace.Move(caller, request, from, to)
	}
}

func (r *root) movePane(request messages.MovePane, caller *supervise.Caller) {
	to, err := r.source(caller), error(nil)
	switch found := r.known.Pane(request.Pane); {
	case found.Tab == "" && !found.Unfiled():
		err = messages.NoPane(request.Pane)
	case request.Beside != 0:
		to, err = r.filedIn(request, messages.OnPane(request.Beside, messages.Arranges), caller)
	case request.Workspace != "":
		to, err = r.filedIn(request, messages.OnWorkspace(request.Workspace, messages.Adds), caller)
	case found.Tab == "":
		err = messages.CauseUsage.Failf("pane %%%d is in no workspace; name the one for its new tab", request.Pane)
	}
	move(caller, request, r.source(caller), to, err)
}

func (r *root) swapPanes(request messages.SwapPanes, caller *supervise.Caller) {
	from, fromErr := r.filedIn(request, messages.OnPane(request.Pane, messages.Arranges), caller)
	to, err := r.filedIn(request, messages.OnPane(request.With, messages.Arranges), caller)
	move(caller, request, from, to, cmp.Or(fromErr, err))
}

func (r *root) transferTab(request messages.TransferTab, caller *supervise.Caller) {
	to, err := r.filedIn(request, messages.OnWorkspace(request.Workspace, messages.Adds), caller)
	move(caller, request, r.source(caller), to, err)
}

func (r *root) closeDue(due pane.CloseDue) {
	owner := r.owner(r.known.Pane(due.Pane).Workspace).Actor
	r.self.Job(func(ctx context.Context) {
		if _, err := index.Do(ctx, r.Index, messages.ClosePane{Pane: due.Pane}); err == nil && due.Tidy && owner != nil {
			_, _ = supervise.Await[messages.Done](ctx, owner, workspace.RemoveIfEmpty{})
		}
	})
}

func (s *server) closePanes(ctx context.Context, request messages.ClosePanes) (result messages.PanesClosed, err error) {
	if request.Orphans {
		open, err := s.Index.Open(ctx)
		if err != nil {
			return result, err
		}
		for _, p := range open {
			if p.Unfiled() && !p.Followed {
				request.Panes = append(request.Panes, p.Row.ID)
			}
		}
	}
	seen := map[uint64]bool{}
	ids := slices.DeleteFunc(request.Panes, func(id uint64) bool {
		defer func() { seen[id] = true }()
		return seen[id]
	})
	failures := make([]error, len(ids))
	var closing errgroup.Group
	closing.SetLimit(maxClosing)
	for i, id := range ids {
		closing.Go(func() error {
			// The caller's own pane may be among them.
			_, failures[i] = index.Do(context.WithoutCancel(ctx), s.Index, messages.ClosePane{Pane: id})
			return nil
		})
	}
	_ = closing.Wait()
	for i, id := range ids {
		if failures[i] != nil {
			result.Failed, result.Errors = append(result.Failed, id), append(result.Errors, failures[i].Error())
		} else {
			result.Closed = append(result.Closed, id)
		}
	}
	return result, nil
}
