package ptyio

import (
	"errors"
	"hash/crc32"
	"hash/fnv"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

// This file keeps how far each request has got with its typing, so that one which is cut off can be
// finished from the byte where it stopped. It holds counts, and never the text.

const (
	// progressAt is the last page before a slot's notes.
	progressAt = notesAt - 4<<10
	// progressRows fill that page.
	progressRows = 31
	// MaxKept is how many values one request may keep beside its position.
	MaxKept = 10
	// answeredRows is how many answered requests keep their rows, since a receipt follows its answer
	// by a moment. All other rows are for requests that may still come again.
	answeredRows = 8
)

// The reasons why typing cannot carry on.
var (
	ErrInsideWrite = errors.New("the server died inside a write to the terminal")
	ErrAbandoned   = errors.New("it was cut off, and could not be finished")
	ErrForgotten   = errors.New("the pane no longer remembers the request")
)

// A position is one word, so that it changes at once: these flags, the count of whole pieces, and
// the count of the next piece's bytes.
const (
	writing = 1 << (63 - iota)
	abandoned
	ended
	pieceShift = 32
	bytesMask  = 1<<pieceShift - 1
	pieceMask  = ended - 1 - bytesMask
)

// A progressRow is in use while key is not zero.
type progressRow struct {
	key, position atomic.Uint64
	// began is in Unix nanoseconds.
	began, pid atomic.Int64
	// checksum is that of the piece in hand.
	checksum  atomic.Uint32
	keptCount atomic.Uint32
	kept      [MaxKept]atomic.Uint64
}

func (r *progressRow) begun() bool {
	return r.key.Load() != 0 && r.position.Load()&^(ended|abandoned) != 0
}

type progressPage struct {
	// forgotten is when the last request began whose row was taken before it was answered.
	forgotten atomic.Int64
	rows      [progressRows]progressRow
}

// Typings is the progress of a pane's latest requests. It is safe for concurrent use.
type Typings struct {
	page   *progressPage
	header *header
	writes *sync.RWMutex

	lock     sync.Mutex
	released bool
	answered []*progressRow
	// cutOff holds the rows that the last server left unfinished, and whether each has come again.
	cutOff map[*progressRow]bool
}

func (m *Memory) typingsAt(place mapping) *Typings {
	t := &Typings{page: (*progressPage)(unsafe.Pointer(&place.bytes[progressAt])), header: headerOf(place), writes: &m.writes}
	// Looking at the page would give memory to a pane that was never typed into.
	if t.header.typedInto.Load() {
		t.cutOff = map[*progressRow]bool{}
		for i := range t.page.rows {
			if row := &t.page.rows[i]; row.begun() && row.position.Load()&(ended|abandoned) == 0 {
				t.cutOff[row] = false
			}
		}
	}
	return t
}

// StopTyping returns once no counted write is in progress, and none is made after it. A server that
// then exits leaves every position exact.
func (m *Memory) StopTyping() { m.writes.Lock() }

func (t *Typings) release() {
	t.writes.Lock()
	defer t.writes.Unlock()
	t.released = true
}

// change makes a change to the page, unless that is now another pane's.
func (t *Typings) change(apply func()) {
	t.writes.RLock()
	defer t.writes.RUnlock()
	t.lock.Lock()
	defer t.lock.Unlock()
	if !t.released {
		apply()
	}
}

func hashKey(key string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(key))
	return hash.Sum64() | 1
}

func (t *Typings) find(key string) *progressRow {
	if key == "" || !t.header.typedInto.Load() {
		return nil
	}
	wanted := hashKey(key)
	for i := range t.page.rows {
		if row := &t.page.rows[i]; row.key.Load() == wanted && row.begun() {
			return row
		}
	}
	return nil
}

// Begun reports whether the request with this key has begun to type, and whether the last server
// died before it ended.
func (t *Typings) Begun(key string) (begun, cutOff bool) {
	t.change(func() {
		row := t.find(key)
		_, cutOff = t.cutOff[row]
		begun = row != nil
	})
	return begun, cutOff
}

// CutOff reports that some request which the last server left unfinished is still so.
func (t *Typings) CutOff() (some bool) {
	t.change(func() { some = len(t.cutOff) > 0 })
	return some
}

// Abandon gives up on those that have not come again. They will type no more.
func (t *Typings) Abandon() {
	t.change(func() {
		for row, back := range t.cutOff {
			if !back {
				row.position.Or(abandoned)
				delete(t.cutOff, row)
			}
		}
	})
}

// Start is the progress of a new request to the process pid. One with no key is counted all the same.
func (t *Typings) Start(key string, pid int) *Progress {
	return &Progress{typings: t, key: key, pid: int64(pid), row: &progressRow{}}
}

// Resume is Start for a request that was first sent at a time, and may have begun.
func (t *Typings) Resume(key string, pid int, sent time.Time) (p *Progress, err error) {
	p = t.Start(key, pid)
	t.change(func() {
		row := t.find(key)
		if row == nil {
			if t.header.typedInto.Load() && t.page.forgotten.Load() >= sent.UnixNano() {
				err = ErrForgotten
			}
			return
		}
		p.row, p.shared, p.Resumed = row, true, true
		t.answered = slices.DeleteFunc(t.answered, func(r *progressRow) bool { return r == row })
		if _, isCutOff := t.cutOff[row]; isCutOff {
			t.cutOff[row] = true
		}
		if row.position.And(^uint64(ended)); row.pid.Load() != p.pid {
			row.position.Or(abandoned)
		}
	})
	return p, err
}

