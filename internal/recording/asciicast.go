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
	title    string
	terminal *vtgrid.Terminal
	// began and now are in Unix milliseconds.
	began, now int64
	// partial is the start of a character whose end is in the next event.
	partial []byte
}

// Export writes the recording as an asciicast. Each gap has a marker. While the disk fails, what it
// lacks is taken from the pane's log, if one is given, and has no timing.
func (r *Reader) Export(out io.Writer, log *ptyio.View) (exported, dropped int64, err error) {
	c := &cast{out: json.NewEncoder(out), title: r.Facts().Name}
	c.out.SetEscapeHTML(false)
	var output []byte
	var previous *header
	x := r.index()
	for _, b := range x.blocks {
		dropped += b.lostAfter(previous)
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
	if tried := r.recording.outcome.Load(); log != nil && tried != nil && c.err == nil {
		from := max(tried.from, x.last().end())
		kept, err := c.playLog(*log, from, x.last().Through)
		if err != nil {
			return exported, dropped, err
		}
		exported, dropped = exported+log.End-kept, dropped+kept-from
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
	if err == nil {
		c.jumpTo(next, b.Began)
	}
	return err
}

// playLog gives the output from an offset, and the entries after a position. It returns the first
// offset that the log still had.
func (c *cast) playLog(log ptyio.View, from, position int64) (int64, error) {
	b := &block{header: header{Offset: log.KeptFrom(from), Position: position}}
	b.Size = log.End - b.Offset
	data := make([]byte, b.Size)
	if err := log.Read(data, b.Offset); err != nil {
		return 0, err
	}
	jumps := c.terminal == nil || c.terminal.Offset() < b.Offset
	if jumps {
		next, err := output.ScreenAt(log, b.Offset)
		if err != nil {
			return 0, err
		}
		c.jumpTo(next, time.Now().UnixMilli())
	}
	b.Entries = slices.DeleteFunc(slices.Clone(log.Entries), func(e ptyio.Entry) bool {
		return e.Kind == ptyio.Snapshot || e.Offset < b.Offset || jumps && e.Offset == b.Offset
	})
	var ticks []Tick
	for offset := b.Offset; offset < log.End; offset += blockSize {
		ticks = append(ticks, Tick{Offset: offset})
	}
	c.play(b, ticks, data)
	return b.Offset, nil
}

// jumpTo goes on from a screen that does not follow from the output so far.
func (c *cast) jumpTo(next *vtgrid.Terminal, now int64) {
	if c.terminal == nil {
		first := castHeader{Version: 2, Timestamp: now / 1000, Title: c.title}
		first.Width, first.Height = next.Size()
		first.Env.Term = "xterm-256color"
		c.began, c.now, c.err = now, now, c.out.Encode(first)
	} else {
		c.now = max(c.now, now)
		c.event("m", fmt.Sprintf("%d bytes are not in the recording", next.Offset()-c.terminal.Offset()))
		c.resize(next.Size())
	}
	if c.terminal = next; next.Offset() > 0 {
		c.redraw()
	}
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
