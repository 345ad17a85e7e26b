package pane

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tty7/internal/agent"
	"tty7/internal/git"
	"tty7/internal/host"
	"tty7/internal/layout"
	"tty7/messages"
)

// programDir is where the CLI is, or empty if it cannot be found.
var programDir = sync.OnceValue(func() string {
	program, err := host.Program("tty7")
	if err != nil {
		return ""
	}
	return filepath.Dir(program)
})

// environment also chooses the pane's shell.
func (s *Services) environment(spec Open, row *layout.Pane) (host.Env, error) {
	caller := spec.Launch.Env
	if len(caller) == 0 {
		caller = host.LoginEnv()
	}
	if _, isAgent := agent.Recognise(spec.Launch.Argv, s.Config.AgentCommands); isAgent {
		caller = host.ForAgent(caller)
	}
	env := host.InheritEnv(caller)
	env.FillPath()
	row.Shell = cmp.Or(spec.Launch.Shell, s.Config.Shell, env.Get("SHELL"), host.AccountShell())
	if socket := env.Get(host.SSHAgentVariable); socket != "" {
		env.Set(host.SSHAgentVariable, host.LinkSSHAgent(s.Dir, socket))
	}
	if dir := programDir(); dir != "" {
		env.Reach(dir)
	}
	if !strings.Contains(row.Shell, "/") {
		row.Shell = env.Which(row.Shell)
	}
	own := []string{
		"TTY7=1", "TTY7_PANE=" + strconv.FormatUint(row.ID, 10), host.DirVariable + "=" + string(s.Dir), "PWD=" + row.Cwd,
		"TERM=xterm-256color", "COLORTERM=truecolor", "TERM_PROGRAM=tty7", "SHELL=" + row.Shell,
		messages.OriginVariable + "=" + s.Dir.Origin(row.ID),
	}
	if env.Get("TTY7_WORKTREE_PATH") != "" { // These are the caller's worktree's.
		env = slices.DeleteFunc(env, func(entry string) bool {
			name, _, _ := strings.Cut(entry, "=")
			return slices.Contains(git.VariableNames, name)
		})
	}
	own = append(own, git.Variables(row.Cwd)...)
	if spec.Workspace != "" {
		own = append(own, "TTY7_WS="+spec.Workspace)
	}
	for _, entry := range append(own, spec.Launch.SetEnv...) {
		name, value, isPair := strings.Cut(entry, "=")
		if !isPair || name == "" {
			return nil, messages.CauseUsage.Failf("--env takes NAME=VALUE")
		}
		env.Set(name, value)
	}
	env.CopyForGemini()
	if spec.Launch.Tmux == nil && !s.Config.Tmux {
		return env, nil
	}
	tmux := cmp.Or(spec.Launch.Tmux, &messages.Tmux{})
	variables, err := host.TmuxVariables(s.Dir, env.Get("PATH"), cmp.Or(tmux.Group, host.DefaultTmuxGroup), os.Getpid(), tmux.Session, row.ID)
	for _, entry := range variables {
		name, value, _ := strings.Cut(entry, "=")
		env.Set(name, value)
	}
	return env, err
}
