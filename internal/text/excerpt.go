package text

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"
)

// This file cuts a stream of text down to what its reader has room for, and counts the rest.

const (
	// MinBytes leaves room for the line that says what is left out.
	MinBytes = 64
	// slack is how much more than is needed may pile up before it is cut, so that cutting is rare.
	slack = 64 << 10
)

// Limits are applied in this order. Zero is no limit.
type Limits struct {
	// Head and Tail keep so many of the first and of the last lines.
	Head, Tail int
	// Bytes keeps the start and the end, with a line between them that says how much is left out.
	// The three together take no more than this.
	Bytes int
}

// Omitted is how much was left out. Lines counts the line ends in it.
type Omitted struct{ Bytes, Lines int64 }

func (o *Omitted) add(text []byte) {
	o.Bytes += int64(len(text))
	o.Lines += int64(bytes.Count(text, []byte{'\n'}))
}

// A Excerpt holds what may be wanted until Finish, in memory that depends on the limits alone.
type Excerpt struct {
	out    io.Writer
	limits Limits
	kept   []byte
	lines  int
	// ends is what Head and Tail left out, and middle what Bytes has so far.
	ends, middle Omitted
	// nextCut is the size of kept at which to cut again.
	nextCut int
}

// NewExcerpt writes to out.
func NewExcerpt(out io.Writer, limits Limits) *Excerpt { return &Excerpt{out: out, limits: limits} }

func (w *Excerpt) Write(data []byte) (int, error) {
	if w.limits == (Limits{}) {
		return w.out.Write(data)
	}
	wanted := w.head(data)
	w.ends.add(data[len(wanted):])
	w.kept = append(w.kept, wanted...)
	if len(w.kept) > w.nextCut {
		w.cut()
		w.nextCut = 2*len(w.kept) + slack
	}
	return len(data), nil
}

func (w *Excerpt) head(data []byte) []byte {
	if w.limits.Head == 0 {
		return data
	}
	end := 0
	for ; w.lines < w.limits.Head; w.lines++ {
		length := bytes.IndexByte(data[end:], '\n')
		if length < 0 {
			return data
		}
		end += length + 1
	}
	return data[:end]
}

func (w *Excerpt) cut() {
	from, to := 0, 0
	switch size := w.limits.Bytes; {
	case w.limits.Tail > 0:
		to = lastLines(w.kept, w.limits.Tail)
		w.ends.add(w.kept[:to])
	case size > 0 && len(w.kept) > 2*size:
		from, to = size, len(w.kept)-size
		w.middle.add(w.kept[from:to])
	}
	w.kept = append(w.kept[:from], w.kept[to:]...)
}

// lastLines is where the last count lines start.
func lastLines(text []byte, count int) int {
	end := max(len(text)-1, 0) // The last byte belongs to the last line, even if it ends it.
	for ; count > 0 && end >= 0; count-- {
		end = bytes.LastIndexByte(text[:end], '\n')
	}
	return end + 1
}

// Finish writes the excerpt.
func (w *Excerpt) Finish() (Omitted, error) {
	w.cut()
	text := w.kept
	if size := w.limits.Bytes; size > 0 && len(text) > size {
		most := Omitted{w.middle.Bytes + int64(len(text)), w.middle.Lines + int64(len(text))}
		room := max(size-len(marker(most))-1, 0)
		start := startWithin(text, room/2)
		end := endWithin(text, room-len(start))
		w.middle.add(text[len(start) : len(text)-len(end)])
		if start = bytes.Clone(start); len(start) > 0 && start[len(start)-1] != '\n' {
			start = append(start, '\n')
		}
		text = append(append(start, marker(w.middle)...), end...)
	}
	var err error
	if len(text) > 0 {
		_, err = w.out.Write(text)
	}
	return Omitted{w.ends.Bytes + w.middle.Bytes, w.ends.Lines + w.middle.Lines}, err
}

func marker(o Omitted) string {
	return fmt.Sprintf("[... %d lines, %d bytes omitted ...]\n", o.Lines, o.Bytes)
}

// startWithin is the whole lines that fit or, if not even one does, the whole characters.
func startWithin(text []byte, size int) []byte {
	if end := bytes.LastIndexByte(text[:size], '\n'); end >= 0 {
		return text[:end+1]
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

func endWithin(text []byte, size int) []byte {
	start := len(text) - size
	if length := bytes.IndexByte(text[start-1:len(text)-1], '\n'); length >= 0 {
		return text[start+length:]
	}
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}
