package actors

import (
	"slices"
	"time"

	"tty7/actors/internal/directory"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// runOwner is the owner shown for a pane that no tab holds.
const runOwner = "tty7-cli"

// rowsInPart make about 16 KiB, which a caller decodes in half a millisecond.
const rowsInPart = 64

func init() {
	handle(listPanes)
	handle(getPane)
}

func getPane(c *call, request messages.GetPane) (messages.Pane, error) {
	if !c.permit.exists() {
		return messages.Pane{}, messages.NoPane(request.Pane)
	}
	place, _ := c.Store.Pane(request.Pane)
	entries, err := c.describe(request.Pane)
	if err != nil {
		return messages.Pane{}, err
	}
	return paneRow(entries[0], place), nil
}

func listPanes(c *call, request messages.ListPanes) (list messages.Panes, err error) {
	var workspace store.Workspace
	if request.Workspace != "" {
		if workspace, err = c.Store.Workspace(request.Workspace); err != nil {
			return list, err
		}
	}
	if list.Panes, err = c.paneRows(workspace.ID, (request.All || request.Mine) && workspace.ID == ""); err != nil {
		return list, err
	}
	if request.Mine {
		caller := c.callerPane()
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
	for total := len(list.Panes); request.InParts && len(list.Panes) > rowsInPart && err == nil; list.Panes = list.Panes[rowsInPart:] {
		err = c.send(messages.PaneRows{Panes: list.Panes[:rowsInPart], Total: total})
	}
	return list, err
}

// paneRows lists, in tree order, the panes that the tabs of one workspace or of all hold, and then
// if wanted those that are in no tab.
func (c *call) paneRows(workspace string, unfiledToo bool) (list []messages.Pane, err error) {
	var loose []*directory.Entry
	if unfiledToo {
		// These are read before the tabs, so that a run that is being filed is listed in one or the other.
		if loose, err = c.Directory.Known(c.ctx); err != nil {
			return nil, err
		}
	}
	tabs, err := c.Store.SharedTabs(workspace)
	if err != nil {
		return nil, err
	}
	before, err := c.Store.TabsBefore(workspace)
	if err != nil {
		return nil, err
	}
	ids := panesOf(tabs)
	filed := slices.Sorted(slices.Values(ids))
	for _, entry := range loose {
		if _, held := slices.BinarySearch(filed, entry.Row.ID); !held && entry.MayBeUnfiled {
			ids = append(ids, entry.Row.ID)
		}
	}
	entries, err := c.describe(ids...)
	if err != nil {
		return nil, err
	}
	list = slices.Grow(list, len(entries))
	for i, tab := range tabs {
		for _, id := range tab.Root.Panes() {
			row := paneRow(entries[len(list)], store.Pane{Workspace: tab.Workspace, Tab: tab.ID, Name: tab.Names[id]})
			row.Ordinal = before + i + 1
			list = append(list, row)
		}
	}
	for _, entry := range entries[len(list):] {
		if entry.Actor != nil {
			list = append(list, paneRow(entry, store.Pane{}))
		}
	}
	return list, nil
}

// paneRow takes the pane's workspace, tab and name from stored, which is zero if no tab holds it.
func paneRow(known *directory.Entry, stored store.Pane) messages.Pane {
	workspace, tab, life := stored.Workspace, stored.Tab, known.Life
	row := messages.Pane{
		Pane: known.Row.ID, Workspace: messages.OrNull(workspace), Tab: messages.OrNull(tab), Owner: workspace,
		Title: known.Facts.Title, Cwd: known.Facts.Cwd, Live: known.Facts.Live, Pid: messages.OrNull(known.Pid),
		Cols: known.Row.Cols, Rows: known.Row.Rows, ExitCode: known.ExitCode, Resume: known.Facts.Resume, CreatedBy: messages.OrNull(known.Row.CreatedBy),
		Name: messages.OrNull(stored.Name), Started: messages.OrNull(life.Started / int64(time.Second)), Ended: messages.OrNull(life.Ended / int64(time.Second)),
		Restart: known.Launch.Restart, Restarts: life.Restart.Count, Restarting: life.Restarting(),
		Revision: known.Launch.Revision, Cursor: life.Cursor, StartedIn: life.StartedIn,
	}
	if argv := known.Launch.Argv; len(argv) > 0 {
		row.Argv = new(messages.List[string](argv))
	}
	if tab == "" {
		row.Owner, row.Orphan, row.Name = runOwner, !known.Followed, messages.OrNull(known.Row.Name)
	}
	return row
}

// describe gives an entry for each pane: the directory's, or the store's for one that is stopped.
func (c *call) describe(ids ...uint64) ([]*directory.Entry, error) {
	open, err := c.Directory.Get(c.ctx, ids...)
	if err != nil || len(open) == len(ids) {
		return open, err
	}
	entries := make([]*directory.Entry, len(ids))
	for i, id := range ids {
		if len(open) > 0 && open[0].Row.ID == id {
			entries[i], open = open[0], open[1:]
			continue
		}
		row, _ := c.Store.Pane(id)
		row.ID = id
		entries[i] = &directory.Entry{Row: row, Facts: messages.PaneFacts{ID: id, Cwd: row.Cwd}}
	}
	return entries, nil
}
