package store

import (
	"slices"

	"tty7/internal/agent"
	"tty7/internal/layout/split"
	"tty7/messages"
)

// A Pane is one that a tab holds, with what is needed to start it again.
type Pane struct {
	ID             uint64
	Tab, Workspace string
	Cwd, Shell     string
	Cols, Rows     int
	CreatedBy      uint64
	Name           string
	// Resume is the command that `ws start --resume` types. The first release stored no more than that.
	Resume       []string
	Conversation agent.Conversation
}

// LastConversation is the pane's, whichever release stored it.
func (p Pane) LastConversation() agent.Conversation {
	if p.Resume == nil || slices.Equal(p.Resume, p.Conversation.Argv) {
		return p.Conversation
	}
	slug, _ := agent.Recognise(p.Resume, nil)
	return agent.Conversation{Agent: slug, Argv: p.Resume}
}

const selectPanes = `SELECT p.id, p.tab, t.workspace, p.cwd, p.shell, p.cols, p.rows, p.created_by, p.resume, p.conversation, p.name
	FROM tabs t JOIN panes p ON p.tab = t.id `

func (p *Pane) columns() []any {
	return []any{&p.ID, &p.Tab, &p.Workspace, &p.Cwd, &p.Shell, &p.Cols, &p.Rows, &p.CreatedBy, inJSON(&p.Resume), inJSON(&p.Conversation), &p.Name}
}

// NextPane issues an id that was never issued before.
func (s *Store) NextPane() (id uint64, err error) {
	// In a transaction of its own, because reading the row would hide a failure to commit it.
	err = s.change(do(`UPDATE counter SET last_pane = last_pane + 1 RETURNING last_pane`).giving(&id))
	return id, err
}

// LastPane is the highest id issued.
func (s *Store) LastPane() (id uint64, err error) {
	err = s.readers.QueryRow(`SELECT last_pane FROM counter`).Scan(&id)
	return id, err
}

// SkipPanes makes sure that no id up to this one is issued.
func (s *Store) SkipPanes(id uint64) error {
	return s.change(do(`UPDATE counter SET last_pane = ?1 WHERE last_pane < ?1`, id))
}

// Pane finds one that a tab holds.
func (s *Store) Pane(id uint64) (Pane, error) {
	found, err := query(s, (*Pane).columns, selectPanes+`WHERE p.id = ?`, int64(id))
	return first(found, err, messages.NoPane(id))
}

// Panes lists those of one workspace, or with none those of all, by id.
func (s *Store) Panes(workspace string) ([]Pane, error) {
	if workspace == "" {
		return query(s, (*Pane).columns, selectPanes+`ORDER BY p.id`)
	}
	return query(s, (*Pane).columns, selectPanes+`WHERE t.workspace = ? ORDER BY p.id`, workspace)
}

// AddPane stores a pane with its tab's new tree.
func (s *Store) AddPane(pane Pane, root split.Node) error {
	return s.change(addPane(pane), setRoot(pane.Tab, root))
}

func addPane(p Pane) step {
	return do(`INSERT INTO panes (id, tab, cwd, shell, cols, rows, created_by, name) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		p.ID, p.Tab, p.Cwd, p.Shell, p.Cols, p.Rows, p.CreatedBy, p.Name)
}

// UpdatePane stores the fields that change in a pane's life, if a tab holds it.
func (s *Store) UpdatePane(p Pane) error {
	return s.change(do(`UPDATE panes SET cwd = ?, cols = ?, rows = ?, resume = ?, conversation = ? WHERE id = ?`,
		p.Cwd, p.Cols, p.Rows, inJSON(&p.Resume), inJSON(&p.Conversation), p.ID))
}

// RemovePane deletes a pane and stores its tab's new tree.
func (s *Store) RemovePane(id uint64, tab string, root split.Node) error {
	return s.change(do(`DELETE FROM panes WHERE id = ?`, id), setRoot(tab, root))
}

// removePanes deletes the panes that match, and takes the other steps, in one transaction. It
// returns exactly those panes, even if one was added an instant before.
func (s *Store) removePanes(match step, others ...step) (ids []uint64, err error) {
	held := do(`SELECT json_group_array(id) FROM panes WHERE `+match.sql, match.args...).giving(inJSON(&ids))
	if err := s.change(append([]step{held}, others...)...); err != nil {
		return nil, err
	}
	return ids, nil
}
