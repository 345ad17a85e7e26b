package pane

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"tty7/actors/supervise"
	"tty7/internal/environment"
	"tty7/internal/paths"
	"tty7/internal/prompt"
	"tty7/internal/shell"
	"tty7/internal/store"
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

// Directory makes a path absolute from the home directory, and checks it.
func Directory(path string) (string, error) {
	if !filepath.IsAbs(path) {
		home, _ := os.UserHomeDir()
		if path == "~" {
			path = ""
		}
		path = filepath.Join(cmp.Or(home, "/"), strings.TrimPrefix(path, "~/"))
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", fmt.Errorf("cannot start in %q: %w", path, errors.Unwrap(err))
	}
	if !info.IsDir() {
		return "", fmt.Errorf("cannot start in %q: not a directory", path)
	}
	return filepath.Clean(path), nil
}

// programDir is where the CLI is, or empty if it cannot be found.
var programDir = sync.OnceValue(func() string {
	program, err := paths.Program("tty7")
	if err != nil {
		return ""
	}
	return filepath.Dir(program)
})

// environment also chooses the pane's shell.
func (ps *Panes) environment(spec Spec, row *store.Pane) (environment.Environment, error) {
	caller := spec.Env
	if len(caller) == 0 {
		caller = environment.Login()
	}
	env := environment.Inherit(caller)
	row.Shell = cmp.Or(spec.Shell, ps.Config.Shell, env.Get("SHELL"), environment.AccountShell())
	if dir := programDir(); dir != "" {
		env.Reach(dir)
	}
	if !strings.Contains(row.Shell, "/") {
		row.Shell = env.Which(row.Shell)
	}
	own := []string{
		"TTY7=1", "TTY7_PANE=" + strconv.FormatUint(row.ID, 10), paths.Variable + "=" + string(ps.Dir), "PWD=" + row.Cwd,
		"TERM=xterm-256color", "COLORTERM=truecolor", "TERM_PROGRAM=tty7", "SHELL=" + row.Shell,
	}
	if spec.Workspace != "" {
		own = append(own, "TTY7_WS="+spec.Workspace)
	}
	for _, entry := range append(own, spec.SetEnv...) {
		name, value, isPair := strings.Cut(entry, "=")
		if !isPair || name == "" {
			return nil, messages.CauseUsage.Failf("--env takes NAME=VALUE")
		}
		env.Set(name, value)
	}
	return env, nil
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

// A runClaim makes two connections that bring the same key get the same pane.
type runClaim struct {
	once sync.Once
	id   uint64
	err  error
}

// OpenRun starts a run's pane, unless its key has one already.
func (ps *Panes) OpenRun(key string, kept bool, spec Spec) (*Pane, error) {
	if err := checkKey(key); err != nil {
		return nil, err
	}
	found, _ := ps.runs.LoadOrStore(key, &runClaim{})
	claim := found.(*runClaim)
	claim.once.Do(func() {
		spec.run = &run{Key: key, Kept: kept, Followed: true}
		if claim.id, claim.err = ps.Open(spec); claim.err != nil {
			ps.runs.Delete(key)
		}
	})
	if pane, open := ps.Find(claim.id); open || claim.err != nil {
		return pane, claim.err
	}
	return nil, messages.NoPane(claim.id)
}
