package pane

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tty7/internal/config"
	"tty7/internal/host"
	"tty7/internal/layout"
	"tty7/internal/session"
	"tty7/internal/shell"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

const (
	tokenSize = 12
	// maxProgram bounds the program's name in the record.
	maxProgram = 1024
)

// A prepared pane is ready to be started.
type prepared struct {
	process keeper.Spec
	first   session.Record
	// kept is what a respawn will need of its launch.
	kept []byte
}

func (s *Services) prepare(request Open, lineage []uint64) (started prepared, err error) {
	if err := session.CheckRestart(request.Launch); err != nil {
		return started, err
	}
	if request.Run != nil && session.Restarts(request.Launch.Restart) {
		return started, messages.CauseUsage.Failf("a run ends with its command, so it cannot be restarted; use `tty7 tab new` or `tty7 split`")
	}
	row := layout.Pane{ID: request.ID}
	if row.Cols, row.Rows, err = config.PaneSize(request.Launch.Cols, request.Launch.Rows, s.Config.Cols, s.Config.Rows); err != nil {
		return started, err
	}
	if row.Cwd, err = Directory(request.Launch.Dir); err != nil {
		return started, err
	}
	if row.ID == 0 {
		if row.ID, err = s.Store.NextPane(); err != nil {
			return started, err
		}
	}
	env, err := s.environment(request, &row)
	if err != nil {
		return started, err
	}
	process := keeper.Spec{Pane: row.ID, Argv: request.Launch.Argv, Env: env, Dir: row.Cwd, Cols: row.Cols, Rows: row.Rows, Deadline: request.Deadline}
	first := session.Record{
		Workspace: request.Workspace, Lineage: lineage, Shell: row.Shell, Cols: row.Cols, Rows: row.Rows,
		Cwd: row.Cwd, Run: request.Run, Prompt: session.NewShells("", session.Running),
	}
	isCommand := len(process.Argv) > 0
	first.Life = session.Life{Started: time.Now().UnixNano(), Command: isCommand, Name: request.Launch.Name}
	if !isCommand {
		// Whatever has happened to the scripts, a shell starts with this build's.
		if err := shell.Install(s.Dir.Scripts()); err != nil {
			return started, err
		}
		token := rand.Text()[:tokenSize]
		launch := shell.Command(row.Shell, s.Dir.Scripts(), token, env)
		if launch.Dialect == "" {
			token = ""
		}
		process.Argv, process.Env = launch.Argv, launch.Env
		first.ShellArgv, first.Prompt = launch.Argv, session.NewShells(token, session.Starting)
	}
	name := filepath.Base(process.Argv[0])
	first.Program = strings.ToValidUTF8(name[:min(len(name), maxProgram)], "")
	if process, err = withLimits(process, request.Launch.Env); err != nil {
		return started, spawnFailure(err, request.Launch.Argv)
	}
	kept, err := keep(request.Launch, row.Cwd)
	return prepared{process, first, kept}, err
}

// start fills the slot before there is a process, so that a server that dies here loses track of none.
func (s *Services) start(next prepared) (*ptyio.Slot, error) {
	spec, first := next.process, next.first
	slot, err := s.newSlot(spec.Pane, &first)
	if err != nil {
		return nil, err
	}
	first.Life.Launch = slot.SaveLaunch(next.kept, ptyio.Span{})
	if err = slot.SaveRecord(session.Encode(&first)); err == nil {
		slot.Claim(spec.Pane)
		_, err = s.Keeper.Spawn(spec)
	}
	if err != nil {
		slot.Release()
	}
	return slot, err
}

// spawnFailure gives a cause only for a command. argv is empty for a shell.
func spawnFailure(err error, argv []string) error {
	switch isCommand := len(argv) > 0; {
	case len(argv) == 1 && strings.ContainsAny(argv[0], " |;") && errors.Is(err, keeper.ErrNotFound):
		return messages.CauseNotFound.Failf("%v; no shell reads it, so give each word apart, or put sh -c before it", err)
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

// withLimits has a process start with the limits that its caller's environment carries.
func withLimits(process keeper.Spec, callerEnv []string) (keeper.Spec, error) {
	wanted, differ := host.DifferingLimits(callerEnv)
	if !differ {
		return process, nil
	}
	program, err := process.Program()
	if err != nil {
		return process, err
	}
	helper, err := host.Program("tty7-server")
	process.Argv = append([]string{helper, host.LimitsRole, wanted, program}, process.Argv...)
	return process, err
}
