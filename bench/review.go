package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/creack/pty"
)

const (
	largeDiffLines, largeDiffFiles = 10_000, 300
	smallDiffLines, smallDiffFiles = 100, 3
	// firstChange is in the first line of each diff.
	firstChange = "firstChange"
)

func init() {
	register(measure{127, "review", "from `C-b D` to a diff's first screen, beyond git's own time, for 10,000 lines and for 100", measureReview})
}

func measureReview(s *session) ([]row, error) {
	trial := func(lines, files int) func() (float64, error) {
		return onNew(func() (*tty7Server, error) { return s.startTty7() },
			func(srv *tty7Server) (float64, error) { return reviewOf(s, srv, lines, files) })
	}
	rounds, err := interleave(s, slowRounds, trial(largeDiffLines, largeDiffFiles), trial(smallDiffLines, smallDiffFiles))
	if err != nil {
		return nil, err
	}
	return []row{versusSelf("The first screen of a diff of 10,000 lines in 300 files, less git's time", seconds, rounds[0],
		"100 lines", rounds[1], target{ratioToOther, atMost, 2})}, nil
}

// gitsShare stages the files in a spare index and prints the patch, as the server has git do.
const gitsShare = `export GIT_INDEX_FILE=.git/spare; cp -p .git/index .git/spare; git add --all
git diff-tree -r -z --raw --numstat --find-renames --patch --binary --full-index HEAD "$(git write-tree)"`

func reviewOf(s *session, srv *tty7Server, lines, files int) (_ float64, err error) {
	dir, err := changedRepository(s, srv, lines, files)
	if err != nil {
		return 0, err
	}
	if _, err := s.output(srv.command("new", dir, "--", "cat")); err != nil {
		return 0, err
	}
	attach := srv.command("attach")
	attach.Env = append(slices.Clone(attach.Env), "TERM=xterm-256color")
	terminal, err := pty.StartWithSize(attach, &pty.Winsize{Cols: paneCols, Rows: paneRows})
	if err != nil {
		return 0, err
	}
	defer func() {
		_ = attach.Process.Kill()
		_ = attach.Wait()
		err = errors.Join(err, terminal.Close())
	}()
	person := watchFor(s, terminal, fmt.Sprint("+", lines/files*files))
	if _, err := person.sees(); err != nil {
		return 0, err
	}
	press := func(keys, awaited string) (float64, error) {
		if err := s.awaitRest(append(srv.processes(), attach.Process.Pid)); err != nil {
			return 0, err
		}
		person.awaited <- []byte(awaited)
		began := time.Now()
		_, unsent := terminal.WriteString(keys)
		when, err := person.sees()
		return when.Sub(began).Seconds(), errors.Join(unsent, err)
	}
	return medianOf(s.scaled(9, 2), func() (float64, error) {
		shown, err := press("\x02D", firstChange)
		_, unclosed := press("q", "workspaces")
		gits, _, failed := s.timed(inRepository(srv, dir, gitsShare))
		return shown - gits, errors.Join(err, unclosed, failed)
	})
}

func inRepository(srv *tty7Server, dir, script string) *exec.Cmd {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, srv.rig.Env
	return cmd
}

// changedRepository has that many new lines of Go, spread over the files and not committed.
func changedRepository(s *session, srv *tty7Server, lines, files int) (dir string, err error) {
	if dir, err = s.newDir(); err == nil {
		_, err = s.output(inRepository(srv, dir, "git init -q; touch README; git add .; git -c user.name=bench -c user.email=bench@localhost commit -qm start"))
	}
	for file := 0; file < files && err == nil; file++ {
		var code strings.Builder
		for line := range lines / files {
			fmt.Fprintf(&code, "func %s%d(limit int) string { return fmt.Sprint(\"line\", limit+%d) } // of file %d\n", firstChange, line, line, file)
		}
		err = os.WriteFile(filepath.Join(dir, fmt.Sprintf("file%03d.go", file)), []byte(code.String()), 0o600)
	}
	return dir, err
}
