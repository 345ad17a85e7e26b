package output

import (
	"bytes"
	"errors"
	"io"

	"tty7/ptyio"
)

// Raw writes the range's bytes. It returns how many of them had been evicted.
func (r Range) Raw(out io.Writer) (dropped int64, err error) {
	chunk := make([]byte, min(chunkSize, r.To-r.From))
	for at := r.From; at < r.To; {
		n, err := r.View.ReadSome(chunk[:min(chunkSize, r.To-at)], at)
		if errors.Is(err, ptyio.ErrEvicted) {
			start := min(r.View.KeptFrom(at+1), r.To)
			dropped, at = dropped+start-at, start
			continue
		}
		if err == nil {
			_, err = out.Write(chunk[:n])
		}
		if err != nil {
			return dropped, err
		}
		at += int64(n)
	}
	return dropped, nil
}

// Tail is the end of the range that holds its last count lines of bytes.
func (r Range) Tail(count int) Range {
	chunk := make([]byte, min(chunkSize, r.To-r.From))
	// The last byte belongs to the last line, even if it is a newline.
	for end := r.To - 1; end > r.From; {
		start := max(r.From, end-chunkSize)
		data := chunk[:end-start]
		if r.View.Read(data, start) != nil {
			break
		}
		for at := bytes.LastIndexByte(data, '\n'); at >= 0; at = bytes.LastIndexByte(data[:at], '\n') {
			if count--; count == 0 {
				return Range{r.View, start + int64(at) + 1, r.To}
			}
		}
		end = start
	}
	return r
}

// AfterFirstLine is the range less its first line of bytes.
func (r Range) AfterFirstLine() Range {
	chunk := make([]byte, min(chunkSize, r.To-r.From))
	for r.From < r.To {
		data := chunk[:min(chunkSize, r.To-r.From)]
		if r.View.Read(data, r.From) != nil {
			break
		}
		if at := bytes.IndexByte(data, '\n'); at >= 0 {
			return Range{r.View, r.From + int64(at) + 1, r.To}
		}
		r.From += int64(len(data))
	}
	return r
}