// take empties a row for a request that is about to make its first write.
func (t *Typings) take(key string) *progressRow {
	t.header.typedInto.Store(true)
	var row *progressRow
	for i := range t.page.rows {
		if t.page.rows[i].key.Load() == hashKey(key) {
			row = &t.page.rows[i]
		}
	}
	if row == nil && len(t.answered) >= answeredRows {
		row = t.answered[0]
	} else if row == nil {
		row = &t.page.rows[0]
		for i := range t.page.rows {
			if other := &t.page.rows[i]; other.began.Load() < row.began.Load() {
				row = other
			}
		}
		if !slices.Contains(t.answered, row) {
			t.page.forgotten.Store(max(t.page.forgotten.Load(), row.began.Load()))
		}
	}
	t.answered = slices.DeleteFunc(t.answered, func(r *progressRow) bool { return r == row })
	delete(t.cutOff, row)
	row.key.Store(0)
	return row
}

// Progress is one attempt at a request that types a series of pieces. A later attempt must go through
// the same pieces and kept values in the same order. It is for one goroutine.
type Progress struct {
	// Resumed says that an earlier attempt began to type.
	Resumed bool
	// Delivered counts the bytes of the pieces that this attempt has written or passed, as far as it knows them.
	Delivered int

	typings *Typings
	key     string
	pid     int64
	// row is this attempt's own until its first write, and then shared.
	row    *progressRow
	shared bool
	// piece and kept count what this attempt has been through.
	piece uint64
	kept  uint32
}

// Keep returns value, or the one that an earlier attempt kept at this step.
func (p *Progress) Keep(value uint64) uint64 {
	p.typings.change(func() {
		if p.kept < p.row.keptCount.Load() {
			value = p.row.kept[p.kept].Load()
			return
		}
		p.row.kept[p.kept].Store(value)
		p.row.keptCount.Store(p.kept + 1)
	})
	p.kept++
	return value
}

// Typed reports that an earlier attempt wrote all of the next piece.
func (p *Progress) Typed() bool { return p.row.position.Load()&pieceMask>>pieceShift > p.piece }

// Partial reports that an earlier attempt wrote some of the next piece, or all.
func (p *Progress) Partial() bool {
	return p.Typed() || p.row.position.Load()&(writing|bytesMask) != 0
}

// Skip passes over the next piece if it is Typed.
func (p *Progress) Skip() bool {
	typed := p.Typed()
	if typed {
		p.piece++
	}
	return typed
}

// Write has send deliver what is left of the next piece. send makes each system call through counted.
// If it fails part of the way, the request can type no more.
func (p *Progress) Write(piece []byte, send func(rest []byte, counted Counter) error) error {
	if p.Skip() {
		p.Delivered += len(piece)
		return nil
	}
	position, checksum := p.row.position.Load(), crc32.ChecksumIEEE(piece)
	done := int(position & bytesMask)
	p.Delivered += done
	switch {
	case position&writing != 0:
		return ErrInsideWrite
	case position&abandoned != 0, done > 0 && (done > len(piece) || checksum != p.row.checksum.Load()):
		return ErrAbandoned
	}
	p.typings.change(func() {
		p.share()
		p.row.checksum.Store(checksum)
	})
	err := send(piece[done:], func(write func() (int, error)) (int, error) {
		p.typings.writes.RLock()
		defer p.typings.writes.RUnlock()
		if p.typings.released {
			return 0, ErrClosed
		}
		p.row.position.Or(writing)
		n, err := write()
		if done += n; done == len(piece) {
			p.row.position.Store((p.piece + 1) << pieceShift)
		} else {
			p.row.position.Store(p.piece<<pieceShift | uint64(done))
		}
		p.Delivered += n
		return n, err
	})
	if err != nil && done > 0 {
		p.typings.change(func() { p.row.position.Or(abandoned) })
	}
	p.piece++
	return err
}

// A Counter makes one write to a terminal, and keeps its count.
type Counter func(write func() (int, error)) (int, error)

func (p *Progress) share() {
	if p.shared || p.key == "" {
		return
	}
	row := p.typings.take(p.key)
	row.position.Store(0)
	row.began.Store(time.Now().UnixNano())
	row.pid.Store(p.pid)
	row.keptCount.Store(p.kept)
	for i := range p.kept {
		row.kept[i].Store(p.row.kept[i].Load())
	}
	row.key.Store(hashKey(p.key))
	p.row, p.shared = row, true
}

// End says that the attempt is over. If its caller is there to be answered, it will not come again.
func (p *Progress) End(answered bool) {
	if !p.shared {
		return
	}
	t := p.typings
	t.change(func() {
		p.row.position.Or(ended)
		if delete(t.cutOff, p.row); answered && !slices.Contains(t.answered, p.row) {
			t.answered = append(t.answered, p.row)
		}
	})
}
