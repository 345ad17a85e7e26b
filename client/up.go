package client

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"tty7/internal/project"
	"tty7/internal/wire"
	"tty7/messages"
)

// UpOptions are the arguments of up.
type UpOptions struct {
	// File is by default the tty7.toml in the caller's directory or above.
	File string
	// Timeout of nil means none.
	Timeout *time.Duration
	// Progress, if set, is called with each pane as it becomes ready.
	Progress func(UpPane)
}

type (
	// UpResult lists the file's panes in its order. After a failure it has those that were reached.
	UpResult = messages.Upped
	// UpPane is one of a file's panes.
	UpPane = messages.UpPane
	// A NotReadyError is a pane that ended, or was still not ready in time, with the last that it printed.
	NotReadyError = messages.NotReady
	// DownResult lists the panes that were closed.
	DownResult = messages.Downed
)

// projectFile names a file to the server. One on another machine cannot read it, and is sent the text.
func (c *Client) projectFile(path string) (named messages.ProjectFile, err error) {
	if path == "" {
		named.Dir, err = os.Getwd()
	} else {
		named.File, err = filepath.Abs(path)
	}
	if err != nil || c.Machine == "" {
		return named, err
	}
	file, err := project.Find(named.File, named.Dir, nil)
	home, _ := os.UserHomeDir()
	return messages.ProjectFile{File: file.Path, Text: file.Text, Home: filepath.Clean("/" + home)}, err
}

// Up starts the panes of a project's file that are missing, dead or changed, each once those that it
// comes after are ready, and returns when all are. A failure leaves running whatever is.
func (c *Client) Up(ctx context.Context, options UpOptions) (result UpResult, err error) {
	file, err := c.projectFile(options.File)
	if err != nil {
		return result, err
	}
	told := map[string]bool{} // After a crash the server tells of them again.
	result, err = wire.Stream(wire.Within(ctx, options.Timeout), c, messages.Up{ProjectFile: file, Env: wire.Env(c)}, func(message messages.Message) error {
		if pane, _ := message.(UpPane); options.Progress != nil && !told[pane.Name] {
			told[pane.Name] = true
			options.Progress(pane)
		}
		return nil
	})
	if result.NotReady != nil {
		return result, result.NotReady
	}
	return result, err
}

// Down closes the panes of a project's file, each before those that it comes after. path is as File in UpOptions.
func (c *Client) Down(ctx context.Context, path string) (DownResult, error) {
	file, err := c.projectFile(path)
	if err != nil {
		return DownResult{}, err
	}
	return wire.Ask(ctx, c, messages.Down{ProjectFile: file})
}
