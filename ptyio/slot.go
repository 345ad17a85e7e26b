package ptyio

import (
	"fmt"
)

// A Slot is all that one pane keeps in the shared memory.
type Slot struct {
	Log *Log
	// Notes holds the pane's commands.
	Notes *Ring
	// Typings holds how far its latest requests have got with their typing.
	Typings *Typings

	memory *Memory
	place  mapping
	header *header
	first  *firstPage
}

// A firstPage says what shares the page of a slot's header. A new record goes beside the current one and
// never over it, so there are two places for one.
type firstPage struct {
	records [2]Span
	// launch holds a short one, and index and output the heads of those areas.
	launch, index, output Span
}

// firstPages has every layout that a running pane may have. With the last, a pane that has printed only a
// prompt takes one page.
var firstPages = [...]firstPage{
	{records: [2]Span{{128, 1984}, {2112, 1984}}},
	{records: [2]Span{{128, 1152}, {1280, 1152}}, launch: Span{2432, 768}, index: Span{3200, 320}, output: Span{3520, 576}},
}

// largeRecords are the places for those that do not fit the first page.
var largeRecords = [2]Span{{64 << 10, 192 << 10}, {256 << 10, 192 << 10}}

func (m *Memory) slotAt(place mapping) *Slot {
	head := headerOf(place)
	first := &firstPages[head.layout.Load()]
	index, output := place.part(indexAt, outputAt), place.part(outputAt, outputAt+head.capacity.Load())
	index.head, output.head = first.index.of(place.bytes), first.output.of(place.bytes)
	slot := &Slot{
		memory: m, place: place, header: head, first: first, Typings: m.typingsAt(place),
		Notes: &Ring{bounds: &head.notes, area: place.part(notesAt, indexAt)},
		Log:   &Log{serial: m.serials.Add(1), header: head, total: &m.kept, index: &Ring{bounds: &head.index, area: index}, area: output},
	}
	m.slots.Store(slot.Log.serial, slot)
	return slot
}

// Address is how a message names the slot. Memory.Slot finds it again.
func (s *Slot) Address() uint64 { return s.Log.serial }

// Claim gives the slot to a pane. Its log must have a snapshot and its record must be saved.
func (s *Slot) Claim(pane uint64) { s.header.pane.Store(pane) }

// Pane is the pane that claimed the slot.
func (s *Slot) Pane() uint64 { return s.header.pane.Load() }

// Parsed is the offset up to which the log's output has had its effects.
func (s *Slot) Parsed() int64 { return s.header.parsed.Load() }

// SetParsed moves that offset.
func (s *Slot) SetParsed(offset int64) { s.header.parsed.Store(offset) }

// WriteKeys calls write, which gives the terminal up to size bytes of a person's keys and saves their
// count. StopTyping waits for it.
func (s *Slot) WriteKeys(size int, write func()) {
	s.memory.writes.RLock()
	defer s.memory.writes.RUnlock()
	s.header.writing.Store(int64(size))
	write()
	s.header.writing.Store(0)
}

// UnsureKeys is the size of a WriteKeys that never returned. It tells of that once.
func (s *Slot) UnsureKeys() int64 { return s.header.writing.Swap(0) }

// Record is the bytes last saved. They are valid until the next save.
func (s *Slot) Record() []byte {
	current := s.header.record.Load()
	at, size := current>>32, current&(1<<32-1)
	return s.place.bytes[at : at+size]
}

// SaveRecord replaces the record, wholly or not at all.
func (s *Slot) SaveRecord(record []byte) error {
	current := int(s.header.record.Load() >> 32)
	for _, place := range [...]Span{s.first.records[0], s.first.records[1], largeRecords[0], largeRecords[1]} {
		if place.At != current && len(record) <= place.Size {
			copy(place.of(s.place.bytes), record)
			s.header.record.Store(uint64(place.At)<<32 | uint64(len(record)))
			return nil
		}
	}
	return fmt.Errorf("a pane's record of %d bytes does not fit", len(record))
}

// Release empties the slot for another pane. Nothing may write to it any more.
func (s *Slot) Release() {
	s.memory.slots.Delete(s.Log.serial)
	s.Log.release()
	s.Notes.released.Store(true)
	s.releaseReplies()
	if s.place.texts.bytes != nil {
		s.place.texts.erase()
	}
	s.Typings.release()
	s.header.pane.Store(0)
	s.place.erase()
	s.memory.lock.Lock()
	defer s.memory.lock.Unlock()
	s.memory.free = append(s.memory.free, s.place)
}
