package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// The scripts that a repository may have.
const (
	Setup    = ".tty7/setup"
	Teardown = ".tty7/teardown"
	Check    = ".tty7/check"
)

// Own gives the path of a worktree's copy of a file, or else of the main checkout's, or nothing.
// trusted says that the main checkout has the same, so that running it runs nobody else's code.
func (r *Repo) Own(w Worktree, name string) (path string, trusted bool) {
	own, main := filepath.Join(w.Path, name), filepath.Join(r.Root, name)
	switch {
	case !isEmpty(own):
		return own, sameContent(own, main)
	case !isEmpty(main):
		return main, true
	}
	return "", true
}

// HasScript reports that a merge's target has a script, or else the main checkout.
func (r *Repo) HasScript(ctx context.Context, m Merge, name string) bool {
	return r.resolve(ctx, r.Root, m.Old+":"+name) != "" || !isEmpty(filepath.Join(r.Root, name))
}

// Install puts the target's copy of a script in a trial checkout, so that a branch cannot change its own
// check. A script that is not committed is taken from the main checkout.
func (r *Repo) Install(ctx context.Context, trial Worktree, m Merge, name string) (string, error) {
	path := filepath.Join(trial.Path, name)
	if r.resolve(ctx, r.Root, m.Old+":"+name) != "" {
		_, err := r.git(ctx, trial.Path, "-c", "core.hooksPath="+os.DevNull, "restore", "--source", m.Old, "--", name)
		return path, err
	}
	root, err := os.OpenRoot(trial.Path)
	if err != nil {
		return "", err
	}
	defer root.Close()
	main, err := filepath.EvalSymlinks(filepath.Join(r.Root, name))
	if err != nil {
		return "", err
	}
	return path, errors.Join(root.RemoveAll(name), copyFile(main, root, name))
}

// CheckScript explains why a script would not start, which the shell's own error does badly.
func CheckScript(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot run %s (%w)", path, errors.Unwrap(err))
	}
	first, _, _ := bytes.Cut(text, []byte("\n"))
	if info, err := os.Stat(path); err != nil || info.Mode()&0o111 == 0 || bytes.HasSuffix(first, []byte("\r")) || bytes.HasPrefix(first, []byte("\ufeff")) {
		return fmt.Errorf("cannot run %s; it must be an executable file whose first line is #!, ended by LF", path)
	}
	return nil
}
