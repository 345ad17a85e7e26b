package output

import (
	"errors"
	"io"

	"tty7/ptyio"
	"tty7/vtgrid"
)

// A Range is a stretch of a log.
type Range struct {
	View     ptyio.View
	From, To int64
}

const (
	// A few bytes can draw a whole screen, so a range's text is held to maxGrowth times its size,
	// plus freeText. Real programs stay far below that.
	maxGrowth = 8
	freeText  = 8 << 20
	// textStep is how much is played between checks of that limit.
	textStep = 1 << 10
)

// ErrTooMuchText follows the part of a range's text that was within the limit.
var ErrTooMuchText = errors.New("the rest of the text is left out: the output's escape sequences draw many times their own size, so read it raw")

// Text writes the lines that the range drew, with their tabs, or only the last tail of them. It
// returns how many of the range's bytes had been evicted.
func (r Range) Text(out io.Writer, scope vtgrid.Scope, tail int) (dropped int64, err error) {
	lines := lineWriter{out: out}
	if tail > 0 {
		var count int
		if r, count, err = r.lastLines(scope, tail); err != nil {
			return 0, err
		}
		lines.skip = max(0, count-tail)
	}
	return r.transcribe(scope, &lines)
}

// lastLines finds a short end of the range that has more than tail lines, and counts them. Its first
// line may lack its start. Only Everything gives the same lines from wherever it begins.
func (r Range) lastLines(scope vtgrid.Scope, tail int) (end Range, count int, err error) {
	for segments := 1; ; segments *= 4 {
		end = r
		if scope == vtgrid.Everything {
			end.From = max(r.From, r.segmentsBack(segments))
		}
		counter := lineWriter{out: io.Discard}
		_, err := end.transcribe(scope, &counter)
		if counter.open {
			counter.lines++
		}
		if err != nil || counter.lines > tail || end.From == r.From {
			return end, counter.lines, err
		}
	}
}

// segmentsBack is where the last count segments start, or 0 if there are no more than that.
func (r Range) segmentsBack(count int) int64 {
	for i := len(r.View.Entries) - 1; i > 0; i-- {
		if entry := r.View.Entries[i]; entry.Kind == ptyio.Snapshot && entry.Offset <= r.To {
			if count--; count == 0 {
				return entry.Offset
			}
		}
	}
	return 0
}

// transcribe starts again from the next kept byte whenever it meets a gap, or eviction overtakes it.
func (r Range) transcribe(scope vtgrid.Scope, lines *lineWriter) (dropped int64, err error) {
	lines.room = freeText + maxGrowth*(r.To-r.From)
	for at := r.From; ; {
		if lines.open {
			lines.write(nil, true) // What follows a gap is no part of the line before it.
		}
		start := max(at, min(r.View.KeptFrom(at), r.To))
		dropped += start - at
		at, err = Range{r.View, start, r.To}.transcribeKept(scope, lines)
		if !errors.Is(err, ptyio.ErrEvicted) {
			return dropped, err
		}
		if r.View.KeptFrom(at) <= at || at == r.To {
			return dropped + r.To - at, nil
		}
	}
}

func (r Range) transcribeKept(scope vtgrid.Scope, lines *lineWriter) (reached int64, err error) {
	player, err := OpenPlayer(r.View, r.From)
	if err != nil {
		return r.From, err
	}
	terminal := player.Terminal
	terminal.KeepTabs = true
	terminal.Transcribe(scope, lines.write)
	for more := true; more && err == nil && lines.err == nil; more = terminal.Offset() < r.To {
		err = player.Play(r.View, min(r.To, terminal.Offset()+textStep))
	}
	var covering []string
	if scope == vtgrid.Everything && terminal.Modes().AltScreen {
		// The main screen's text has begun, so it is finished before the screen that covers it.
		covering = Shown(terminal)
		terminal.Tidy()
	}
	terminal.Pending(lines.write)
	for _, line := range covering {
		lines.write([]byte(line), true)
	}
	return terminal.Offset(), errors.Join(lines.err, err)
}

// Shown is the text of the screen on show, with wrapped rows joined.
func Shown(terminal *vtgrid.Terminal) (lines []string) {
	// A copy, because a transcript cannot be stopped.
	copied, err := vtgrid.Restore(terminal.AppendSnapshot(nil))
	if err != nil {
		return terminal.ScreenLines()
	}
	var line []byte
	take := func(text []byte, endOfLine bool) {
		if line = append(line, text...); endOfLine {
			lines, line = append(lines, string(line)), line[:0]
		}
	}
	copied.Transcribe(vtgrid.Everything, take)
	copied.Pending(take)
	return lines
}

// lineWriter writes a transcript, less its first skip lines.
type lineWriter struct {
	out         io.Writer
	skip, lines int
	// open says that the last line has begun and not ended.
	open bool
	room int64
	err  error
}

var newline = []byte{'\n'}

func (w *lineWriter) write(text []byte, endOfLine bool) {
	w.room -= int64(len(text) + len(newline))
	if w.room < 0 && w.err == nil {
		w.err = ErrTooMuchText
	}
	if w.lines >= w.skip && w.err == nil {
		if _, w.err = w.out.Write(text); endOfLine && w.err == nil {
			_, w.err = w.out.Write(newline)
		}
	}
	if w.open = !endOfLine; endOfLine {
		w.lines++
	}
}
