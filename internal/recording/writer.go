package recording

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"time"

	"tty7/internal/output"
	"tty7/internal/session"
	"tty7/ptyio"
)

const (
	// blockSize is enough output to compress well, and little enough to replay in a millisecond. A
	// block ends at the log's first snapshot past it, or at maxBlockSize.
	blockSize    = 256 << 10
	maxBlockSize = 4 << 20
	// maxNotes ends a block that is all commands and resizes. It also bounds the commands that are
	// kept, and maxTicks the ticks, while the disk fails.
	maxNotes = 1024
	maxTicks = 16 << 10
	fileMode = 0o600
	dirMode  = 0o700
)

// A Step says how far Append takes what it is given.
type Step uint8

const (
	// Fill writes the blocks that are full.
	Fill Step = iota
	// Flush puts the rest in the tail file.
	Flush
	// Seal makes a block of the rest, so that readers of the recording alone see it.
	Seal
	// Close is Seal, and ends the writer if that works.
	Close
	// Abandon is Close for a log that will not be offered again. It ends the writer in any case.
	Abandon
)

// Ends reports that an Append of this step, which gave err, has ended its writer.
func (s Step) Ends(err error) bool { return s == Abandon || s == Close && err == nil }

// Progress is what a pane has done beside printing, since it last said.
type Progress struct {
	// From is the offset at which recording was turned on.
	From     int64
	Ticks    []Tick
	Commands []session.Command
	Facts    Facts
	Step     Step
}

// A Writer adds a pane's log to its recording. After a failure it starts again from what is on disk,
// so nothing is lost while the log still holds it. It is for one goroutine at a time.
type Writer struct {
	store     *Store
	pane      uint64
	recording *recording
	// tried says that there has been an Append, and started that the last one worked.
	tried, started bool

	// open is the block being filled, and flushed is how much of it is in the tail file.
	open    header
	details details
	output  []byte
	flushed flushed
	// ticks are for output that is not yet in the block.
	ticks []Tick
	// noted has, for each command of the last Progress, whether it had finished.
	noted map[int]bool

	part     string
	unsynced Unsynced
}

type flushed struct {
	pieces, output, ticks, entries, commands int
	position                                 int64
	facts                                    Facts
}

// Append records the view's output that is new. It returns the offset from which the log should
// keep its output, since readers cannot yet find that in the recording.
func (w *Writer) Append(view ptyio.View, p Progress) (needed int64, err error) {
	r := w.lock()
	defer r.lock.Unlock()
	if r.writer.Load() != w {
		return view.End, nil // The recording was removed, or the pane has been started again.
	}
	w.ticks = append(w.ticks[max(0, len(w.ticks)-maxTicks):], p.Ticks...)
	w.note(p)
	err = w.append(view, p)
	r.outcome.Store(&outcome{p.From, view.End, err})
	if w.started, w.tried = err == nil, true; p.Step.Ends(err) {
		r.writer.Store(nil)
	}
	if x := r.index.Load(); x != nil {
		needed = x.last().end()
	}
	return max(needed, p.From), err
}

func (w *Writer) append(view ptyio.View, p Progress) error {
	if !w.started {
		if err := w.start(view, p); err != nil {
			return err
		}
	}
	err := w.take(view)
	for errors.Is(err, ptyio.ErrEvicted) && w.open.end() < view.Start() && view.Start() < view.End {
		if err = w.seal(); err == nil {
			if w.tried {
				w.open.Lost += view.Start() - w.open.Offset
			}
			w.open.Offset = view.Start()
			err = w.take(view)
		}
	}
	// The block's facts are those of its end, so those that were sealed on the way keep the old ones.
	w.open.Facts = p.Facts
	switch full := len(w.open.Commands)+len(w.open.Entries) > maxNotes; {
	case err != nil:
		return cmp.Or(err, w.seal())
	case p.Step >= Close:
		// An empty last block holds the last screen, which is what is read most.
		if err := cmp.Or(w.seal(), w.begin(view)); err != nil {
			return err
		}
		return w.seal()
	case p.Step == Seal || full || len(w.recording.index.Load().blocks) == 0:
		return w.seal()
	case p.Step == Flush:
		return w.flush()
	}
	return nil
}

