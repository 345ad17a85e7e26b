package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A worktree's directory is never deleted. It is moved aside whole, and then thinned of what is known to be
// elsewhere. What remains is what git ignores, and whatever was written at the last moment.

// KeptLife is how long the remains are kept.
const KeptLife = 14 * 24 * time.Hour

// cacheSignature begins a CACHEDIR.TAG, by https://bford.info/cachedir/.
const cacheSignature = "Signature: 8a477f597d28d172789f06886806bc55"

// keptDirs are tried in order, since a directory cannot be moved to another file system.
func (r *Repo) keptDirs() []string {
	return []string{r.state("kept"), filepath.Join(r.home(), ".tty7-kept")}
}

// SweepKept deletes the remains that have had their time.
func (r *Repo) SweepKept() {
	for _, dir := range r.keptDirs() {
		sweep(dir, KeptLife)
	}
}

// savable describes the files that a snapshot made after this call will hold, by their names in the worktree.
func (r *Repo) savable(ctx context.Context, w Worktree) (map[string]fs.FileInfo, error) {
	tracked, err := r.git(ctx, w.Path, "--git-dir=.git", "ls-files", "-z", "--recurse-submodules")
	untracked, otherErr := r.git(ctx, w.Path, "--git-dir=.git", "ls-files", "-z", "--others", "--exclude-standard")
	files := map[string]fs.FileInfo{}
	for _, name := range splitZ(tracked + untracked) {
		if info, err := os.Lstat(filepath.Join(w.Path, name)); err == nil {
			files[name] = info
		}
	}
	return files, errors.Join(err, otherErr)
}

// moveAside moves the worktree's directory to a place of which the record is told first.
func (r *Repo) moveAside(w *Worktree) (err error) {
	name := strings.ReplaceAll(w.Name, "/", "-") + time.Now().Format("-20060102-150405.000")
	for _, dir := range r.keptDirs() {
		w.Removal.Kept = filepath.Join(dir, name)
		if err = errors.Join(os.MkdirAll(dir, 0o700), r.Save(*w)); err == nil {
			if err = os.Rename(w.Path, w.Removal.Kept); err == nil {
				return nil
			}
		}
	}
	w.Removal.Kept = ""
	return err
}

// thin deletes from the remains the files that were saved, caches, and copies of files that the checkout
// from still has. It reports whether anything is left.
func thin(kept, from string, saved map[string]fs.FileInfo) bool {
	var dirs []string
	_ = filepath.WalkDir(kept, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // What cannot be read stays.
		}
		name := strings.TrimPrefix(path, kept+"/")
		if entry.IsDir() {
			if path != kept && (entry.Name() == "node_modules" || isCache(path)) {
				_ = removeAll(path)
				return fs.SkipDir
			} else if entry.Name() == ".git" {
				return fs.SkipDir
			}
			dirs = append(dirs, path)
			return nil
		}
		now, err := entry.Info()
		if was := saved[name]; err == nil && (entry.Name() == ".git" || was != nil && was.Size() == now.Size() && was.ModTime().Equal(now.ModTime()) ||
			sameLink(path, filepath.Join(from, name)) || sameContent(path, filepath.Join(from, name))) {
			_ = os.Remove(path)
		}
		return nil
	})
	for _, dir := range slices.Backward(dirs) {
		_ = os.Remove(dir) // Only an empty one goes.
	}
	return os.Chtimes(kept, time.Time{}, time.Now()) == nil
}

func isCache(dir string) bool {
	tag, _ := os.ReadFile(filepath.Join(dir, "CACHEDIR.TAG"))
	return bytes.HasPrefix(tag, []byte(cacheSignature))
}

func sameLink(a, b string) bool {
	link, err := os.Readlink(a)
	other, _ := os.Readlink(b)
	return err == nil && link == other
}

// sameContent reports that two paths lead to the same bytes.
func sameContent(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA != nil || errB != nil {
		return false
	}
	if os.SameFile(first, second) {
		return true
	}
	if !first.Mode().IsRegular() || !second.Mode().IsRegular() || first.Size() != second.Size() {
		return false
	}
	sum := digest(a)
	return sum != nil && bytes.Equal(sum, digest(b))
}

func digest(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return nil
	}
	return sum.Sum(nil)
}

// removeAll also removes directories that are not writable, as those of Go's module cache are not.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
