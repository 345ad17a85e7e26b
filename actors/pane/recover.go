package pane

import (
	"tty7/actors/supervise"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

// Recover takes up the panes that an earlier server left, and from then on follows their ends.
// A slot with no process, or a process with no slot, is one that was being opened or closed.
func (ps *Panes) Recover(slots []*ptyio.Slot) error {
	processes := map[uint64]keeper.Process{}
	for _, process := range ps.Keeper.Processes() {
		processes[process.Pane] = process
	}
	var highest uint64
	for _, slot := range slots {
		id := slot.Pane()
		highest = max(highest, id)
		saved, err := loadRecord(slot)
		process, held := processes[id]
		if err != nil || !held && saved.Pid == 0 {
			slot.Release()
			continue
		}
		if delete(processes, id); !held {
			process = keeper.Process{Pane: id, Pid: saved.Pid, Exit: &keeper.Exit{}}
		}
		if err := ps.adopt(slot, saved, process); err != nil {
			return err
		}
		if saved.Run != nil {
			claim := &runClaim{id: id}
			claim.once.Do(func() {})
			ps.runs.Store(saved.Run.Key, claim)
		}
	}
	for id := range processes {
		go func() { _ = ps.Keeper.Close(id) }()
	}
	ps.Keeper.OnExit(func(id uint64, exit keeper.Exit) { ps.ref.Tell(exited{id, exit}) })
	// The database may be a new one, if the last was damaged.
	return ps.Store.SkipPanes(highest)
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