// start finds where the files end. It begins a new one, so that nothing follows a torn end.
func (w *Writer) start(view ptyio.View, p Progress) error {
	r := w.recording
	if err := cmp.Or(os.MkdirAll(r.dir, dirMode), r.reload()); err != nil {
		return err
	}
	x := *r.index.Load()
	last := x.last()
	if last.end() > view.End {
		return errors.New("its recording is of an earlier process; `tty7 record rm` removes that")
	}
	for path, size := range x.torn {
		if err := os.Truncate(path, size); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		x.damage = slices.DeleteFunc(slices.Clone(x.damage), func(at string) bool { return at == place(path, size) })
	}
	x.torn = nil
	r.index.Store(&x)
	w.unsynced.add(filepath.Dir(r.dir))
	for _, b := range x.blocks[max(0, len(x.blocks)-2):] {
		w.unsynced.add(b.path) // The last server may have died before it could.
	}
	w.ticks = append(w.details.ticks, w.ticks...)
	w.open = header{Serial: last.Serial + 1, Offset: max(last.end(), p.From), Through: last.Through, Facts: p.Facts, Commands: w.open.Commands}
	w.open.Facts.Stopped = false
	w.details, w.output, w.flushed, w.part = details{}, w.output[:0], flushed{}, ""
	return nil
}

// note keeps the commands that were recorded from their start and have changed.
func (w *Writer) note(p Progress) {
	if !w.started {
		w.open.Commands = w.open.Commands[max(0, len(w.open.Commands)-maxNotes):]
	}
	noted := map[int]bool{}
	for _, c := range p.Commands {
		if finished, known := w.noted[c.N]; (!known || finished != c.Finished) && c.From >= p.From {
			w.open.Commands = append(w.open.Commands, c)
		}
		noted[c.N] = c.Finished
	}
	w.noted = noted
}

// take copies the view's output and entries into the open block, and seals each block that fills.
func (w *Writer) take(view ptyio.View) error {
	next := sort.Search(len(view.Entries), func(i int) bool { return view.Entries[i].Position > w.open.Through })
	for _, entry := range view.Entries[next:] {
		if entry.Offset > view.End {
			break
		}
		if err := w.copy(view, entry.Offset); err != nil {
			return err
		}
		switch {
		case entry.Kind != ptyio.Snapshot && entry.Offset == w.open.end():
			w.open.Entries = append(w.open.Entries, entry)
		case entry.Kind == ptyio.Snapshot && w.open.Size >= blockSize:
			if err := w.seal(); err != nil {
				return err
			}
			// If it has been evicted, begin finds that out.
			if snapshot, err := view.Snapshot(entry); err == nil {
				w.details.snapshot, w.open.HasSnapshot, w.open.Position = snapshot, true, entry.Position
			}
		}
		w.open.Through = entry.Position
	}
	if err := w.copy(view, view.End); err != nil {
		return err
	}
	return w.begin(view)
}

func (w *Writer) copy(view ptyio.View, to int64) error {
	for w.open.end() < to {
		if err := w.begin(view); err != nil {
			return err
		}
		size := int(min(to-w.open.Offset, maxBlockSize))
		grown := slices.Grow(w.output, size-len(w.output))[:size]
		if err := view.Read(grown[len(w.output):], w.open.end()); err != nil {
			return err
		}
		if w.output, w.open.Size = grown, int64(size); size == maxBlockSize {
			if err := w.seal(); err != nil {
				return err
			}
		}
	}
	return nil
}

// begin gives the open block its snapshot, once every entry at its offset has been taken.
func (w *Writer) begin(view ptyio.View) error {
	if w.open.HasSnapshot {
		return nil
	}
	screen, err := output.ScreenAt(view, w.open.Offset)
	if err == nil {
		w.details.snapshot, w.open.HasSnapshot, w.open.Position = screen.AppendSnapshot(nil), true, w.open.Through
	}
	return err
}

