package pane

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"tty7/internal/host/environment"
	"tty7/internal/host/paths"
	"tty7/internal/layout/store"
	"tty7/messages"
)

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
