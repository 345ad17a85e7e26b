// Package recording keeps a pane's output on disk, and reads it back at the offsets that it had in
// the pane's log.
//
// A recording is a directory of zstd files, each a row of blocks. A block is a skippable frame that
// describes it, then an ordinary frame of its output, so `zstd -dc *` prints just the output. Each
// block starts with a snapshot and has its own checksums, so damage costs only the block it is in.
//
// A block is written whole once it is large enough to compress well. Until then its output goes, a
// piece a second, into a tail file, which is removed when the whole block is safely on disk.
package recording

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"
	"github.com/vmihailenco/msgpack/v5"

	"tty7/internal/session"
	"tty7/ptyio"
)

const (
	// version numbers the format of a block. Fields may be added to its header without raising it.
	version = 1
	// skippableMagic is one of the sixteen with which a zstd decoder passes over a frame.
	skippableMagic = "\x57\x2a\x4d\x18"
	signature      = "tty7"
	// A block's prefix is skippableMagic, that frame's size, signature, version, and the header's
	// size and checksum. The header follows, and then the details, which end the frame.
	prefixSize = 4 + 4 + 4 + 1 + 4 + 4
	// maxDecoded is above the largest details or output that a block can have.
	maxDecoded = 2 * ptyio.MaxSnapshot
)

var (
	errDamaged = errors.New("a block is damaged")
	errNewer   = errors.New("a block was written by a newer tty7")
)

// Facts describe a pane as it was at the end of a block.
type Facts struct {
	Name, Workspace string
	Cols, Rows      int
	// Resized and Cleared are as in session.Record.
	Resized, Cleared int64
	// Exited says that the pane's process has ended, and Stopped that its recording was turned off.
	Exited, Stopped bool
}

// A Tick says that the output before Offset had been read by Time, in Unix milliseconds.
type Tick struct{ Offset, Time int64 }

// A header is what is known of a block without decompressing it. It is stored by field name.
type header struct {
	// Serial orders a recording's blocks. A Piece has that of the block that will replace it.
	Serial int64
	Piece  bool `msgpack:",omitempty"`
	// Offset and Size place the output in the log, and Stored is the size of its frame.
	Offset, Size, Stored int64
	// Lost counts the output just before the block that the disk was too full or too slow for.
	Lost int64 `msgpack:",omitempty"`
	// Position is that of the last entry that the snapshot takes into account, and Through that of
	// the last before the block's end.
	Position, Through int64
	HasSnapshot       bool
	// Began and Ended are in Unix milliseconds.
	Began, Ended int64
	Facts        Facts
	// Entries are those that are not snapshots.
	Entries  []ptyio.Entry     `msgpack:",omitempty"`
	Commands []session.Command `msgpack:",omitempty"`
}

func (h *header) end() int64 { return h.Offset + h.Size }

// lostAfter counts the output that is missing between the previous block, if there is one, and this.
func (h *header) lostAfter(previous *header) int64 {
	if previous == nil || previous.Facts.Stopped {
		return h.Lost
	}
	return h.Offset - previous.end()
}

// details are the part of a block that only some readers need.
type details struct {
	snapshot []byte
	ticks    []Tick
}

// The fastest level keeps up with any terminal, and a window larger than a block would only cost memory.
var encoder = sync.OnceValue(func() *zstd.Encoder {
	return must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(2*blockSize), zstd.WithZeroFrames(true)))
})

var decoder = sync.OnceValue(func() *zstd.Decoder {
	return must(zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxDecoded), zstd.WithDecoderConcurrency(0)))
})

// must is for calls that fail only if this package is wrong.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A scratch is where a block is put together. They are pooled, since a flood would otherwise keep the
// collector busy, and an idle pane should hold none.
type scratch struct{ frame, block []byte }

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// encode gives the bytes of a block that will lie at this place in its file, and fills in h.Stored.
// It returns where in them the details start.
func (s *scratch) encode(h *header, d details, output []byte, at int64) (data []byte, detailsAt int) {
	s.frame = encoder().EncodeAll(output, s.frame[:0])
	h.Stored = int64(len(s.frame))
	var packed bytes.Buffer
	packer := msgpack.NewEncoder(&packed)
	packer.UseCompactInts(true)
	if err := packer.Encode(h); err != nil {
		panic(err)
	}
	extra := encoder().EncodeAll(d.encode(), nil)
	order := binary.LittleEndian
	detailsAt = prefixSize + packed.Len()
	data = append(s.block[:0], skippableMagic...)
	data = order.AppendUint32(data, uint32(detailsAt-8+len(extra)))
	data = append(append(data, signature...), version)
	data = order.AppendUint32(data, uint32(packed.Len()))
	data = order.AppendUint32(data, checksum(data, packed.Bytes(), at))
	s.block = append(append(append(data, packed.Bytes()...), extra...), s.frame...)
	return s.block, detailsAt
}

