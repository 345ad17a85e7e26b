package ptyio

import (
	"bytes"
	"slices"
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
