package ptyio

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// MemoryVersion numbers the layout of the shared memory and of everything stored in it.
const MemoryVersion = 1

// A slot's layout. Only pages that are written take memory, so the gaps cost nothing.
const (
	slotStride  = 2 << 30
	notesAt     = 512 << 10
	indexAt     = 1 << 20
	outputAt    = 64 << 20
	journalSize = 4 << 20
	// receiptsSize holds about the last ten thousand changes.
	receiptsSize = 2 << 20
)

// header is the start of a pane's slot. A slot is in use while pane is not zero.
type header struct {
	pane       atomic.Uint64
	capacity   atomic.Int64
	start, end atomic.Int64
	parsed     atomic.Int64
	record     atomic.Uint64
	index      bounds
	notes      bounds
	replies    bounds
	// typedInto says that the page at progressAt is in use.
	typedInto atomic.Bool
	// writing is the size of the write of a person's keys that is in progress.
	writing atomic.Int64
	// layout is the slot's place in firstPages.
	layout atomic.Int64
}

// serverHeader is the start of slot 0.
type serverHeader struct {
	version     atomic.Int64
	unannounced atomic.Int64
	journal     bounds
	receipts    bounds
}

// Memory hands out the slots of the shared file. It is safe for concurrent use.
type Memory struct {
	// ArchiveOf gives a reader of a pane's archive, or nil if it has none. It is set before any View.
	ArchiveOf func(pane uint64) Archive

	file              *os.File
	server            *serverHeader
	journal, receipts *Ring
	kept              atomic.Int64
	// slots holds each *Slot in use by its address.
	slots   sync.Map
	serials atomic.Uint64
	// writes is held for reading around each counted write to a terminal.
	writes sync.RWMutex

	lock  sync.Mutex
	count int64
	free  []mapping
}

// A mapping is never unmapped, since a reader may still be copying from a slot that was released.
type mapping struct {
	area
	// replies is the slot's end, once that has been needed.
	replies area
	// texts comes before it, and is mapped in the same way.
	texts area
}

// OpenMemory maps the file, new or left by an earlier server, and returns the slots in use.
func OpenMemory(file *os.File) (*Memory, []*Slot, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	m := &Memory{file: file, count: info.Size() / slotStride}
	if m.count == 0 {
		if _, err := m.grow(); err != nil {
			return nil, nil, err
		}
	}
	own, err := m.mapSlot(0, indexAt+journalSize+receiptsSize)
	if err != nil {
		return nil, nil, err
	}
	m.server = (*serverHeader)(unsafe.Pointer(&own.bytes[0]))
	m.server.version.CompareAndSwap(0, MemoryVersion)
	if version := m.server.version.Load(); version != MemoryVersion {
		return nil, nil, fmt.Errorf("the panes' memory has version %d, and this build reads version %d", version, MemoryVersion)
	}
	m.journal = &Ring{bounds: &m.server.journal, area: own.part(indexAt, indexAt+journalSize)}
	m.receipts = &Ring{bounds: &m.server.receipts, area: own.part(indexAt+journalSize, own.size())}
	slots, err := m.findSlots()
	return m, slots, err
}

// Receipts is the ring of the latest changes that clients have asked for.
func (m *Memory) Receipts() *Ring { return m.receipts }

// Journal is the ring of events.
func (m *Memory) Journal() *Ring { return m.journal }

// Unannounced counts changes that were begun and are not yet in the Journal.
func (m *Memory) Unannounced() *atomic.Int64 { return &m.server.unannounced }

// Kept is the size of all logs, as of each one's newest segment.
func (m *Memory) Kept() int64 { return m.kept.Load() }

// Slot finds one by its address, unless it has been released.
func (m *Memory) Slot(address uint64) (*Slot, bool) {
	found, _ := m.slots.Load(address)
	slot, inUse := found.(*Slot)
	return slot, inUse
}

// Slots gives each slot that is in use.
func (m *Memory) Slots(yield func(*Slot) bool) {
	m.slots.Range(func(_, slot any) bool { return yield(slot.(*Slot)) })
}

// maxSlots is the limit on open panes.
const maxSlots = 16384

// NewSlot makes an empty slot whose log keeps limit bytes. Recovery ignores it until it is claimed.
func (m *Memory) NewSlot(limit int64) (*Slot, error) {
	capacity := capacityFor(limit)
	m.lock.Lock()
	defer m.lock.Unlock()
	var place mapping
	var err error
	if last := len(m.free) - 1; last >= 0 {
		place, m.free = m.free[last], m.free[:last]
	} else if m.count > maxSlots {
		return nil, fmt.Errorf("the limit of %d panes is reached; close some", maxSlots)
	} else if place.at, err = m.grow(); err != nil {
		return nil, err
	}
	if place.size() < outputAt+capacity {
		if place, err = m.mapSlot(place.at, outputAt+capacity); err != nil {
			return nil, err
		}
		// A server that died while it filled or emptied this slot left bytes in it.
		place.erase()
	}
	headerOf(place).capacity.Store(capacity)
	headerOf(place).layout.Store(int64(len(firstPages) - 1))
	return m.slotAt(place), nil
}

func (m *Memory) findSlots() ([]*Slot, error) {
	var slots []*Slot
	for at := int64(slotStride); at < m.count*slotStride; at += slotStride {
		// Read, not mapped: looking at a mapped hole would give it a page.
		var found header
		if _, err := m.file.ReadAt(unsafe.Slice((*byte)(unsafe.Pointer(&found)), unsafe.Sizeof(found)), at); err != nil {
			return nil, err
		}
		if found.pane.Load() == 0 {
			m.free = append(m.free, mapping{area: area{at: at}})
			continue
		}
		if layout := found.layout.Load(); layout >= int64(len(firstPages)) {
			return nil, fmt.Errorf("a pane's memory has layout %d, which only a newer build reads", layout)
		}
		place, err := m.mapSlot(at, outputAt+found.capacity.Load())
		if err != nil {
			return nil, err
		}
		slot := m.slotAt(place)
		if err := slot.Log.recover(); err != nil {
			return nil, err
		}
		slots = append(slots, slot)
	}
	return slots, nil
}

func (m *Memory) grow() (at int64, err error) {
	if err := m.file.Truncate((m.count + 1) * slotStride); err != nil {
		return 0, fmt.Errorf("cannot grow the panes' memory (see `ulimit -f`): %w", err)
	}
	m.count++
	return (m.count - 1) * slotStride, nil
}

func (m *Memory) mapSlot(at, size int64) (mapping, error) {
	bytes, err := unix.Mmap(int(m.file.Fd()), at, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return mapping{}, fmt.Errorf("cannot map a pane's memory (see `ulimit -v`): %w", err)
	}
	return mapping{area: area{bytes: bytes, file: m.file, at: at}}, nil
}

func headerOf(place mapping) *header { return (*header)(unsafe.Pointer(&place.bytes[0])) }
