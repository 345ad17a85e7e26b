package store

import (
	"errors"
	"slices"

	"tty7/internal/layout"
)

// A Layout is all the workspaces, oldest first, and the panes that their tabs hold.
type Layout struct {
	Workspaces []*layout.Workspace
	Panes      []layout.Pane
}

// Load reads the whole layout. No change is stored meanwhile.
func (s *Store) Load() (whole Layout, err error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	workspaces, workspacesErr := query(s, func(w *layout.Workspace) []any { return []any{&w.ID, &w.Name, &w.ActiveTab, &w.LastActive} },
		`SELECT id, name, active_tab, last_active FROM workspaces ORDER BY position`)
	tabs, tabsErr := query(s, func(t *layout.Tab) []any {
		return []any{&t.ID, &t.Workspace, &t.Name, inJSON(&t.Root), &t.Focus, &t.Zoomed, inJSON(&t.Names)}
	}, `SELECT t.id, t.workspace, t.name, t.root, t.focus, t.zoomed,
		(SELECT nullif(json_group_object(p.id, p.name), '{}') FROM panes p INDEXED BY panes_by_tab WHERE p.tab = t.id AND p.name != '')
		FROM workspaces w JOIN tabs t ON t.workspace = w.id ORDER BY w.position, t.position`)
	whole.Panes, err = query(s, func(p *layout.Pane) []any {
		return []any{&p.ID, &p.Tab, &p.Workspace, &p.Cwd, &p.Shell, &p.Cols, &p.Rows, &p.CreatedBy, inJSON(&p.Resume), inJSON(&p.Conversation), &p.Name}
	}, `SELECT p.id, p.tab, t.workspace, p.cwd, p.shell, p.cols, p.rows, p.created_by, p.resume, p.conversation, p.name
		FROM tabs t JOIN panes p ON p.tab = t.id ORDER BY p.id`)
	for _, w := range workspaces {
		for ; len(tabs) > 0 && tabs[0].Workspace == w.ID; tabs = tabs[1:] {
			if w.Tabs = append(w.Tabs, new(tabs[0])); len(tabs[0].Root.Panes()) == 0 {
				return whole, errDamaged
			}
		}
		whole.Workspaces = append(whole.Workspaces, &w)
	}
	return whole, errors.Join(workspacesErr, tabsErr, err)
}

// maxReceipts is more changes than are ever stored and not yet answered. Each takes the place of the oldest.
const maxReceipts = 4096

// A Receipt is the answer to the request that made a change, under that request's key.
type Receipt struct {
	Key     string
	Outcome []byte
}

// Receipts gives the outcomes of the latest changes by key.
func (s *Store) Receipts() (map[string][]byte, error) {
	rows, err := query(s, func(r *Receipt) []any { return []any{&r.Key, &r.Outcome} }, `SELECT key, outcome FROM receipts`)
	outcomes := make(map[string][]byte, len(rows))
	for _, row := range rows {
		outcomes[row.Key] = row.Outcome
	}
	return outcomes, err
}

func (s *Store) keep(receipts []Receipt) (steps []step) {
	for _, r := range receipts {
		steps = append(steps, do(`REPLACE INTO receipts (place, key, outcome) VALUES (?, ?, ?)`, s.receipts.Add(1)%maxReceipts, r.Key, r.Outcome))
	}
	return steps
}

