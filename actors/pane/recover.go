package pane

import (
	"slices"

	"tty7/actors/supervise"
	"tty7/internal/layout/store"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

// A recovery compares what the memory, the keeper and the store each remember.
type recovery struct {
	*Panes
	processes map[uint64]keeper.Process
	rows      map[uint64]store.Pane
	// lastIssued is below a living pane's id only if the database has been replaced.
	lastIssued uint64
}

// Recover takes up the panes that an earlier server left, and from then on follows their ends.
// A pane that it was still opening, or already closing, is closed.
func (ps *Panes) Recover(slots []*ptyio.Slot) error {
	r := recovery{Panes: ps, processes: map[uint64]keeper.Process{}, rows: map[uint64]store.Pane{}}
	for _, process := range ps.Keeper.Processes() {
		r.processes[process.Pane] = process
	}
	rows, err := ps.Store.Panes("")
	if err != nil {
		return err
	}
	for _, row := range rows {
		r.rows[row.ID] = row
	}
	if r.lastIssued, err = ps.Store.LastPane(); err != nil {
		return err
	}
	var highest uint64
	for _, slot := range slots {
		highest = max(highest, slot.Pane())
		if err := r.takeUp(slot); err != nil {
			return err
		}
	}
	for id := range r.processes {
		done := ps.beginClosing(id)
		go func() {
			defer done()
			_ = ps.Keeper.Close(id)
		}()
	}
	ps.Keeper.OnExit(func(id uint64, exit keeper.Exit) { ps.ref.Tell(exited{id, exit}) })
	return ps.Store.SkipPanes(highest)
}

// takeUp adopts the slot's pane and takes its process off the list, or else releases the slot.
func (r *recovery) takeUp(slot *ptyio.Slot) error {
	id := slot.Pane()
	saved, err := loadRecord(slot)
	if err != nil {
		// Failing makes the keeper go back to the build that wrote it, which costs no pane.
		return messages.Failf("this build cannot read the record of pane %%%d: %v", id, err)
	}
	if id > r.lastIssued && !saved.LayoutLost {
		saved.LayoutLost = true
		if err := slot.SaveRecord(encode(&saved)); err != nil {
			return err
		}
	}
	process, held := r.processes[id]
	stored, filed := r.rows[id]
	neverStarted, unwanted := !held && saved.Pid == 0, !filed && saved.Run == nil && !saved.LayoutLost
	if neverStarted || unwanted {
		slot.Release()
		return nil
	}
	if delete(r.processes, id); !held {
		process = keeper.Process{Pane: id, Pid: saved.Pid, Exit: &keeper.Exit{}}
	}
	if saved.Run != nil {
		claim := &runClaim{id: id}
		claim.once.Do(func() {})
		r.runs.Store(saved.Run.Key, claim)
	}
	if row := saved.row(id); filed && isNews(row, stored) {
		_ = r.Store.UpdatePane(row) // The last server died before it could. A full disk must not stop this one.
	}
	return r.adopt(slot, saved, process)
}

func isNews(row, stored store.Pane) bool {
	return row.Cwd != stored.Cwd || row.Cols != stored.Cols || row.Rows != stored.Rows ||
		row.Resume != nil && !slices.Equal(row.Resume, stored.Resume)
}

func (ps *Panes) adopt(slot *ptyio.Slot, saved record, process keeper.Process) error {
	if saved.Pid != process.Pid {
		saved.Pid = process.Pid
		if err := slot.SaveRecord(encode(&saved)); err != nil {
			return err
		}
	}
	pane := &Pane{ID: process.Pane, Lineage: saved.Lineage, panes: ps, slot: slot, pid: process.Pid, master: process.Master}
	if pane.exit.Store(process.Exit); saved.Run != nil {
		pane.runKey = saved.Run.Key
	}
	_, err := supervise.Ask[messages.Done](ps.ref, adopt{pane})
	return err
}