// stamp gives the block the ticks of its output, and its times.
func (w *Writer) stamp() {
	ticks, timed, now := w.details.ticks, w.open.Offset, time.Now().UnixMilli()
	if len(ticks) > 0 {
		timed = ticks[len(ticks)-1].Offset
	}
	for timed < w.open.end() {
		next := Tick{w.open.end(), now}
		if len(w.ticks) > 0 {
			if next = w.ticks[0]; next.Offset <= w.open.end() {
				w.ticks = w.ticks[1:]
			}
		}
		if next.Offset = min(next.Offset, w.open.end()); next.Offset > timed {
			ticks, timed = append(ticks, next), next.Offset
		}
	}
	w.details.ticks, w.open.Began, w.open.Ended = ticks, now, now
	if len(ticks) > 0 {
		w.open.Began = ticks[0].Time
	}
}

// flush adds what is new in the open block to its tail file.
func (w *Writer) flush() error {
	w.stamp()
	piece, old := w.open, w.flushed
	piece.Piece, piece.Offset, piece.Size = true, w.open.Offset+int64(old.output), w.open.Size-int64(old.output)
	piece.Entries, piece.Commands = piece.Entries[old.entries:], piece.Commands[old.commands:]
	extra := details{w.details.snapshot, w.details.ticks[old.ticks:]}
	if old.pieces > 0 {
		if piece.Size == 0 && len(piece.Entries)+len(piece.Commands) == 0 && piece.Facts == old.facts {
			return nil
		}
		piece.HasSnapshot, piece.Position, piece.Lost, extra.snapshot = false, old.position, 0, nil
	}
	written, err := w.write(w.tail(), piece, extra, w.output[old.output:])
	if err == nil {
		w.flushed = flushed{old.pieces + 1, len(w.output), len(w.details.ticks), len(w.open.Entries), len(w.open.Commands), w.open.Through, w.open.Facts}
		w.recording.newest.Store(&written.header)
	}
	return err
}

func (w *Writer) tail() string {
	return filepath.Join(w.recording.dir, fileName(w.open.Serial, tailSuffix))
}

// seal writes the open block whole, and opens the next.
func (w *Writer) seal() error {
	if !w.open.HasSnapshot {
		return nil
	}
	r := w.recording
	if w.part == "" {
		w.part = filepath.Join(r.dir, fileName(w.open.Serial, partSuffix))
	}
	w.stamp()
	written, err := w.write(w.part, w.open, w.details, w.output)
	if err != nil {
		return err
	}
	x := *r.index.Load()
	x.add(written)
	r.index.Store(&x)
	r.newest.Store(&written.header)
	if w.flushed.pieces > 0 {
		w.unsynced.Obsolete = append(w.unsynced.Obsolete, w.tail())
	}
	if written.outputAt+written.Stored >= w.store.partSize() {
		w.part = ""
	}
	w.openNext()
	return nil
}

func (w *Writer) openNext() {
	w.open = header{Serial: w.open.Serial + 1, Offset: w.open.end(), Through: w.open.Through, Facts: w.open.Facts}
	w.details, w.output, w.flushed = details{}, w.output[:0], flushed{}
}

// write appends a block to a file. No file is kept open, since thousands of panes may be recorded.
func (w *Writer) write(path string, h header, d details, output []byte) (*block, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, fileMode)
	if err != nil {
		return nil, err
	}
	at, err := file.Seek(0, io.SeekEnd)
	room := scratches.Get().(*scratch)
	defer scratches.Put(room)
	data, detailsAt := room.encode(&h, d, output, at)
	if err == nil {
		if _, err = file.Write(data); err != nil {
			_ = file.Truncate(at)
		}
	}
	if w.unsynced.add(path); at == 0 {
		w.unsynced.add(w.recording.dir)
	}
	w.store.growth.Add(int64(len(data)))
	return &block{header: h, path: path, detailsAt: at + int64(detailsAt), outputAt: at + int64(len(data)) - h.Stored}, cmp.Or(err, file.Close())
}

// Unsynced hands over what has been written since the last call.
func (w *Writer) Unsynced() Unsynced {
	unsynced := w.unsynced
	w.unsynced = Unsynced{}
	return unsynced
}
