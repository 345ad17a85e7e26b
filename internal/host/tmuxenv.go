package host

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

// This file is the environment by which a program finds tty7 when it looks for tmux.
//
// The path in TMUX names a group of workspaces. No socket is ever there, so a real tmux that is run
// by its full path reaches no server, rather than some other pane of the same number.

// DefaultTmuxGroup is the group of every workspace that was not made through another.
const DefaultTmuxGroup = "default"

func groups(dir Dir) string { return filepath.Join(dir.Private(), "tmux") + "/" }

// TmuxSocket is the path that stands for a group.
func TmuxSocket(dir Dir, group string) string { return groups(dir) + url.PathEscape(group) }

// TmuxGroup is the one that a path stands for, if it is one of this server's.
func TmuxGroup(dir Dir, socket string) (group string, ours bool) {
	escaped, ours := strings.CutPrefix(socket, groups(dir))
	group, err := url.PathUnescape(escaped)
	return group, ours && err == nil
}

// TmuxVariables are the K=V entries that make `tmux` mean tty7, given the PATH so far. They make the link
// that they name. Pane is 0 for a process that is in none.
func TmuxVariables(dir Dir, path, group string, server, session int, pane uint64) ([]string, error) {
	bin := filepath.Join(dir.Private(), "bin")
	if err := link(filepath.Join(bin, "tmux")); err != nil {
		return nil, fmt.Errorf("cannot make the link named tmux: %w", err)
	}
	variables := []string{
		fmt.Sprintf("TMUX=%s,%d,%d", TmuxSocket(dir, group), server, session),
		"PATH=" + bin + ":" + strings.TrimPrefix(path, bin+":"),
	}
	if pane != 0 {
		variables = append(variables, fmt.Sprintf("TMUX_PANE=%%%d", pane))
	}
	return variables, nil
}

func link(name string) error {
	program, err := Program("tty7")
	if now, _ := os.Readlink(name); err != nil || now == program {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return renameio.Symlink(program, name)
}
