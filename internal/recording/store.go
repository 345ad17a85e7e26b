package recording

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tty7/messages"
	"tty7/ptyio"
)

// A file is removed whole, so it is a small part of the total, within these bounds.
const (
	partsInTotal = 32
	minPartSize  = 16 << 10
	maxPartSize  = 16 << 20
)

// Limits bound all recordings together.
type Limits struct {
	Total int64
	Age   time.Duration
}

// A Store is the directory of every recording. It is safe for concurrent use. Its methods wait for
// the disk, and so are for jobs, unless they say otherwise.
type Store struct {
	dir    string
	limits Limits
	// recordings holds each *recording by its pane.
	recordings sync.Map
	// growth counts the bytes that were written since the last Prune.
	growth atomic.Int64
}

type recording struct {
	dir string
	// lock is held while the files or the index are changed. Readers do without it once there is an index.
	lock   sync.Mutex
	index  atomic.Pointer[index]
	writer atomic.Pointer[Writer]
	// newest is the last block or piece that was written.
	newest  atomic.Pointer[header]
	outcome atomic.Pointer[outcome]
}

// An outcome is the range of output that the last Append was to have on disk, and its failure.
type outcome struct {
	from, end int64
	err       error
}

// Open lists the recordings in a directory, which is made when the first is written.
func Open(dir string, limits Limits) (*Store, error) {
	s := &Store{dir: dir, limits: limits}
	found, err := os.ReadDir(dir)
	for _, entry := range found {
		if pane, err := strconv.ParseUint(entry.Name(), 10, 63); err == nil && pane > 0 && entry.IsDir() {
			s.make(pane)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return s, err
}

func (s *Store) make(pane uint64) *recording {
	found, _ := s.recordings.LoadOrStore(pane, &recording{dir: filepath.Join(s.dir, strconv.FormatUint(pane, 10))})
	return found.(*recording)
}

func (s *Store) find(pane uint64) *recording {
	found, _ := s.recordings.Load(pane)
	r, _ := found.(*recording)
	return r
}

// Panes lists those that have a recording, in order. It does not wait.
func (s *Store) Panes() (panes []uint64) {
	for pane := range s.recordings.Range {
		panes = append(panes, pane.(uint64))
	}
	slices.Sort(panes)
	return panes
}

// Writer starts or carries on a pane's recording, in place of any earlier writer. It does not wait.
func (s *Store) Writer(pane uint64) *Writer { return &Writer{store: s, pane: pane} }

// lock takes the pane's recording for the writer, and makes it the first time.
func (w *Writer) lock() *recording {
	for w.recording == nil {
		r := w.store.make(w.pane)
		r.lock.Lock()
		if w.store.find(w.pane) == r { // Otherwise it was being removed.
			w.recording = r
			r.writer.Store(w)
			return r
		}
		r.lock.Unlock()
	}
	w.recording.lock.Lock()
	return w.recording
}

func (s *Store) partSize() int64 {
	return min(max(s.limits.Total/partsInTotal, minPartSize), maxPartSize)
}

// Reader is nil if the pane has no recording. It does not wait in that case.
func (s *Store) Reader(pane uint64) (*Reader, error) {
	r := s.find(pane)
	if r == nil {
		return nil, nil
	}
	if r.index.Load() == nil {
		r.lock.Lock()
		defer r.lock.Unlock()
		if r.index.Load() == nil {
			if err := r.reload(); err != nil {
				return nil, err
			}
		}
	}
	return &Reader{recording: r}, nil
}

// Finished is Reader for a pane that is about to be started again. A writer that a slow disk has
// held up adds nothing afterwards.
func (s *Store) Finished(pane uint64) (*Reader, error) {
	if r := s.find(pane); r != nil {
		r.lock.Lock()
		if r.writer.Swap(nil) != nil {
			_ = r.reload() // The index that it has is true, and only lacks the tail.
		}
		r.lock.Unlock()
	}
	return s.Reader(pane)
}

// Archive is for ptyio.Memory's ArchiveOf. Output that cannot be read counts as evicted.
func (s *Store) Archive(pane uint64) ptyio.Archive {
	if reader, _ := s.Reader(pane); reader != nil {
		return reader
	}
	return nil
}

func (r *recording) reload() error {
	x, replaced, err := load(r.dir)
	if err != nil {
		return err
	}
	r.index.Store(x)
	r.newest.Store(nil)
	_ = replaced.Sync() // A tail that stays is passed over again next time.
	return nil
}

// Remove deletes a pane's recording, and reports whether it had one.
func (s *Store) Remove(pane uint64) (bool, error) {
	r := s.find(pane)
	if r == nil {
		return false, nil
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	return true, s.remove(pane, r)
}

func (s *Store) remove(pane uint64, r *recording) error {
	r.writer.Store(nil)
	r.index.Store(&index{})
	if err := os.RemoveAll(r.dir); err != nil {
		return err
	}
	s.recordings.CompareAndDelete(pane, r)
	return nil
}

// Describe gives the row of `record ls` for a pane, if it has a recording.
func (s *Store) Describe(pane uint64) (row messages.Recording, exists bool) {
	reader, err := s.Reader(pane)
	if row.Pane = pane; err != nil {
		row.Problem = new(err.Error())
		return row, true
	} else if reader == nil {
		return row, false
	}
	r, x := reader.recording, reader.index()
	damage := slices.Clone(x.damage)
	var previous *header
	for _, b := range x.blocks {
		row.LostBytes += b.lostAfter(previous)
		if previous = &b.header; b.damaged.Load() {
			row.LostBytes, damage = row.LostBytes+b.Size, append(damage, place(b.path, b.detailsAt))
		} else {
			row.Bytes += b.Size
		}
	}
	last := cmp.Or(r.newest.Load(), x.last())
	if last.Serial > x.last().Serial {
		row.Bytes += last.end() - x.last().end()
	}
	row.Name, row.Workspace = messages.OrNull(last.Facts.Name), messages.OrNull(last.Facts.Workspace)
	if len(x.blocks) > 0 {
		row.Started = new(timestamp(x.blocks[0].Began))
		if r.writer.Load() == nil || last.Facts.Exited {
			row.Ended = new(timestamp(last.Ended))
		}
	}
	for _, f := range r.files(pane) {
		row.StoredBytes += f.size
	}
	if tried := r.outcome.Load(); tried != nil && tried.err != nil {
		if row.Problem = new(fmt.Sprintf("cannot record: %v", tried.err)); r.writer.Load() == nil {
			row.LostBytes += tried.end - max(tried.from, last.end())
		}
	} else if len(damage) > 0 {
		row.Problem = new("damaged at " + strings.Join(damage[:min(len(damage), 3)], ", and at "))
	} else if row.LostBytes > 0 {
		row.Problem = new("the disk was full or too slow for some of the output")
	}
	return row, true
}

func timestamp(milliseconds int64) string {
	return time.UnixMilli(milliseconds).UTC().Format("2006-01-02T15:04:05.000Z07:00")
}
