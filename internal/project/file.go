package project

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// FileName is what Find looks for.
const FileName = "tty7.toml"

const maxSize = 1 << 20

// A File is a project's text. Path says where it runs, and so which project it is. For a worktree that
// borrows the main checkout's text, no file is there.
type File struct {
	Path string
	Text []byte
}

// MainOf gives the main checkout of a worktree, and nothing for any other checkout.
type MainOf func(checkout string) string

// Find reads the file at an absolute path, or the one in the directory at that path. With no path it looks in
// dir and above, as far as the top of its checkout. The Path is set even for a file that cannot be read.
func Find(path, dir string, mainOf MainOf) (File, error) {
	if path != "" {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, FileName)
		}
		// One project must be one, by whichever link it is reached.
		dir = resolved(filepath.Dir(path))
		path = filepath.Join(dir, filepath.Base(path))
		return read(path, cmp.Or(source(path, mainOf), path))
	}
	dir = resolved(dir)
	for at, top := dir, CheckoutOf(dir); ; at = filepath.Dir(at) {
		path := filepath.Join(at, FileName)
		if from := source(path, mainOf); from != "" {
			// Another user's file, as in /tmp, is one that nobody asked for.
			if info, err := os.Stat(from); err == nil && at != dir && !isOwn(info) {
				return File{}, fmt.Errorf("%s belongs to another user; name it if you mean to run it", from)
			}
			return read(path, from)
		}
		if at == top {
			return File{Path: filepath.Join(dir, FileName)}, fmt.Errorf("no %s in %s or above it in its checkout; `tty7 help up` shows one", FileName, dir)
		} else if at == filepath.Dir(at) {
			return File{Path: filepath.Join(dir, FileName)}, fmt.Errorf("no %s in %s or above; `tty7 help up` shows one", FileName, dir)
		}
	}
}

func isOwn(info os.FileInfo) bool {
	owner := int(info.Sys().(*syscall.Stat_t).Uid)
	return owner == os.Getuid() || owner == 0
}

func resolved(dir string) string {
	real, _ := filepath.EvalSymlinks(dir)
	return cmp.Or(real, dir)
}

// CheckoutOf is the nearest directory, from dir up, that has a .git. It is empty if none has.
func CheckoutOf(dir string) string {
	if !filepath.IsAbs(dir) {
		return ""
	}
	for dir = resolved(dir); !exists(filepath.Join(dir, ".git")); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
	return dir
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// source is the file that has the text for a path, or empty if none has.
func source(path string, mainOf MainOf) string {
	if exists(path) {
		return path
	}
	if top := CheckoutOf(filepath.Dir(path)); top != "" && mainOf != nil {
		if main := mainOf(top); main != "" && exists(main+path[len(top):]) {
			return main + path[len(top):]
		}
	}
	return ""
}

func read(path, from string) (File, error) {
	file, err := os.Open(from)
	if err != nil {
		return File{Path: path}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if len(text) > maxSize {
		err = errors.New("the file is over the limit of 1 MiB")
	}
	if err != nil {
		return File{Path: path}, fmt.Errorf("%s: %w", from, err)
	}
	return File{path, text}, nil
}
