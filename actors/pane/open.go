package pane

import (
	"crypto/rand"
	"errors"
	"path/filepath"

	"tty7/actors/supervise"
	"tty7/internal/layout/store"
	"tty7/internal/pane/prompt"
	"tty7/internal/pane/shell"
	"tty7/messages"
	"tty7/ptyio/keeper"
)

const (
	maxPanes = 16384
	// maxLineage bounds the chain of makers that a pane remembers.
	maxLineage = 64
	tokenSize  = 12
)

// ErrRunning is the error for starting a pane that is not stopped.
var ErrRunning = errors.New("the pane is already running")

// A Spec says what pane to open.
type Spec struct {
	messages.Launch
	// ID is set to start a stopped pane again.
	ID uint64
	// Workspace is the one that will hold the pane, or that a run was called from.
	Workspace string
	// CreatedBy is the pane whose process asks.
	CreatedBy uint64
	// File puts the pane's row, which has no tab yet, in the layout. If it fails the pane is closed.
	File func(store.Pane) error

	run *run
}

// Open starts a pane and returns its id.
func (ps *Panes) Open(spec Spec) (uint64, error) {
	row, err := ps.open(spec)
	if err != nil || spec.File == nil {
		return row.ID, err
	}
	defer ps.filing.Delete(row.ID)
	if err := spec.File(row); err != nil {
		ps.close(row.ID)
		return 0, err
	}
	return row.ID, nil
}

func (ps *Panes) open(spec Spec) (row store.Pane, err error) {
	row = store.Pane{ID: spec.ID, Workspace: spec.Workspace, CreatedBy: spec.CreatedBy}
	if row.Cols, row.Rows, err = sizeOr(spec.Cols, spec.Rows, ps.Config.Cols, ps.Config.Rows); err != nil {
		return row, err
	}
	if row.Cwd, err = Directory(spec.Dir); err != nil {
		return row, err
	}
	if row.ID == 0 {
		if row.ID, err = ps.Store.NextPane(); err != nil {
			return row, err
		}
	}
	env, err := ps.environment(spec, &row)
	if err != nil {
		return row, err
	}
	process := keeper.Spec{Pane: row.ID, Argv: spec.Argv, Env: env, Dir: row.Cwd, Cols: row.Cols, Rows: row.Rows}
	first := record{
		Workspace: spec.Workspace, Lineage: ps.lineage(spec.CreatedBy), Shell: row.Shell, Cols: row.Cols, Rows: row.Rows,
		Cwd: row.Cwd, Run: spec.run, Prompt: prompt.New("", prompt.Running),
	}
	if len(spec.Argv) == 0 {
		token := rand.Text()[:tokenSize]
		launch := shell.Command(row.Shell, ps.Dir.Scripts(), token, env)
		if launch.Dialect == "" {
			token = ""
		}
		process.Argv, process.Env = launch.Argv, launch.Env
		first.ShellArgv, first.Prompt = launch.Argv, prompt.New(token, prompt.Starting)
	}
	first.Program = clip(filepath.Base(process.Argv[0]), maxPath)
	noneClosing := ps.beginClosing(row.ID)
	_, err = supervise.Ask[messages.Done](ps.ref, starting{row.ID})
	if noneClosing(); err != nil {
		return row, err
	}
	if spec.File != nil {
		ps.filing.Store(row.ID, nil)
	}
	if err := ps.start(process, first); err != nil {
		ps.close(row.ID)
		return row, spawnFailure(err, len(spec.Argv) > 0)
	}
	// No change in the layout tells of these.
	if spec.ID != 0 || spec.run != nil {
		ps.announce(spec.Workspace, messages.PaneFacts{ID: row.ID, Cwd: row.Cwd, Title: first.Program, Live: true})
	}
	return row, nil
}

// start fills the slot before there is a process, so that a server that dies here loses track of none.
func (ps *Panes) start(spec keeper.Spec, first record) error {
	slot, err := ps.Memory.NewSlot(ps.Config.HistoryPerPane)
	if err != nil {
		return err
	}
	slot.Log.Cut(0, blankScreen(spec.Cols, spec.Rows, 0).AppendSnapshot(nil))
	var process keeper.Process
	if err = slot.SaveRecord(encode(&first)); err == nil {
		slot.Claim(spec.Pane)
		process, err = ps.Keeper.Spawn(spec)
	}
	if err != nil {
		slot.Release()
		return err
	}
	return ps.adopt(slot, first, process)
}

func spawnFailure(err error, isCommand bool) error {
	switch {
	case isCommand && errors.Is(err, keeper.ErrNotFound):
		return messages.CauseNotFound.Failf("%v", err)
	case isCommand && errors.Is(err, keeper.ErrNotExecutable):
		return messages.CauseNotExecutable.Failf("%v", err)
	}
	return err
}

func (ps *Panes) lineage(maker uint64) []uint64 {
	if maker == 0 {
		return nil
	}
	lineage := []uint64{maker}
	if pane, found := ps.Find(maker); found {
		lineage = append(lineage, pane.Lineage...)
	}
	return lineage[:min(len(lineage), maxLineage)]
}
