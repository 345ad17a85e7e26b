package actors

import (
	"context"
	"slices"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/layout"
	"tty7/messages"
)

// runOwner is the owner shown for a pane that no tab holds.
const runOwner = "tty7-cli"

// rowsInPart make about 16 KiB, which a caller decodes in half a millisecond.
const rowsInPart = 64

func (r *root) getPane(request messages.GetPane) (report[messages.Pane], error) {
	found := r.known.Panes(request.Pane)
	if found[0].Entry == nil {
		return nil, messages.NoPane(request.Pane)
	}
	return func(ctx context.Context) (messages.Pane, error) { return paneRow(index.Look(ctx, found)[0]), nil }, nil
}

func (r *root) findPanes(request messages.FindPanes) (found messages.FoundPanes, _ error) {
	for _, p := range r.known.Where(func(p index.Pane) bool {
		return p.Name != "" && p.Name == request.Name && (p.Tab != "" || p.Unfiled())
	}) {
		found.Panes = append(found.Panes, messages.Place{Pane: p.Row.ID, Tab: p.Tab, Workspace: p.Workspace})
	}
	return found, nil
}

// listPanes gives, in tree order, the panes that the tabs of one workspace or of all hold, and then
// if wanted those that are in no tab.
func (r *root) listPanes(request messages.ListPanes) (report[messages.Panes], error) {
	workspaces, ordinal := r.known.Workspaces(), 0
	if request.Workspace != "" {
		w, err := r.known.Workspace(request.Workspace)
		if err != nil {
			return nil, err
		}
		workspaces, ordinal = []*layout.Workspace{w}, r.known.TabsBefore(w.ID)
	}
	panes := r.panesOf(workspaces...)
	if (request.All || request.Mine) && request.Workspace == "" {
		panes = append(panes, r.known.Where(index.Pane.Unfiled)...)
	}
	return func(ctx context.Context) (list messages.Panes, err error) {
		list.Panes = make([]messages.Pane, len(panes))
		for i, p := range index.Look(ctx, panes) {
			if list.Panes[i] = paneRow(p); p.Tab == "" {
				continue
			}
			if i == 0 || p.Tab != panes[i-1].Tab {
				ordinal++
			}
			list.Panes[i].Ordinal = ordinal
		}
		return sendPanes(supervise.OriginOf(ctx), request, list)
	}, nil
}

func (r *root) panesOf(workspaces ...*layout.Workspace) []index.Pane {
	var ids []uint64
	for _, w := range workspaces {
		ids = append(ids, layout.Panes(w.Tabs...)...)
	}
	return r.known.Panes(ids...)
}

// sendPanes keeps the rows that were asked for, and streams all but the last of a long list.
func sendPanes(origin *supervise.Origin, request messages.ListPanes, list messages.Panes) (_ messages.Panes, err error) {
	if request.Mine {
		caller := origin.Pane()
		if caller == 0 {
			return list, messages.Failf("not inside a tty7 shell, so no pane is yours; leave --mine out")
		}
		list.Panes = slices.DeleteFunc(list.Panes, func(p messages.Pane) bool { return p.CreatedBy == nil || *p.CreatedBy != caller })
	}
	if request.All {
		list.Orphans = new(0)
		for _, row := range list.Panes {
			if row.Orphan {
				*list.Orphans++
			}
		}
	}
	for ; len(list.Panes) > rowsInPart && err == nil; list.Panes = list.Panes[rowsInPart:] {
		err = origin.Stream.Send(messages.PaneRows{Panes: list.Panes[:rowsInPart]})
	}
	return list, err
}

func paneRow(p index.Pane) messages.Pane {
	row := messages.Pane{
		Pane: p.Row.ID, Workspace: messages.OrNull(p.Workspace), Tab: messages.OrNull(p.Tab), Owner: p.Workspace,
		Title: p.Facts.Title, Cwd: p.Facts.Cwd, Live: p.Facts.Live, Pid: messages.OrNull(p.Pid),
		Cols: p.Row.Cols, Rows: p.Row.Rows, ExitCode: p.ExitCode, Resume: p.Facts.Resume, CreatedBy: messages.OrNull(p.Row.CreatedBy),
		Name: messages.OrNull(p.Name), Started: messages.OrNull(p.Life.Started / int64(time.Second)), Ended: messages.OrNull(p.Life.Ended / int64(time.Second)),
		Restart: p.Launch.Restart, Restarts: p.Life.Restart.Count, Restarting: p.Life.Restarting(),
		Revision: p.Launch.Revision, Cursor: p.Life.Cursor, StartedIn: p.Life.StartedIn,
	}
	if argv := p.Launch.Argv; len(argv) > 0 {
		row.Argv = new(messages.List[string](argv))
	}
	if p.Tab == "" {
		row.Owner, row.Orphan = runOwner, !p.Followed
	}
	return row
}
