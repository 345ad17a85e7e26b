package recording

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

type file struct {
	pane     uint64
	path     string
	size     int64
	modified time.Time
}

// files leaves out what cannot be looked at, since that cannot be removed either.
func (r *recording) files(pane uint64) (files []file) {
	entries, _ := os.ReadDir(r.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, file{pane, filepath.Join(r.dir, entry.Name()), info.Size(), info.ModTime()})
		}
	}
	return files
}

// Grown reports that enough was written since the last Prune for another. It does not wait.
func (s *Store) Grown() bool { return s.growth.Load() >= s.partSize() }

// Prune removes the oldest files until the rest are within the limits. It leaves room for what may
// be written before the next Prune.
func (s *Store) Prune(now time.Time) (err error) {
	s.growth.Store(0)
	var all []file
	var total int64
	for pane, r := range s.recordings.Range {
		files := r.(*recording).files(pane.(uint64))
		// A file is as old as the newest before it, so that a recording loses only its start.
		for i := range files {
			if total += files[i].size; i > 0 && files[i].modified.Before(files[i-1].modified) {
				files[i].modified = files[i-1].modified
			}
		}
		all = append(all, files...)
	}
	slices.SortStableFunc(all, func(a, b file) int { return a.modified.Compare(b.modified) })
	doomed := map[uint64][]string{}
	for _, f := range all {
		if total <= s.limits.Total-s.partSize() && now.Sub(f.modified) <= s.limits.Age {
			break
		}
		doomed[f.pane], total = append(doomed[f.pane], f.path), total-f.size
	}
	for pane, paths := range doomed {
		err = errors.Join(err, s.removeFiles(pane, paths))
	}
	return err
}

func (s *Store) removeFiles(pane uint64, paths []string) (err error) {
	r := s.find(pane)
	if r == nil {
		return nil
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	w := r.writer.Load()
	if w != nil && slices.Contains(paths, w.tail()) {
		w.openNext()
		r.newest.Store(nil)
	}
	if x := r.index.Load(); x != nil {
		r.index.Store(x.without(paths))
	}
	for _, path := range paths {
		if failure := os.Remove(path); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	if w == nil && len(r.files(pane)) == 0 {
		return s.remove(pane, r)
	}
	return err
}
