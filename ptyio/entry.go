package ptyio

import "encoding/binary"

// An EntryKind is something that happened to the screen and is not in the output.
type EntryKind uint8

// The kinds' values are stored.
const (
	// Snapshot starts a segment with the whole state of the emulator.
	Snapshot EntryKind = iota + 1
	// Resize changes the screen's size to Cols and Rows.
	Resize
	// Tidy turns off the modes that a killed program left on.
	Tidy
	// Skip passes over the output up to To, which made the emulator panic.
	Skip
)

// An Entry of a log's index takes effect after the output before Offset.
type Entry struct {
	Kind       EntryKind
	Offset     int64
	Cols, Rows int
	To         int64
	// Position orders the entries of one log.
	Position int64

	// Made is when a snapshot was taken or a resize made, in Unix nanoseconds.
	Made int64
	// Archived says that a snapshot's bytes are in an Archive, and that it may share its Position
	// with the entry before it. It is not stored.
	Archived bool
}

// entrySize is that of the fixed fields, which a snapshot's bytes follow.
const entrySize = 1 + 8 + 8 + 8 + 2 + 2

func (e Entry) encode(snapshot []byte) []byte {
	item := append(make([]byte, 0, entrySize+len(snapshot)), byte(e.Kind))
	for _, field := range []int64{e.Offset, e.To, e.Made} {
		item = binary.LittleEndian.AppendUint64(item, uint64(field))
	}
	item = binary.LittleEndian.AppendUint16(item, uint16(e.Cols))
	item = binary.LittleEndian.AppendUint16(item, uint16(e.Rows))
	return append(item, snapshot...)
}

func decodeEntry(item []byte, position int64) Entry {
	order := binary.LittleEndian
	return Entry{
		Kind: EntryKind(item[0]), Position: position,
		Offset: int64(order.Uint64(item[1:])), To: int64(order.Uint64(item[9:])), Made: int64(order.Uint64(item[17:])),
		Cols: int(order.Uint16(item[25:])), Rows: int(order.Uint16(item[27:])),
	}
}
