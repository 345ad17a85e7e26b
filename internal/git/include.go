package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const includeFile = ".worktreeinclude"

// copyIncluded copies the files that are both ignored and listed. git reads the list, so it has gitignore's syntax.
func (r *Repo) copyIncluded(ctx context.Context, w *Worktree) error {
	if isEmpty(filepath.Join(w.From, includeFile)) {
		return nil
	}
	listed, err := r.git(ctx, w.From, "ls-files", "-z", "--others", "--ignored", "--exclude-from="+includeFile)
	if err != nil || listed == "" {
		return err
	}
	check := r.command(ctx, w.From, "check-ignore", "-z", "--stdin")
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
	for _, name := range splitZ(ignored) {
		if strings.HasPrefix(name, home+"/") {
			continue
		}
		if strings.HasSuffix(name, "/") {
			w.Skipped = append(w.Skipped, name)
			w.Notes = append(w.Notes, fmt.Sprintf("%s is a repository of its own, so it was not copied; clone it in .tty7/setup", name))
			continue
		}
		switch err := copyFile(filepath.Join(w.From, name), destination, name); {
		case errors.Is(err, fs.ErrExist): // A file that the branch tracks wins.
			w.Skipped = append(w.Skipped, name)
		case err != nil:
			return err
		default:
			w.Copied = append(w.Copied, name)
		}
	}
	return mendLinks(*w)
}

// mendLinks points each copied link that leads nowhere at what its original leads to.
func mendLinks(w Worktree) error {
	for _, name := range w.Copied {
		path := filepath.Join(w.Path, name)
		if _, err := os.Stat(path); err == nil {
			continue
		}
		if target, err := filepath.EvalSymlinks(filepath.Join(w.From, name)); err == nil {
			if err := cmp.Or(os.Remove(path), os.Symlink(target, path)); err != nil {
				return err
			}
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
