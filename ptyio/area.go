package ptyio

import "os"

var pageSize = int64(os.Getpagesize())

// An area is mapped memory, a whole number of pages, addressed by offsets that wrap around.
type area []byte

// from is the bytes from offset up to where the area wraps.
func (a area) from(offset int64) []byte { return a[offset%int64(len(a)):] }

func (a area) read(into []byte, offset int64) {
	copy(into[copy(into, a.from(offset)):], a)
}

func (a area) write(data []byte, offset int64) {
	copy(a, data[copy(a.from(offset), data):])
}

// reach is the offset up to which one may write while the bytes from oldest on are wanted.
func (a area) reach(oldest int64) int64 { return pageStart(oldest) + int64(len(a)) }

// free zeroes, and gives back to the kernel, the pages from the one that holds start up to the one
// that holds end.
func (a area) free(start, end int64) {
	for start, end = pageStart(start), pageStart(end); start < end; {
		pages := a.from(start)
		pages = pages[:min(int64(len(pages)), end-start)]
		erase(pages)
		start += int64(len(pages))
	}
}

func pageStart(offset int64) int64 { return offset - offset%pageSize }
