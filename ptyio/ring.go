package ptyio

import (
	"encoding/binary"
	"iter"
	"sync/atomic"
)

const lengthSize = 4

type bounds struct{ head, tail atomic.Int64 }

// A Ring is a queue of items in shared memory. An item's position never changes and is never reused.
type Ring struct {
	*bounds
	area     area
	released atomic.Bool
}

// Push adds an item, dropping the oldest to make room. It must be far smaller than the ring.
func (r *Ring) Push(item []byte) (position int64) {
	for !r.fits(len(item)) {
		r.dropBefore(r.after(r.head.Load()))
	}
	position = r.tail.Load()
	r.area.write(binary.LittleEndian.AppendUint32(nil, uint32(len(item))), position)
	r.area.write(item, position+lengthSize)
	r.tail.Store(position + lengthSize + int64(len(item)))
	return position
}

// Get copies the item at a position, unless it has been dropped.
func (r *Ring) Get(position int64) ([]byte, bool) {
	next := r.after(position)
	if !r.holds(position) {
		return nil, false
	}
	item := make([]byte, next-position-lengthSize)
	r.area.read(item, position+lengthSize)
	return item, r.holds(position)
}

// All yields each item's position and a copy of it, oldest first, skipping any dropped meanwhile.
func (r *Ring) All() iter.Seq2[int64, []byte] {
	return func(yield func(int64, []byte) bool) {
		for position, tail := r.head.Load(), r.tail.Load(); position < tail && !r.released.Load(); {
			item, held := r.Get(position)
			if held && !yield(position, item) {
				return
			}
			if held {
				position += lengthSize + int64(len(item))
			}
			position = max(position, r.head.Load())
		}
	}
}

// Oldest is the position of the oldest item.
func (r *Ring) Oldest() int64 { return r.head.Load() }

func (r *Ring) holds(position int64) bool { return position >= r.head.Load() && !r.released.Load() }

func (r *Ring) used() int64 { return r.tail.Load() - r.head.Load() }

func (r *Ring) fits(size int) bool {
	return r.tail.Load()+lengthSize+int64(size) <= r.area.reach(r.head.Load())
}

func (r *Ring) after(position int64) int64 {
	var length [lengthSize]byte
	r.area.read(length[:], position)
	return position + lengthSize + int64(binary.LittleEndian.Uint32(length[:]))
}

func (r *Ring) dropBefore(position int64) { r.area.free(r.head.Swap(position), position) }
