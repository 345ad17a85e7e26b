package output

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"unicode"

	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// This file searches the rendered lines of a pane's output, in constant memory.
//
// Rendering is the slow part, so a long run of plain lines whose bytes lack a word that the pattern
// needs is left out, all but a screenful at each end. The terminal is then just as it would have
// been, and so is every line that is reported.

const (
	// grepChunk is how much output is read at a time, and pieceSize how much is judged at a time.
	grepChunk = 256 << 10
	pieceSize = 2 << 10
	// A longer line than maxLine is searched in parts, which share overlap bytes.
	maxGrepLine = 256 << 10
	overlap     = 4 << 10
)

// GrepTotals count the output that was searched, and that which is no longer kept.
type GrepTotals struct{ Bytes, Dropped int64 }

type search struct {
	ctx     context.Context
	pattern *Pattern
	around  int
	report  func(messages.Match) error
	err     error

	terminal *vtgrid.Terminal
	line     []byte
	// open is a match that still lacks some of its context. before holds the last lines that are in
	// no match's context, and adjoins says that there were no others.
	open    *messages.Match
	before  [][]byte
	adjoins bool

	chunk, text []byte
}

// Grep reports the lines of a view that match, with so many around each, until report fails. It
// leaves their Pane and Command to the caller.
func Grep(view ptyio.View, pattern *Pattern, around int, report func(messages.Match) error) (totals GrepTotals, _ error) {
	s := &search{ctx: view.Call(), pattern: pattern, around: around, report: report}
	at := view.Start()
	totals.Dropped = at
	s.chunk = make([]byte, min(grepChunk, view.End-at))
	for {
		reached, err := s.stretch(view, at)
		totals.Bytes += reached - at
		if s.err != nil || !errors.Is(err, ptyio.ErrEvicted) {
			return totals, cmp.Or(s.err, err, context.Cause(s.ctx))
		}
		if at = view.KeptFrom(reached); at == reached {
			at = view.End // Nothing says how the screen stood there.
		}
		if totals.Dropped += at - reached; at == view.End {
			return totals, nil
		}
	}
}

// stretch searches from the screen at an offset to the end, or to a gap.
func (s *search) stretch(view ptyio.View, from int64) (reached int64, err error) {
	if s.terminal, err = ScreenAt(view, from); err != nil {
		return from, err
	}
	s.terminal.KeepTabs = true
	s.terminal.TranscribeAll(s.take)
	s.before, s.adjoins = s.before[:0], false
	for _, entry := range view.Entries {
		if entry.Kind == ptyio.Snapshot || entry.Offset <= from || entry.Offset > view.End {
			continue
		}
		if err = s.play(view, entry.Offset); err != nil {
			break
		}
		ApplyEntry(s.terminal, entry)
	}
	if err == nil {
		err = s.play(view, view.End)
	}
	s.terminal.Pending(s.take)
	s.close()
	return s.terminal.Offset(), err
}

func (s *search) play(view ptyio.View, to int64) error {
	for at := s.terminal.Offset(); at < to && s.err == nil; at = s.terminal.Offset() {
		n, err := view.ReadSome(s.chunk[:min(to-at, int64(len(s.chunk)))], at)
		if err != nil {
			return err
		}
		s.feed(s.chunk[:n])
	}
	return s.err
}

// feed draws a chunk, less the middle of each run of lines that cannot match.
func (s *search) feed(chunk []byte) {
	drawn := 0
	run := bytes.IndexByte(chunk, '\n') + 1
	for at := run; s.pattern.needles != nil && run > 0; {
		end := pieceEnd(chunk, at)
		if end == at || !s.barren(chunk[at:end]) {
			if from, to := s.middle(chunk[run:at]); from < to {
				if s.draw(chunk[drawn : run+from]); s.terminal.Flowing() {
					s.terminal.SetOffset(s.terminal.Offset() + int64(to-from))
					from = to
				}
				drawn = run + from
			}
			if run = end; end == at {
				break
			}
		}
		at = end
	}
	s.draw(chunk[drawn:])
}

// pieceEnd is the end of some whole lines from at, or at itself if there are none.
func pieceEnd(chunk []byte, at int) int {
	least := min(at+pieceSize, len(chunk))
	if next := bytes.IndexByte(chunk[least:], '\n'); next >= 0 {
		return least + next + 1
	}
	return at + bytes.LastIndexByte(chunk[at:least], '\n') + 1
}

func (s *search) barren(lines []byte) bool {
	var plain bool
	s.text, plain = stripped(s.text[:0], lines)
	return plain && !s.pattern.mayMatch(s.text)
}

// middle is what may be left out of some barren lines. Those before it take the cursor to an empty
// last row, those after it fill the screen again, and both may be needed as context.
// Blank lines do not count, since a transcript has them only between others.
func (s *search) middle(lines []byte) (from, to int) {
	_, rows := s.terminal.Size()
	to = len(lines)
	for wanted := rows + s.around + 1; wanted > 0 && from < to; {
		start := from
		if from += bytes.IndexByte(lines[from:], '\n') + 1; s.inked(lines[start:from]) {
			wanted--
		}
	}
	for wanted := rows + s.around + 1; wanted > 0 && from < to; {
		end := to
		if to = bytes.LastIndexByte(lines[:to-1], '\n') + 1; s.inked(lines[to:end]) {
			wanted--
		}
	}
	return from, to
}

func (s *search) inked(line []byte) bool {
	s.text, _ = stripped(s.text[:0], line)
	return bytes.ContainsFunc(s.text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func (s *search) draw(output []byte) {
	for step := range slices.Chunk(output, pieceSize) {
		if s.err == nil {
			// The report may fail while the step is drawn.
			stopped := draw(s.ctx, s.terminal, step)
			s.err = cmp.Or(s.err, stopped)
		}
	}
}

func (s *search) take(text []byte, endOfLine bool) {
	switch {
	case endOfLine && len(s.line) == 0:
		s.judge(text)
	case endOfLine:
		s.judge(append(s.line, text...))
		s.line = s.line[:0]
	default:
		if s.line = append(s.line, text...); len(s.line) > maxGrepLine {
			shared := s.line[len(s.line)-overlap:]
			if s.judge(s.line) {
				shared = nil
			}
			s.line = append(s.line[:0], bytes.ToValidUTF8(shared, nil)...)
		}
	}
}

func (s *search) judge(line []byte) (matched bool) {
	switch matched = s.pattern.matches(s.ctx, line, s.terminal.LineFinished()); {
	case matched:
		s.close()
		s.open = &messages.Match{Line: string(line), Cursor: s.terminal.LineEnd(), Adjoins: s.adjoins}
		for _, earlier := range s.before {
			s.open.Before = append(s.open.Before, string(earlier))
		}
		s.before, s.adjoins = s.before[:0], s.around > 0
	case s.open != nil:
		s.open.After = append(s.open.After, string(line))
	case s.around > 0:
		var spare []byte
		if len(s.before) == s.around {
			spare, s.before, s.adjoins = s.before[0], s.before[1:], false
		}
		s.before = append(s.before, append(spare[:0], line...))
	}
	if s.open != nil && len(s.open.After) == s.around {
		s.close()
	}
	return matched
}

func (s *search) close() {
	if s.open != nil && s.err == nil {
		s.err = s.report(*s.open)
	}
	s.open = nil
}
