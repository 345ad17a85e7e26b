// Package project reads tty7.toml, which lists the panes that `tty7 up` starts.
//
// A file with a mistake is refused whole, with the line, so that nothing is started from half of one.
package project

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"tty7/messages"
)

// FileName is what Find looks for.
const FileName = "tty7.toml"

const (
	// maxPanes is far above any stack, and keeps the checks of a file instant.
	maxPanes = 256
	maxSize  = 1 << 20
)

// A Project is a file that has been checked.
type Project struct {
	// Path is absolute, and Name is the workspace's.
	Path, Name string
	Panes      []Pane
}

// A Pane is one [[pane]].
type Pane struct {
	Name, Tab string
	// Argv is empty for a shell.
	Argv []string
	// Dir is absolute, or starts with ~.
	Dir string
	// Env holds K=V entries, sorted.
	Env     []string
	Ready   Ready
	After   []string
	Restart messages.RestartPolicy
}

// Ready has at most one field set. A pane with none is ready once it has started.
type Ready struct {
	Port        int
	Text, Regex string
	Exit        *int
}

// Find looks for the file in dir and above. It refuses another user's, as in /tmp, which nobody asked for.
func Find(dir string) (string, error) {
	for at := dir; ; at = filepath.Dir(at) {
		path := filepath.Join(at, FileName)
		if info, err := os.Stat(path); err == nil {
			if owner := int(info.Sys().(*syscall.Stat_t).Uid); owner != os.Getuid() && owner != 0 && at != dir {
				return "", fmt.Errorf("%s belongs to another user; name it if you mean to run it", path)
			}
			return path, nil
		}
		if at == filepath.Dir(at) {
			return "", fmt.Errorf("no %s in %s or above; `tty7 help up` shows one", FileName, dir)
		}
	}
}

// Load reads the file at an absolute path, or the one in the directory at that path.
func Load(path string) (Project, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, FileName)
	}
	file, err := os.Open(path)
	if err != nil {
		return Project{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if len(text) > maxSize {
		err = errors.New("the file is over the limit of 1 MiB")
	}
	// One project must be one, by whichever link it is reached.
	dir, linkErr := filepath.EvalSymlinks(filepath.Dir(path))
	if err = cmp.Or(err, linkErr); err != nil {
		return Project{}, fmt.Errorf("%s: %w", path, err)
	}
	// TOML keeps the carriage returns of a string of several lines, and a shell would take them for text.
	text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	project, err := parse(text, filepath.Join(dir, filepath.Base(path)))
	if err != nil {
		return Project{}, fmt.Errorf("%s, %w", path, err)
	}
	return project, nil
}

// Revision labels a pane that was started from this file, and changes when it would be started otherwise.
func (p Project) Revision(pane Pane) string {
	sum := fnv.New128a()
	fmt.Fprintf(sum, "%q %q %q %q", pane.Argv, pane.Dir, pane.Env, pane.Restart)
	return fmt.Sprintf("%s\x00%s\x00%s\x00%x", p.Path, p.Name, pane.Name, sum.Sum(nil))
}

// An Origin is what a revision says of where a pane came from.
type Origin struct{ Path, Workspace, Pane string }

// OriginOf is zero for a pane that no file started.
func OriginOf(revision string) Origin {
	if parts := strings.Split(revision, "\x00"); len(parts) == 4 {
		return Origin{parts[0], parts[1], parts[2]}
	}
	return Origin{}
}

// Stages groups the panes so that each comes after all that it is to start after.
func (p Project) Stages() (stages [][]Pane) {
	for done := map[string]bool{}; ; {
		var stage []Pane
		for _, pane := range p.Panes {
			if !done[pane.Name] && pane.MayStart(done) {
				stage = append(stage, pane)
			}
		}
		if stage == nil {
			return stages
		}
		for _, pane := range stage {
			done[pane.Name] = true
		}
		stages = append(stages, stage)
	}
}

// MayStart reports that all that the pane is to start after are ready.
func (p Pane) MayStart(ready map[string]bool) bool {
	return !slices.ContainsFunc(p.After, func(name string) bool { return !ready[name] })
}

// IsCurrent reports whether an existing pane is as the file wants it, so that it need not be started.
func (p Project) IsCurrent(pane Pane, found messages.Pane) bool {
	// `ws start` gives each pane a shell, which is right for one that is meant to have one.
	restored := len(pane.Argv)+len(pane.Env) == 0 && found.Argv == nil && found.Revision == ""
	finished := pane.Ready.Exit != nil && found.ExitCode != nil && *found.ExitCode == *pane.Ready.Exit
	return (found.Revision == p.Revision(pane) || restored) && (found.Live || finished)
}
