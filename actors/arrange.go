package actors

import (
	"cmp"
	"context"
	"math"
	"slices"

	"tty7/actors/internal/panes"
	"tty7/actors/layout"
	"tty7/actors/supervise"
	"tty7/messages"
)

// findTarget is for the second thing that a request names. It is answered by a permit.
type findTarget struct {
	Target messages.Target
	// Guard is the caller's pane, if the guard applies.
	Guard uint64
}

func init() {
	toWorkspaceElse(func(r *root, request messages.RenamePane, caller *supervise.Caller) {
		lists, actor := r.Directory, r.panes[request.Pane].Actor
		r.self.Serve(caller, func(ctx context.Context) (any, error) { return panes.RenameUnfiled(ctx, lists, actor, request) })
	})
	toWorkspaceElse(needsTab[messages.FocusPane])
	toWorkspaceElse(needsTab[messages.ZoomPane])
	toWorkspaceElse(needsTab[messages.RespawnPane])
	toWorkspace[messages.ArrangeTab]()
	toWorkspace[messages.SetTree]()
	handle(findPanes)
	handle(transferTab)
	addRoute[messages.MovePane](route{job: asJob(movePane), needsOwner: true})
	addRoute[messages.SwapPanes](route{job: asJob(swapPanes), needsOwner: true})

	supervise.OnRequest(rootKind, func(r *root, find findTarget) (permit, error) {
		found, err := r.resolve(find.Target, true)
		if err == nil && find.Guard != 0 {
			err = r.guard(find.Guard, find.Target, &found)
		}
		return found, err
	})
}

func needsTab[R messages.Request[Reply], Reply any](_ *root, request R, caller *supervise.Caller) {
	caller.Fail(inNoTab(request.Spec().Touches.Pane))
}

func inNoTab(pane uint64) error {
	return messages.Failf("pane %%%[1]d is in no tab; `tty7 tab new --pane %%%[1]d` gives it one", pane)
}

func (p permit) owner() layout.Owner { return layout.Owner{Workspace: p.Workspace.ID, Actor: p.Owner} }

// filed is the failure for a pane that no tab holds, or nil.
func (p permit) filed(id uint64) error {
	switch {
	case p.Owner != nil:
		return nil
	case p.Actor != nil:
		return inNoTab(id)
	}
	return messages.NoPane(id)
}

// findOwner is the workspace that a target is, or that holds it.
func (c *call) findOwner(target messages.Target) (layout.Owner, error) {
	find := findTarget{Target: target}
	if c.Config.Guard {
		find.Guard = c.callerPane()
	}
	found, err := supervise.AskWithin[permit](c.ctx, c.Root, find)
	if err == nil && target.Scope == messages.ScopePane {
		err = found.filed(target.Pane)
	}
	return found.owner(), err
}

func movePane(c *call, request messages.MovePane) (place messages.Place, err error) {
	to := c.permit.owner()
	switch {
	case !c.permit.exists():
		err = messages.NoPane(request.Pane)
	case request.Beside != 0:
		to, err = c.findOwner(messages.OnPane(request.Beside, messages.Changes))
	case request.Workspace != "":
		to, err = c.findOwner(messages.OnWorkspace(request.Workspace, messages.Adds))
	case to.Actor == nil:
		err = messages.CauseUsage.Failf("pane %%%d is in no workspace; name the one for its new tab", request.Pane)
	}
	if err != nil {
		return place, err
	}
	return layout.Move(c.ctx, request, c.permit.owner(), to)
}

func swapPanes(c *call, request messages.SwapPanes) (swapped messages.PanesSwapped, err error) {
	if err := c.permit.filed(request.Pane); err != nil {
		return swapped, err
	}
	to, err := c.findOwner(messages.OnPane(request.With, messages.Changes))
	if err != nil {
		return swapped, err
	}
	return layout.Move(c.ctx, request, c.permit.owner(), to)
}

func transferTab(c *call, request messages.TransferTab) (transferred messages.TabTransferred, err error) {
	to, err := c.findOwner(messages.OnWorkspace(request.Workspace, messages.Adds))
	if err != nil {
		return transferred, err
	}
	if request.Tab = c.permit.Tab; to == c.permit.owner() {
		moved, err := do(c.ctx, c, messages.MoveTab{Tab: request.Tab, To: *cmp.Or(request.To, new(math.MaxInt))})
		return messages.TabTransferred{Tab: moved.Tab, To: moved.To, Workspace: to.Workspace}, err
	}
	return layout.Move(c.ctx, request, c.permit.owner(), to)
}

func findPanes(c *call, request messages.FindPanes) (found messages.FoundPanes, err error) {
	// These are read before the store, so that a pane that is being filed is found in one or the other.
	loose, err := c.Directory.NamedUnfiled(c.ctx)
	if err != nil {
		return found, err
	}
	rows, err := c.Store.PanesNamed(request.Name)
	if err != nil {
		return found, err
	}
	for _, row := range rows {
		found.Panes = append(found.Panes, messages.Place{Pane: row.ID, Tab: row.Tab, Workspace: row.Workspace})
	}
	for _, row := range loose {
		if row.Name == request.Name {
			found.Panes = append(found.Panes, messages.Place{Pane: row.ID})
		}
	}
	slices.SortStableFunc(found.Panes, func(a, b messages.Place) int { return cmp.Compare(a.Pane, b.Pane) })
	found.Panes = slices.CompactFunc(found.Panes, func(a, b messages.Place) bool { return a.Pane == b.Pane })
	if found.AnyNamed = len(rows)+len(loose) > 0; !found.AnyNamed {
		found.AnyNamed, err = c.Store.AnyPaneNamed()
	}
	return found, err
}
