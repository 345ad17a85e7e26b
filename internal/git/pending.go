package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// A worktree is pending from its Add until it is Ready or Abandoned. A file says so, and its maker
// holds that file's lock. So one whose lock is free was left half made by a server that died.

func (r *Repo) pendingFile(name string) string {
	return filepath.Join(r.gitDir, "tty7-pending", strings.ReplaceAll(name, "/", "~"))
}

func (r *Repo) markPending(name string) (*flock.Flock, error) {
	file := flock.New(r.pendingFile(name))
	if err := os.MkdirAll(filepath.Dir(file.Path()), 0o777); err != nil {
		return nil, err
	}
	return file, file.Lock()
}

// Ready says that a worktree is whole, so a worker may start in it.
func (w Worktree) Ready() {
	if w.pending != nil {
		_ = os.Remove(w.pending.Path())
		_ = w.pending.Unlock()
	}
}

// clearHalfMade removes such worktrees. Whatever has been written in one since is saved as usual.
func (r *Repo) clearHalfMade(ctx context.Context) {
	entries, _ := os.ReadDir(filepath.Dir(r.pendingFile("any")))
	for _, entry := range entries {
		name := strings.ReplaceAll(entry.Name(), "~", "/") // No branch's name has a tilde.
		file := flock.New(r.pendingFile(name), flock.SetFlag(os.O_RDONLY))
		if free, _ := file.TryLock(); !free {
			continue
		}
		// Its maker removes the file before it lets go of the lock.
		if _, err := os.Stat(file.Path()); err == nil {
			if w, err := r.Find(ctx, name); err == nil {
				_, _ = r.Remove(ctx, w, true, func() error { return nil })
			}
		}
		Worktree{pending: file}.Ready()
	}
}
