package pane

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tty7/actors/internal/terminal"
	"tty7/internal/pane/wait"
	"tty7/messages"
)

// ErrRunning is the error for starting a pane that is not stopped.
var ErrRunning = errors.New("the pane is already running")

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

// HungUp is the end of a run whose pane was closed under it. It and WaitOnClosed are here for other modules.
func HungUp(id uint64) messages.Exited { return terminal.HungUp(id) }

// WaitOnClosed is the answer for a pane that once was and has no process or output left.
func WaitOnClosed(request messages.Wait) messages.Waited { return wait.OnClosed(request) }
