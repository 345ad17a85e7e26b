// Package tmuxenv is the environment by which a program finds tty7 when it looks for tmux.
//
// The path in TMUX names a group of workspaces. No socket is ever there, so a real tmux that is run
// by its full path reaches no server, rather than some other pane of the same number.
package tmuxenv

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"tty7/internal/host/paths"
)

// Default is the group of every workspace that was not made through another.
const Default = "default"

func groups(dir paths.Dir) string { return filepath.Join(dir.Private(), "tmux") + "/" }

// Socket is the path that stands for a group.
func Socket(dir paths.Dir, group string) string { return groups(dir) + url.PathEscape(group) }

// Group is the one that a path stands for, if it is one of this server's.
func Group(dir paths.Dir, socket string) (group string, ours bool) {
	escaped, ours := strings.CutPrefix(socket, groups(dir))
	group, err := url.PathUnescape(escaped)
	return group, ours && err == nil
}

// Variables are the K=V entries that make `tmux` mean tty7, given the PATH so far. They make the link
// that they name. Pane is 0 for a process that is in none.
func Variables(dir paths.Dir, path, group string, server, session int, pane uint64) ([]string, error) {
	bin := filepath.Join(dir.Private(), "bin")
	if err := link(filepath.Join(bin, "tmux")); err != nil {
		return nil, fmt.Errorf("cannot make the link named tmux: %w", err)
	}
	variables := []string{
		fmt.Sprintf("TMUX=%s,%d,%d", Socket(dir, group), server, session),
		"PATH=" + bin + ":" + strings.TrimPrefix(path, bin+":"),
	}
	if pane != 0 {
		variables = append(variables, fmt.Sprintf("TMUX_PANE=%%%d", pane))
	}
	return variables, nil
}

func link(name string) error {
	program, err := paths.Program("tty7")
	if now, _ := os.Readlink(name); err != nil || now == program {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return renameio.Symlink(program, name)
}
