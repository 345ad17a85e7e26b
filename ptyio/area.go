package ptyio

import (
	"bytes"
	"os"
)

var pageSize = int64(os.Getpagesize())

// An area is a mapped part of the shared file, a whole number of pages, addressed by offsets that wrap around.
type area struct {
	bytes []byte
	file  *os.File
	at    int64
	// head, if there is one, holds the first bytes ever in place of the area's first page.
	head []byte
}

func (a area) size() int64 { return int64(len(a.bytes)) }

func (a area) part(start, end int64) area {
	return area{bytes: a.bytes[start:end], file: a.file, at: a.at + start}
}

// from is the bytes from offset up to where the head ends or the area wraps.
func (a area) from(offset int64) []byte {
	if offset < int64(len(a.head)) {
		return a.head[offset:]
	}
	return a.bytes[offset%a.size():]
}

func (a area) read(into []byte, offset int64) {
	for done := 0; done < len(into); {
		done += copy(into[done:], a.from(offset+int64(done)))
	}
}

func (a area) write(data []byte, offset int64) {
	for done := 0; done < len(data); {
		done += copy(a.from(offset+int64(done)), data[done:])
	}
}

// peek copies at most size bytes of from(offset), without giving a page to any that are unwritten.
func (a area) peek(offset int64, size int) ([]byte, error) {
	data := make([]byte, min(size, len(a.from(offset))))
	if offset < int64(len(a.head)) {
		a.read(data, offset)
		return data, nil
	}
	_, err := a.file.ReadAt(data, a.at+offset%a.size())
	return data, err
}

// reach is the offset up to which one may write while the bytes from oldest on are wanted.
func (a area) reach(oldest int64) int64 { return pageStart(oldest) + a.size() }

// free erases the pages from the one that holds start up to the one that holds end.
func (a area) free(start, end int64) {
	for start, end = pageStart(start), pageStart(end); start < end; {
		first := start % a.size()
		pages := a.part(first, min(a.size(), first+end-start))
		pages.erase()
		start += pages.size()
	}
}

// erase zeroes the area and gives its pages back to the kernel. It goes through the file, because even
// reading a hole through the mapping would make it take memory.
func (a area) erase() {
	if punchHole(a.file, a.at, a.size()) != nil {
		a.clearWritten()
	}
}

// clearWritten is erase for a file system that cannot make holes.
func (a area) clearWritten() {
	page, zeros := make([]byte, pageSize), make([]byte, pageSize)
	for start := int64(0); start < a.size(); start += pageSize {
		if _, err := a.file.ReadAt(page, a.at+start); err != nil || !bytes.Equal(page, zeros) {
			clear(a.bytes[start:][:pageSize])
		}
	}
}

func pageStart(offset int64) int64 { return offset - offset%pageSize }
