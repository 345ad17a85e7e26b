package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"
)

const (
	byteOrderMark = "\ufeff"
	maxFile       = 16 << 20 // far beyond any settings file
	maxLinks      = 40       // as in the kernel
	newFileMode   = 0o600    // settings come to hold keys
)

// change is a file's bytes before and after an edit; nil is no file.
type change struct{ before, after []byte }

func (c change) differs() bool {
	return (c.before == nil) != (c.after == nil) || !bytes.Equal(c.before, c.after)
}

func (t target) plan(wanted bool) (change, error) {
	before, err := read(t.path)
	if err != nil {
		return change{}, err
	}
	text, marked := bytes.CutPrefix(before, []byte(byteOrderMark))
	// The editors know lines by their LF.
	bareCR := bytes.Contains(text, []byte("\r")) && !bytes.Contains(text, []byte("\n"))
	if bareCR {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	after, err := t.edit(text, wanted && !t.shadowed)
	if err != nil {
		return change{}, fmt.Errorf("%s was left alone: %w", t.path, err)
	}
	if bareCR && after != nil {
		after = bytes.ReplaceAll(after, []byte("\n"), []byte("\r"))
	}
	if marked && after != nil {
		after = slices.Concat([]byte(byteOrderMark), after)
	}
	return change{before, after}, nil
}

func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFile:
		return nil, fmt.Errorf("%s was left alone: it is not a regular file of at most %d MiB", path, maxFile>>20)
	}
	return os.ReadFile(path)
}

// commit replaces the file in one step, or removes it. A symbolic link, the mode and the owner stay.
func (t target) commit(text []byte) error {
	path := followLinks(t.path)
	if text == nil {
		if err := os.Remove(path); err != nil {
			return err
		}
		for range t.ownDirs {
			path = filepath.Dir(path)
			_ = syscall.Rmdir(path) // only if nothing else is in it
		}
		return nil
	}
	old, err := os.Stat(path)
	if err == nil && old.Mode()&0o200 == 0 {
		return fmt.Errorf("%s was left alone: it is read-only; make it writable and try again", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)),
		renameio.WithPermissions(newFileMode), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // it has nothing to do after the rename
	if old != nil {
		owner := old.Sys().(*syscall.Stat_t)
		_ = file.Chown(int(owner.Uid), int(owner.Gid)) // matters, and works, for root
	}
	if _, err := file.Write(text); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// followLinks differs from filepath.EvalSymlinks in that the file need not exist yet.
func followLinks(path string) string {
	for range maxLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(next) {
			next = filepath.Join(dir, next)
		}
		path = next
	}
	return path
}
