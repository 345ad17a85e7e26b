package actors

import (
	"slices"

	"tty7/actors/pane"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// runOwner is the owner shown for a pane that no tab holds.
const runOwner = "tty7-cli"

func init() {
	handle(listPanes)
	handle(func(c *call, request messages.GetPane) (messages.Pane, error) {
		row, err := c.Store.Pane(request.Pane)
		if _, running := c.panes.Find(request.Pane); running {
			row.ID, err = request.Pane, nil
		}
		return c.describePane(row), err
	})
}

func listPanes(c *call, request messages.ListPanes) (list messages.Panes, err error) {
	var workspace store.Workspace
	if request.Workspace != "" {
		if workspace, err = c.Store.Workspace(request.Workspace); err != nil {
			return list, err
		}
	}
	// In this order, a pane that is being made is never taken for an orphan.
	running, filing := c.panes.All(), c.panes.Filing()
	if list.Panes, err = c.filedPanes(workspace.ID); err != nil {
		return list, err
	}
	if (request.All || request.Mine) && workspace.ID == "" {
		list.Panes = append(list.Panes, c.unfiledPanes(running, list.Panes, filing)...)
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
	return list, nil
}

// filedPanes lists, in tree order, the panes that the tabs of one workspace or of all hold.
func (s *server) filedPanes(workspace string) (list []messages.Pane, err error) {
	tabs, err := s.Store.Tabs(workspace)
	if err != nil {
		return nil, err
	}
	before, err := s.Store.TabsBefore(workspace)
	for i, tab := range tabs {
		for _, id := range tab.Root.Panes() {
			row := s.describePane(store.Pane{ID: id, Tab: tab.ID, Workspace: tab.Workspace})
			row.Ordinal = before + i + 1
			list = append(list, row)
		}
	}
	return list, err
}

func (s *server) unfiledPanes(running []*pane.Pane, filed []messages.Pane, filing []uint64) (list []messages.Pane) {
	held := make(map[uint64]bool, len(filed))
	for _, row := range filed {
		held[row.Pane] = true
	}
	for _, p := range running {
		if !held[p.ID] && !slices.Contains(filing, p.ID) {
			if row := s.describePane(store.Pane{ID: p.ID}); row.Pid != nil {
				list = append(list, row)
			}
		}
	}
	return list
}

// describePane needs only the row's id, and its tab and workspace if it has them.
func (s *server) describePane(place store.Pane) messages.Pane {
	known := s.describe(place.ID)
	row := messages.Pane{
		Pane: place.ID, Workspace: messages.OrNull(place.Workspace), Tab: messages.OrNull(place.Tab), Owner: place.Workspace,
		Title: known.Facts.Title, Cwd: known.Facts.Cwd, Live: known.Facts.Live, Pid: messages.OrNull(known.Pid),
		Cols: known.Cols, Rows: known.Rows, ExitCode: known.ExitCode, CreatedBy: messages.OrNull(known.CreatedBy),
	}
	if place.Tab == "" {
		row.Owner, row.Orphan = runOwner, !known.Followed
	}
	return row
}

// describe asks the pane, or the store about one that is stopped.
func (s *server) describe(id uint64) pane.Description {
	if found, ok := s.panes.Find(id); ok {
		if known, err := found.Describe(); err == nil {
			return known
		}
	}
	row, _ := s.Store.Pane(id)
	return pane.Description{Facts: messages.PaneFacts{ID: id, Cwd: row.Cwd}, Cols: row.Cols, Rows: row.Rows, CreatedBy: row.CreatedBy}
}

func (s *server) factsOf(id uint64) messages.PaneFacts { return s.describe(id).Facts }
