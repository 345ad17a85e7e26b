package client

import (
	"cmp"
	"strings"

	"tty7/internal/wire"
	"tty7/messages"
)

// Launch says how to start a pane. Zero values take the verb's or the server's defaults.
type Launch struct {
	// Dir may be relative to the caller's directory or, on another machine, to the account's home.
	Dir string
	// Argv runs in place of a shell.
	Argv       []string
	Shell      string
	Cols, Rows int
	// Env holds K=V entries, which are set over the caller's environment.
	Env []string
	// Name starts with a letter, and is unique in the pane's workspace.
	Name string
	// Restart says after which exits the command is started again.
	Restart messages.RestartPolicy
	// Record keeps the pane's output on disk.
	Record bool
	// Tmux makes `tmux` mean tty7 in the pane.
	Tmux bool
}

// launch describes the pane to the server. An empty directory leaves that to the server.
func (c *Client) launch(l Launch, defaultDir string) (launch messages.Launch, err error) {
	if l.Shell != "" && len(l.Argv) > 0 {
		return launch, usagef("a command runs in place of a shell; give --shell or a command, not both")
	}
	for _, entry := range l.Env {
		if strings.IndexByte(entry, '=') < 1 {
			return launch, usagef("write each variable as NAME=VALUE")
		}
	}
	launch = messages.Launch{Argv: l.Argv, Shell: l.Shell, Cols: l.Cols, Rows: l.Rows, Env: wire.Env(c), SetEnv: l.Env, Name: l.Name, Restart: l.Restart, Record: l.Record}
	if l.Tmux {
		launch.Tmux = &messages.Tmux{}
	}
	if dir := cmp.Or(l.Dir, defaultDir); dir != "" {
		launch.Dir, err = wire.Path(c, dir)
	}
	if err == nil && strings.Contains(l.Shell, "/") {
		launch.Shell, err = wire.Path(c, l.Shell)
	}
	return launch, err
}
