// Package git makes, compares, merges and removes worktrees. The real git makes every judgement.
//
// Worktree NAME is by default on branch NAME, in .tty7/worktrees/NAME of the main checkout. What tty7
// remembers is under tty7/ in the repository's git directory. Removing a worktree loses no commit and no file.
//
// The caller keeps two changes to one worktree apart, and two merges.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"tty7/internal/host"
)

const (
	// minMinor makes 2.38 the oldest git that will do. It brought `merge-tree --write-tree`.
	minMinor = 38
	// busyPause is how often a change tries again while another's git is running.
	busyPause = 10 * time.Millisecond
	// pipeGrace is how long a child's output is awaited after it exits, in case it left a daemon holding the pipe.
	pipeGrace = time.Second
	// maxComplaint is how much of the end of a failed command's output goes into its error.
	maxComplaint = 4 << 10
)

// identity is the author of the commits that only hold saved work.
var identity = []string{"GIT_AUTHOR_NAME=tty7", "GIT_AUTHOR_EMAIL=tty7@localhost", "GIT_COMMITTER_NAME=tty7", "GIT_COMMITTER_EMAIL=tty7@localhost"}

// cleanEnv drops what a caller inside a git hook has set for its own checkout. No command may ask a question.
func cleanEnv(env []string) []string {
	return append(slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_DIFF_OPTS"}, name)
	}), "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=true")
}

// CheckVersion refuses a git that is missing or too old.
func CheckVersion(ctx context.Context, env []string) error {
	printed, err := (&Repo{env: env}).git(ctx, "/", "version")
	if err != nil {
		return fmt.Errorf("worktrees need git 2.%d or later: %w", minMinor, err)
	}
	var major, minor int
	if _, err := fmt.Sscanf(printed, "git version %d.%d", &major, &minor); err == nil && (major < 2 || major == 2 && minor < minMinor) {
		return fmt.Errorf("worktrees need git 2.%d or later, and this is %s", minMinor, printed)
	}
	return nil
}

func (r *Repo) command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, host.Env(r.env).Which("git"), append([]string{"-C", dir}, args...)...)
	cmd.Env, cmd.WaitDelay, cmd.SysProcAttr = slices.Clone(r.env), pipeGrace, &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) } // git then removes its lock files.
	return cmd
}

func (r *Repo) git(ctx context.Context, dir string, args ...string) (string, error) {
	return output(r.command(ctx, dir, args...))
}

// output runs git and gives what it printed, or its complaint as the error.
func output(cmd *exec.Cmd) (string, error) {
	printed, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = complaint(err, failed.Stderr)
	} else if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return strings.TrimSuffix(string(printed), "\n"), err
}

func complaint(err error, printed []byte) error {
	if printed = bytes.TrimSpace(printed); err == nil || len(printed) == 0 {
		return err
	}
	return fmt.Errorf("git: %s", bytes.TrimPrefix(printed[max(0, len(printed)-maxComplaint):], []byte("fatal: ")))
}

// change runs a git command that must not be cut off or overlap another. ctx ends only the wait for its turn.
//
// If the server dies the command runs on, and the next server must wait for it. So a shell holds a lock on
// tty7's directory for as long as git runs. git itself does not get the lock, since its daemons would keep it.
func (r *Repo) change(ctx context.Context, dir string, args ...string) error {
	lock, err := r.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	// A pipe would break with the server, and kill git.
	log, err := os.CreateTemp(r.state(), "output-")
	if err != nil {
		return err
	}
	defer log.Close()
	_ = os.Remove(log.Name())
	cmd := r.command(context.WithoutCancel(ctx), dir, args...)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `"$@" 3>&-; exit $?`, "sh"}, cmd.Args...)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = log, log, []*os.File{lock}
	if err = cmd.Run(); err == nil {
		return nil
	}
	size, _ := log.Seek(0, io.SeekEnd)
	printed, _ := io.ReadAll(io.NewSectionReader(log, max(0, size-maxComplaint), maxComplaint))
	return complaint(err, printed)
}

func (r *Repo) lock(ctx context.Context) (*os.File, error) {
	if err := os.MkdirAll(r.state(), 0o777); err != nil {
		return nil, err
	}
	dir, err := os.Open(r.state())
	// Where there are no locks, as on some network disks, git's own still hold.
	for err == nil && errors.Is(syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		select {
		case <-ctx.Done():
			return nil, errors.Join(context.Cause(ctx), dir.Close())
		case <-time.After(busyPause):
		}
	}
	return dir, err
}

// resolve gives the object that a revision names, or nothing.
func (r *Repo) resolve(ctx context.Context, dir, revision string) string {
	id, _ := r.git(ctx, dir, "rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	return id
}

// tip is the commit of a branch, or nothing.
func (r *Repo) tip(ctx context.Context, branch string) string {
	return r.resolve(ctx, r.Root, heads+branch)
}

func (r *Repo) isAncestor(ctx context.Context, commit, of string) bool {
	_, err := r.git(ctx, r.Root, "merge-base", "--is-ancestor", commit, of)
	return err == nil
}

// commitTree makes a commit that is on no branch.
func (r *Repo) commitTree(ctx context.Context, message, tree string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	cmd := r.command(ctx, r.Root, args...)
	cmd.Env = append(cmd.Env, identity...)
	return output(cmd)
}

// splitZ reads the output of a command that was given -z.
func splitZ(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == 0 })
}
