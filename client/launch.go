package client

import (
	"cmp"
	"context"
	"strings"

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

// supports refuses a launch with fields that the server is too old for, and would pass over.
func (c *Client) supports(ctx context.Context, l Launch) error {
	if l.Record {
		if err := c.supportsScreens(ctx, "record panes"); err != nil {
			return err
		}
	}
	if l.Tmux {
		// Labels came with it, and an older server says that it does not know them.
		if _, err := Ask(ctx, c, messages.GetLabels{Prefix: "none"}); err != nil {
			return err
		}
	}
	if l.Name == "" && l.Restart == "" {
		return nil
	}
	_, err := Ask(ctx, c, messages.FindPanes{Name: l.Name})
	if messages.CauseOf(err) == messages.CauseVersion {
		return messages.CauseVersion.Failf("the server is too old to name or restart panes; `tty7 server restart` moves its panes to the build on disk")
	}
	return err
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
	launch = messages.Launch{Argv: l.Argv, Shell: l.Shell, Cols: l.Cols, Rows: l.Rows, Env: c.Env(), SetEnv: l.Env, Name: l.Name, Restart: l.Restart, Record: l.Record}
	if l.Tmux {
		launch.Tmux = &messages.Tmux{}
	}
	if dir := cmp.Or(l.Dir, defaultDir); dir != "" {
		launch.Dir, err = c.Path(dir)
	}
	if err == nil && strings.Contains(l.Shell, "/") {
		launch.Shell, err = c.Path(l.Shell)
	}
	return launch, err
}