// checksum takes in the block's place, so that a search for the next block after damage cannot find
// one that a pane merely printed.
func checksum(prefix, packed []byte, at int64) uint32 {
	return crc32.Update(crc32.Update(uint32(at), crc32.IEEETable, prefix[:prefixSize-4]), crc32.IEEETable, packed)
}

// A block is a header and where the rest is.
type block struct {
	header
	path                string
	detailsAt, outputAt int64
	// damaged is set by the first reader to find it so.
	damaged atomic.Bool
}

// readBlock reads the header at a place in a file of this size.
func readBlock(file *os.File, at, size int64) (*block, error) {
	if at+prefixSize > size {
		return nil, errDamaged
	}
	prefix := make([]byte, prefixSize)
	if _, err := file.ReadAt(prefix, at); err != nil {
		return nil, err
	}
	order := binary.LittleEndian
	b := &block{
		path:      file.Name(),
		detailsAt: at + prefixSize + int64(order.Uint32(prefix[13:])),
		outputAt:  at + 8 + int64(order.Uint32(prefix[4:])),
	}
	if string(prefix[:4]) != skippableMagic || string(prefix[8:12]) != signature || b.detailsAt > b.outputAt || b.outputAt > size {
		return nil, errDamaged
	}
	packed := make([]byte, b.detailsAt-at-prefixSize)
	if _, err := file.ReadAt(packed, at+prefixSize); err != nil {
		return nil, err
	}
	switch {
	case checksum(prefix, packed, at) != order.Uint32(prefix[17:]):
		return nil, errDamaged
	case prefix[12] > version:
		return nil, errNewer
	case msgpack.Unmarshal(packed, &b.header) != nil || b.outputAt+b.Stored > size:
		return nil, errDamaged
	}
	return b, nil
}

// output appends the block's output to dst.
func (b *block) output(dst []byte) ([]byte, error) {
	output, err := b.decode(dst, b.outputAt, b.outputAt+b.Stored)
	if err == nil && int64(len(output)-len(dst)) != b.Size {
		return nil, b.condemn()
	}
	return output, err
}

func (b *block) details() (details, error) {
	data, err := b.decode(nil, b.detailsAt, b.outputAt)
	if err != nil {
		return details{}, err
	}
	d, whole := decodeDetails(data)
	if !whole {
		return d, b.condemn()
	}
	return d, nil
}

// sound reads all of the block, to learn whether it is damaged.
func (b *block) sound() bool {
	if _, err := b.details(); err == nil {
		_, _ = b.output(nil)
	}
	return !b.damaged.Load()
}

// decode gives ptyio.ErrEvicted for a block that is damaged or has been removed.
func (b *block) decode(dst []byte, from, to int64) ([]byte, error) {
	file, err := os.Open(b.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, b.condemn()
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	frame := make([]byte, to-from)
	if _, err = file.ReadAt(frame, from); err == nil {
		dst, err = decoder().DecodeAll(frame, dst)
	}
	if err != nil {
		return nil, b.condemn()
	}
	return dst, nil
}

func (b *block) condemn() error {
	b.damaged.Store(true)
	return ptyio.ErrEvicted
}

// encode gives the snapshot after its length, and then each tick as its distance from the last.
func (d details) encode() []byte {
	data := append(binary.AppendUvarint(nil, uint64(len(d.snapshot))), d.snapshot...)
	var last Tick
	for _, tick := range d.ticks {
		data = binary.AppendVarint(binary.AppendVarint(data, tick.Offset-last.Offset), tick.Time-last.Time)
		last = tick
	}
	return data
}

func decodeDetails(data []byte) (d details, whole bool) {
	size, n := binary.Uvarint(data)
	if n <= 0 || size > uint64(len(data)-n) {
		return d, false
	}
	d.snapshot = data[n : n+int(size)]
	var last Tick
	for rest := bytes.NewReader(data[n+int(size):]); rest.Len() > 0; {
		further, err1 := binary.ReadVarint(rest)
		later, err2 := binary.ReadVarint(rest)
		if err1 != nil || err2 != nil {
			return d, false
		}
		last = Tick{last.Offset + further, last.Time + later}
		d.ticks = append(d.ticks, last)
	}
	return d, true
}
