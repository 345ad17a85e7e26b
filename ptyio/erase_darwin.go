package ptyio

import (
	"bytes"
	"slices"

	"golang.org/x/sys/unix"
)

// erase zeroes whole pages. macOS cannot free them through a mapping, and writing to a page that is
// still a hole would make it take room.
func erase(pages []byte) {
	zeros := make([]byte, pageSize)
	for page := range slices.Chunk(pages, len(zeros)) {
		if !bytes.Equal(page, zeros) {
			clear(page)
		}
	}
}

// erase zeroes a whole slot through the file, since reading its holes would bring each into memory.
// Only APFS can do that.
func (m *Memory) erase(place mapping) {
	// fpunchhole_t is laid out as the start of fstore_t is.
	hole := unix.Fstore_t{Offset: place.at, Length: int64(len(place.bytes))}
	if unix.FcntlFstore(m.file.Fd(), unix.F_PUNCHHOLE, &hole) != nil {
		erase(place.bytes)
	}
}
