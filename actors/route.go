package actors

import (
	"cmp"
	"context"

	"tty7/actors/index"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/actors/workspace"
	"tty7/internal/layout"
	"tty7/messages"
)

// route forwards a request to the first of these that has a row for it: the pane that it names, the tab
// and the workspace that it names or that hold that pane, and the services, of which the root is one.
func (r *root) route(routed index.Routed, caller *supervise.Caller) {
	if r.rebuilding {
		r.self.Enqueue(supervise.Operation{Caller: caller, Run: func(context.Context, supervise.Turn) (any, error) { return nil, index.ErrMoved }})
		return
	}
	request, origin := routed.Request.Message, supervise.OriginOf(caller.Context())
	traits, _ := messages.TraitsOf(request)
	target := traits.Touches
	if target.Scope == messages.ScopeTab {
		target.Address = cmp.Or(origin.Tab, target.Address) // An ordinal may name another tab by now.
	}
	found, err := r.resolve(target, origin)
	if err == nil && routed.Orphaned && target.Access >= messages.Arranges && pane.Takes(request) {
		err = messages.NoPane(target.Pane) // The next process at that address is not the one that was meant.
	}
	if err != nil {
		caller.Fail(err)
		return
	}
	origin.Workspace, origin.Tab, origin.Foreign = found.Workspace, found.Tab, r.isForeign(target, origin)
	if owner := r.ownerOf(request, found); owner != nil {
		caller.Forward(owner, request)
	} else {
		caller.Fail(unowned(request, target, found))
	}
}

// resolve finds what a target names, and applies the guard. It does not fail for a pane that is
// missing, since some requests have an answer for that. For a tab or a workspace the result has no entry.
func (r *root) resolve(target messages.Target, origin *supervise.Origin) (found index.Pane, err error) {
	var touched []*layout.Tab
	switch target.Scope {
	case messages.ScopePane:
		found = r.known.Pane(target.Pane)
	case messages.ScopeTab:
		tab, err := r.known.Tab(target.Address)
		if err != nil {
			return found, err
		}
		found.Tab, found.Workspace, touched = tab.ID, tab.Workspace, []*layout.Tab{tab}
	case messages.ScopeWorkspace:
		w, err := r.known.Workspace(target.Address)
		if err != nil {
			return found, err
		}
		found.Workspace, touched = w.ID, w.Tabs
	case messages.ScopeNone, messages.ScopeServer:
	}
	return found, r.guard(target, touched, origin)
}

func (r *root) ownerOf(request messages.Message, found index.Pane) *supervise.Ref {
	if running := found.Running(); running.Takes(request) {
		return running
	}
	if owner := workspace.Find(r.self.Ref, found.Workspace); owner.Takes(request) {
		if tab := workspace.FindTab(owner, found.Tab); tab.Takes(request) {
			return tab
		}
		return owner
	}
	for _, service := range r.services {
		if service.Takes(request) {
			return service
		}
	}
	return nil
}

// unowned says why nothing takes a request.
func unowned(request messages.Message, target messages.Target, found index.Pane) error {
	switch _, isSplit := request.(messages.SplitPane); {
	case target.Scope != messages.ScopePane:
		return tooOld(messages.Kind(request))
	case !found.Unfiled():
		return found.NotRunning(target.Pane)
	case isSplit:
		return messages.Failf("pane %%%d is in no tab, so it cannot be split; use `tty7 new` or `tty7 tab new`", target.Pane)
	}
	return messages.Failf("pane %%%[1]d is in no tab; `tty7 tab new --pane %%%[1]d` gives it one", target.Pane)
}
