package recording

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
	"unicode/utf8"

	"tty7/internal/output"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// castHeader is the first line of an asciicast, version 2.
type castHeader struct {
	Version   int    `json:"version"`
	Width     int    `json:"width"`
	Height    int    `json:"height"`
	Timestamp int64  `json:"timestamp"`
	Title     string `json:"title,omitempty"`
	Env       struct {
		Term string `json:"TERM"`
	} `json:"env"`
}

// A cast is an export in progress. Its terminal follows the output, so that what is not in the
// output, such as the screen at a late start, can be given as a redraw.
type cast struct {
	out      *json.Encoder
	err      error
	terminal *vtgrid.Terminal
	// began and now are in Unix milliseconds.
	began, now int64
	// partial is the start of a character whose end is in the next event.
	partial []byte
}

// Export writes the recording as an asciicast. Each gap has a marker.
func (r *Reader) Export(out io.Writer) (exported, dropped int64, err error) {
	c := &cast{out: json.NewEncoder(out)}
	c.out.SetEscapeHTML(false)
	var output []byte
	previous := &header{Facts: Facts{Stopped: true}}
	for _, b := range r.index().blocks {
		if !previous.Facts.Stopped {
			dropped += b.Offset - previous.end()
		}
		previous = &b.header
		d, err := b.details()
		if err == nil {
			output, err = b.output(output[:0])
		}
		if errors.Is(err, ptyio.ErrEvicted) {
			dropped += b.Size
			continue
		}
		if err == nil && (c.terminal == nil || c.terminal.Offset() < b.Offset) {
			err = c.resume(r, b)
		} else if err == nil {
			c.apply(b.Entries, func(e ptyio.Entry) bool { return e.Position <= b.Position })
		}
		if err != nil {
			return exported, dropped, err
		}
		if c.play(b, d.ticks, output); c.err != nil {
			break
		}
		exported += b.Size
	}
	if c.terminal == nil {
		return 0, dropped, errors.New("nothing of the recording can be read")
	}
	return exported, dropped, c.err
}

// resume starts at a block that follows no other.
func (c *cast) resume(r *Reader, b *block) error {
	snapshot, err := r.Snapshot(ptyio.Entry{Offset: b.Offset, Position: b.Position, Archived: true})
	if err != nil {
		return err
	}
	next, err := vtgrid.Restore(snapshot)
	if err != nil {
		return err
	}
	if c.terminal == nil {
		first := castHeader{Version: 2, Timestamp: b.Began / 1000, Title: r.Facts().Name}
		first.Width, first.Height = next.Size()
		first.Env.Term = "xterm-256color"
		c.began, c.now, c.err = b.Began, b.Began, c.out.Encode(first)
	} else {
		c.now = max(c.now, b.Began)
		c.event("m", fmt.Sprintf("%d bytes are not in the recording", b.Offset-c.terminal.Offset()))
		c.resize(next.Size())
	}
	if c.terminal = next; b.Offset > 0 {
		c.redraw()
	}
	return nil
}

func (c *cast) play(b *block, ticks []Tick, output []byte) {
	entries := slices.DeleteFunc(slices.Clone(b.Entries), func(e ptyio.Entry) bool { return e.Position <= b.Position })
	for {
		at := c.terminal.Offset()
		if entries = c.apply(entries, func(e ptyio.Entry) bool { return e.Offset <= at }); c.terminal.Offset() > at {
			continue
		}
		if at >= b.end() {
			return
		}
		for len(ticks) > 0 && ticks[0].Offset <= at {
			ticks = ticks[1:]
		}
		to := b.end()
		if len(ticks) > 0 {
			to, c.now = min(to, ticks[0].Offset), max(c.now, ticks[0].Time)
		}
		if len(entries) > 0 {
			to = min(to, entries[0].Offset)
		}
		c.print(output[at-b.Offset : to-b.Offset])
	}
}

// apply carries out the leading entries that are due, and returns the rest.
func (c *cast) apply(entries []ptyio.Entry, due func(ptyio.Entry) bool) []ptyio.Entry {
	for ; len(entries) > 0 && due(entries[0]); entries = entries[1:] {
		entry := entries[0]
		if c.now = max(c.now, entry.Made/int64(time.Millisecond)); entry.Kind == ptyio.Resize {
			c.resize(entry.Cols, entry.Rows)
		}
		if output.ApplyEntry(c.terminal, entry); entry.Kind == ptyio.Tidy {
			c.redraw()
		}
	}
	return entries
}

func (c *cast) resize(cols, rows int) {
	if oldCols, oldRows := c.terminal.Size(); cols != oldCols || rows != oldRows {
		c.event("r", fmt.Sprintf("%dx%d", cols, rows))
	}
}

func (c *cast) redraw() {
	c.partial = c.partial[:0]
	c.event("o", string(c.terminal.AppendRedraw(nil)))
}

// print gives whole characters only, since an event is a JSON string.
func (c *cast) print(output []byte) {
	c.terminal.Write(output)
	text := append(c.partial, output...)
	whole := len(text)
	for i := max(0, len(text)-utf8.UTFMax+1); i < whole; i++ {
		if !utf8.FullRune(text[i:]) {
			whole = i
		}
	}
	if whole > 0 {
		c.event("o", string(text[:whole]))
	}
	c.partial = append(text[:0], text[whole:]...)
}

func (c *cast) event(code, data string) {
	if c.err == nil {
		c.err = c.out.Encode([3]any{float64(c.now-c.began) / 1000, code, data})
	}
}
