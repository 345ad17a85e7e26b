package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const (
	includeFile = ".worktreeinclude"
	setupFile   = ".tty7/setup"
	maxName     = 200 // leaves room for a suffix within a file name's 255 bytes
)

// Add makes a branch at base, by default the caller's HEAD, and checks it out with the
// ignored files that .worktreeinclude lists. With no name it takes the first free worker-N.
// The caller must then call Ready or Abandon.
func (r *Repo) Add(ctx context.Context, name, branch, base string) (Worktree, error) {
	r.clearHalfMade(ctx)
	commit, err := r.git(ctx, r.checkout, "rev-parse", "--verify", "--quiet", "--end-of-options", cmp.Or(base, "HEAD")+"^{commit}")
	if err != nil && base == "" {
		return Worktree{}, errors.New("the repository has no commit to start from; make one first")
	} else if err != nil {
		return Worktree{}, fmt.Errorf("%q names no commit; pass a branch, a tag or a commit as --base", base)
	}
	w, err := r.checkOut(ctx, name, branch, commit)
	if err != nil {
		w.Ready()
		return w, err
	}
	if err := r.copyIncluded(ctx, w); err != nil {
		return w, errors.Join(fmt.Errorf("cannot copy the files that %s lists: %w", includeFile, err), r.Abandon(ctx, w))
	}
	return w, nil
}

func (r *Repo) checkOut(ctx context.Context, name, branch, commit string) (Worktree, error) {
	unlock, err := r.lock(ctx)
	if err != nil {
		return Worktree{}, err
	}
	defer unlock()
	for n := 1; name == ""; n++ {
		if candidate := fmt.Sprintf("worker-%d", n); r.taken(ctx, candidate, candidate) == nil {
			name = candidate
		}
	}
	branch = cmp.Or(branch, name)
	for _, word := range []string{name, branch} {
		if checked, err := r.git(ctx, r.root, "check-ref-format", "--branch", word); err != nil || checked != word || len(word) > maxName {
			return Worktree{}, fmt.Errorf("%q cannot name a branch; use up to %d letters, digits, dashes and dots", word, maxName)
		}
	}
	if err := cmp.Or(r.taken(ctx, name, branch), r.exclude()); err != nil {
		return Worktree{}, err
	}
	w := Worktree{Name: name, Path: filepath.Join(r.root, home, name), Branch: branch, ownBranch: branch, head: commit, base: commit}
	if w.pending, err = r.markPending(name); err != nil {
		return w, err
	}
	// A checkout that is killed half way leaves a locked worktree behind.
	ctx = context.WithoutCancel(ctx)
	if _, err := r.git(ctx, r.root, "worktree", "add", "--quiet", "-b", branch, w.Path, commit); err != nil {
		return w, err
	}
	_, err = r.git(ctx, r.root, "config", "--local", "tty7."+name+".base", commit)
	if err == nil && branch != name {
		_, err = r.git(ctx, r.root, "config", "--local", "tty7."+name+".branch", branch)
	}
	return w, err
}

// taken says why a name is not free.
func (r *Repo) taken(ctx context.Context, name, branch string) error {
	if _, err := os.Lstat(filepath.Join(r.root, home, name)); err == nil {
		return fmt.Errorf("worktree %q already exists; choose another name, or remove it with `tty7 worktree rm`", name)
	}
	if _, err := r.git(ctx, r.root, "show-ref", "--verify", "--quiet", "refs/heads/"+branch); err == nil {
		return fmt.Errorf("branch %q already exists; choose another name, and pass the branch as --base to carry on from it", branch)
	}
	return nil
}

// exclude keeps the worktrees out of git status without changing a tracked file.
func (r *Repo) exclude() error {
	const rule = "/" + home + "/"
	path := filepath.Join(r.gitDir, "info", "exclude")
	rules, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil || slices.Contains(strings.Fields(string(rules)), rule) {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if len(rules) > 0 && !bytes.HasSuffix(rules, []byte("\n")) {
		_, err = file.WriteString("\n")
	}
	_, written := file.WriteString(rule + "\n")
	return errors.Join(err, written, file.Close())
}

// copyIncluded copies the files that are both ignored and listed. git reads the list, so it has gitignore's syntax.
func (r *Repo) copyIncluded(ctx context.Context, w Worktree) error {
	if _, err := os.Stat(filepath.Join(r.checkout, includeFile)); err != nil {
		return nil
	}
	listed, err := r.git(ctx, r.checkout, "ls-files", "-z", "--others", "--ignored", "--exclude-from="+includeFile)
	if err != nil || listed == "" {
		return err
	}
	check := r.command(ctx, r.checkout, "check-ignore", "-z", "--stdin")
	check.Stdin = strings.NewReader(listed)
	ignored, err := output(check)
	if err != nil && check.ProcessState.ExitCode() != 1 { // 1 means that none is
		return err
	}
	destination, err := os.OpenRoot(w.Path)
	if err != nil {
		return err
	}
	defer destination.Close()
	for name := range strings.SplitSeq(ignored, "\x00") {
		if name == "" || strings.HasSuffix(name, "/") { // another repository, or another worktree
			continue
		}
		// A file that the base tracks wins.
		if err := copyFile(filepath.Join(r.checkout, name), destination, name); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

func copyFile(path string, destination *os.Root, name string) error {
	info, err := os.Lstat(path)
	if err := cmp.Or(err, destination.MkdirAll(filepath.Dir(name), 0o777)); err != nil {
		return err
	}
	if link, err := os.Readlink(path); err == nil {
		return destination.Symlink(link, name)
	}
	from, err := os.Open(path)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := destination.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// Setup runs the repository's setup script in a worktree, with its output going to out.
func (r *Repo) Setup(ctx context.Context, w Worktree, out io.Writer) error {
	script := filepath.Join(r.checkout, setupFile)
	cmd := exec.CommandContext(ctx, script)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = w.Path, out, out, pipeGrace
	cmd.Env = slices.Concat(r.env, Variables(w.Path), []string{"PWD=" + w.Path, "TTY7_REPO=" + r.root, "TTY7_WORKTREE=" + w.Name})
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	switch err := cmd.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case cmd.Process == nil:
		return fmt.Errorf("cannot run %s (%w); it must be an executable file whose first line is #!, ended by LF", script, errors.Unwrap(err))
	default:
		return fmt.Errorf("%s failed (%w); mend it, or leave out --setup", script, err)
	}
}
