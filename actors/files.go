package actors

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"tty7/internal/deadline"
	"tty7/internal/host"
)

const (
	// fileCheck is how often the server looks for its files. A caller that finds no socket waits longer than this.
	fileCheck = time.Second
	// removalTime lets a removal of the whole config directory finish, which is then not undone.
	removalTime = 100 * time.Millisecond
)

// ownFiles is what the server had in its directory when it started.
type ownFiles struct {
	dir   host.Dir
	found map[string]fs.FileInfo
}

func listOwnFiles(dir host.Dir) ownFiles {
	files := ownFiles{dir, map[string]fs.FileInfo{}}
	for _, path := range []string{dir.Socket(), dir.Lock(), dir.Log(), dir.Database(), dir.Database() + "-wal", dir.Database() + "-shm"} {
		if info, err := os.Lstat(path); err == nil {
			files.found[path] = info
		}
	}
	return files
}

func (f ownFiles) same(path string) bool {
	now, err := os.Lstat(path)
	return err == nil && os.SameFile(now, f.found[path])
}

func gone(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// ours is false once the config directory has been removed, or another server has taken it.
func (f ownFiles) ours() bool {
	return !gone(string(f.dir)) && (f.same(f.dir.Lock()) || gone(f.dir.Lock()))
}

func (f ownFiles) lostDatabase() bool {
	return slices.ContainsFunc([]string{"", "-wal", "-shm"}, func(suffix string) bool {
		path := f.dir.Database() + suffix
		return f.found[path] != nil && !f.same(path)
	})
}

func (f ownFiles) damaged() bool {
	for path := range f.found {
		if gone(path) {
			return f.ours()
		}
	}
	return f.lostDatabase() && f.ours()
}

// watchFiles makes this server leave when one of its files is removed. It writes the database again
// as it goes, the keeper makes the lock and the socket, and the next server the rest.
func (s *server) watchFiles(files ownFiles) {
	for deadline.Sleep(s.serving, time.Now().Add(fileCheck)) == nil {
		if files.damaged() && deadline.Sleep(s.serving, time.Now().Add(removalTime)) == nil && files.damaged() {
			s.log.Warn("a file of the server was removed, so the server restarts to make it again")
			s.quit()
		}
	}
}

// closeStore leaves the database whole in one file.
func (s *server) closeStore(files ownFiles) error {
	if !files.lostDatabase() || !files.ours() {
		return s.Store.Flush()
	}
	if err := s.Dir.Prepare(); err != nil {
		return err
	}
	return s.Store.Rewrite(s.Dir.Database())
}