// Apply stores all of a change or nothing, with the receipts of the requests that it answers.
func (s *Store) Apply(change layout.Change, receipts ...Receipt) error {
	steps := s.keep(receipts)
	for _, w := range change.Workspaces {
		steps = append(steps, do(`INSERT INTO workspaces (id, name, active_tab, last_active) VALUES (?1, ?2, ?3, ?4)
			ON CONFLICT (id) DO UPDATE SET name = ?2, active_tab = ?3, last_active = ?4`, w.ID, w.Name, w.ActiveTab, w.LastActive))
	}
	for _, t := range change.Tabs {
		steps = append(steps, do(`INSERT INTO tabs (id, workspace, name, root, focus, zoomed, position)
			VALUES (?1, ?2, ?3, ?4, ?5, ?6, coalesce((SELECT max(position) FROM tabs WHERE workspace = ?2), 0) + 1)
			ON CONFLICT (id) DO UPDATE SET workspace = ?2, name = ?3, root = ?4, focus = ?5, zoomed = ?6,
			position = iif(workspace = ?2, position, excluded.position)`, t.ID, t.Workspace, t.Name, inJSON(&t.Root), t.Focus, t.Zoomed))
		if change.Filed == nil { // A change that files a pane moves and renames no other.
			steps = append(steps, do(`UPDATE panes SET tab = ?1, name = coalesce((SELECT value FROM json_each(?3) WHERE key = CAST(panes.id AS TEXT)), '')
				WHERE id IN (SELECT value FROM json_each(?2))`, t.ID, inJSON(new(t.Root.Panes())), inJSON(&t.Names)))
		}
	}
	if p := change.Filed; p != nil {
		steps = append(steps, do(`INSERT INTO panes (id, tab, cwd, shell, cols, rows, created_by, name, resume, conversation) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			p.ID, p.Tab, p.Cwd, p.Shell, p.Cols, p.Rows, p.CreatedBy, p.Name, inJSON(&p.Resume), inJSON(&p.Conversation)))
	}
	for _, id := range change.ClosedPanes {
		steps = append(steps, do(`DELETE FROM panes WHERE id = ?`, id))
	}
	for _, id := range change.ClosedTabs {
		steps = append(steps, do(`DELETE FROM tabs WHERE id = ?`, id))
	}
	for _, w := range change.Workspaces {
		if slices.Contains(change.Reordered, w.ID) {
			steps = append(steps, orderTabs(w))
		}
	}
	if change.Removed != "" {
		steps = append(steps, do(`DELETE FROM workspaces WHERE id = ?`, change.Removed))
	}
	s.changing.RLock()
	defer s.changing.RUnlock()
	return s.change(steps...)
}

func orderTabs(w *layout.Workspace) step {
	ids := make([]string, len(w.Tabs))
	for i, tab := range w.Tabs {
		ids[i] = tab.ID
	}
	return do(`UPDATE tabs SET position = place.key FROM json_each(?) place WHERE tabs.id = place.value`, inJSON(&ids))
}

// UpdatePanes stores the fields that change in a pane's life, for those of the panes that a tab holds.
func (s *Store) UpdatePanes(panes ...layout.Pane) error {
	steps := make([]step, len(panes))
	for i, p := range panes {
		steps[i] = do(`UPDATE panes SET cwd = ?, shell = ?, cols = ?, rows = ?, resume = ?, conversation = ? WHERE id = ?`,
			p.Cwd, p.Shell, p.Cols, p.Rows, inJSON(&p.Resume), inJSON(&p.Conversation), p.ID)
	}
	return s.change(steps...)
}

// NextPane issues an id that was never issued before.
func (s *Store) NextPane() (id uint64, err error) {
	// In a transaction of its own, because reading the row would hide a failure to commit it.
	if err = s.change(do(`UPDATE counter SET last_pane = last_pane + 1 RETURNING last_pane`).giving(&id)); err == nil {
		s.issued(id)
	}
	return id, err
}

// LastPane is the highest id issued.
func (s *Store) LastPane() uint64 { return s.lastPane.Load() }

// SkipPanes makes sure that no id up to this one is issued.
func (s *Store) SkipPanes(id uint64) error {
	s.issued(id)
	return s.change(do(`UPDATE counter SET last_pane = ?1 WHERE last_pane < ?1`, id))
}

func (s *Store) issued(id uint64) {
	for last := s.lastPane.Load(); last < id && !s.lastPane.CompareAndSwap(last, id); {
		last = s.lastPane.Load()
	}
}
