package ptyio

import "golang.org/x/sys/unix"

// erase zeroes whole pages and frees them. MADV_DONTNEED would free nothing of a shared file.
func erase(pages []byte) {
	if err := unix.Madvise(pages, unix.MADV_REMOVE); err != nil {
		clear(pages)
	}
}

// erase zeroes a whole slot.
func (*Memory) erase(place mapping) { erase(place.bytes) }
