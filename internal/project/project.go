// Package project reads tty7.toml, which lists the panes that `tty7 up` starts.
//
// A file with a mistake is refused whole, with the line, so that nothing is started from half of one.
package project

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"tty7/messages"
)

// maxPanes is far above any stack, and keeps the checks of a file instant.
const maxPanes = 256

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

// Ready has at most one field set. A pane with none is ready once it has started. Port may be messages.AnyPort.
type Ready struct {
	Port        int
	Text, Regex string
	Exit        *int
}

// Parse checks a file. known holds the K=V entries of the variables that it may use.
func Parse(file File, known []string) (Project, error) {
	// TOML keeps the carriage returns of a string of several lines, and a shell would take them for text.
	text := bytes.ReplaceAll(bytes.TrimPrefix(file.Text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	project, err := parse(text, file.Path, known)
	if err != nil {
		return Project{}, fmt.Errorf("%s, %w", file.Path, err)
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

// State is what bears on whether a pane must be started. One that is about to be restarted is Live.
type State struct {
	Live, Command bool
	Revision      string
	ExitCode      *int
}

// IsCurrent reports whether an existing pane is as the file wants it, so that it need not be started.
func (p Project) IsCurrent(pane Pane, found State) bool {
	// `ws start` gives each pane a shell, which is right for one that is meant to have one.
	restored := len(pane.Argv)+len(pane.Env) == 0 && !found.Command && found.Revision == ""
	finished := pane.Ready.Exit != nil && found.ExitCode != nil && *found.ExitCode == *pane.Ready.Exit
	return (found.Revision == p.Revision(pane) || restored) && (found.Live || finished)
}
