package output

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"tty7/internal/shell"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// This file follows a pane's output for a line that matches, and passes over the echo of what
// was typed. It renders through a terminal of its own, so it costs the pane nothing.

const (
	// A longer line than maxLine is searched in parts, each with the last half of the one before.
	maxLine = 128 << 10
	// Output is searched a line at a time for fineSteps lines, which tells just where a match ends.
	// Past that it is a flood, and goes by coarseStep bytes. A match there is played again to find its end.
	fineSteps  = 64
	coarseStep = 32 << 10
)

// A Line is one that matched, and the offset after it.
type Line struct {
	Text string
	End  int64
	// Groups are what the pattern's parentheses took. One that took no part is nil.
	Groups []*string
}

// A Seeker searches what was printed from some offset on.
type Seeker struct {
	// Skipped counts the bytes that were evicted before they could be searched.
	Skipped int64

	pattern *Pattern
	// ctx is the call's, and wanted is the end of the line to be found, if that is known.
	ctx    context.Context
	wanted string
	from   int64
	// expected is typing that the seeker has not yet reached.
	expected *Typed
	player   *Player
	echo     echo
	line     []byte
	found    *string
	peeked   []byte
}

// SeekFrom starts at an offset. typed is the last typing, whose echo it must pass over.
func SeekFrom(offset int64, pattern *Pattern, typed Typed) *Seeker {
	s := &Seeker{pattern: pattern, from: offset}
	if typed.Offset >= offset {
		s.Expect(typed)
	}
	return s
}

// Expect tells of typing at an offset that has not been searched.
func (s *Seeker) Expect(typed Typed) { s.expected = &typed }

// Offset is how far the search has got.
func (s *Seeker) Offset() int64 {
	if s.player == nil {
		return s.from
	}
	return s.player.Terminal.Offset()
}

// Advance searches on to the view's end, and returns the first matching line if there is one.
func (s *Seeker) Advance(view ptyio.View) (*Line, error) {
	for s.ctx = view.Call(); ; {
		line, err := s.play(view)
		if !errors.Is(err, ptyio.ErrEvicted) {
			return line, err
		}
		if s.found != nil {
			return s.pattern.found(s.ctx, *s.found, s.Offset()), nil
		}
		s.from, s.player, s.line = s.Offset(), nil, nil
		kept := view.KeptFrom(s.from)
		if kept <= s.from {
			return nil, nil
		}
		s.Skipped += kept - s.from
		s.from, s.echo = kept, echo{}
		if s.expected != nil && s.expected.Offset < kept {
			s.expected = nil
		}
	}
}

func (s *Seeker) play(view ptyio.View) (*Line, error) {
	if s.player == nil {
		player, err := OpenPlayer(view, s.from)
		if err != nil {
			return nil, err
		}
		s.follow(player)
	}
	for steps := 0; steps == 0 || s.Offset() < view.End; steps++ {
		from := s.Offset()
		if s.expected != nil && s.expected.Offset <= from {
			s.echo, s.expected = newEcho(*s.expected, func(line []byte) bool { return s.pattern.matchesShown(s.ctx, line, true) }), nil
		}
		least := from
		if steps >= fineSteps {
			least += coarseStep
		}
		to := s.lineEnd(view, least)
		if s.expected != nil {
			to = min(to, s.expected.Offset)
		}
		if err := s.player.Play(view, to); err != nil {
			return nil, err
		}
		s.searchScreen()
		switch {
		case s.found != nil && steps >= fineSteps:
			return s.pattern.found(s.ctx, *s.found, s.locate(view, from, to)), nil
		case s.found != nil:
			return s.pattern.found(s.ctx, *s.found, to), nil
		}
	}
	return nil, context.Cause(s.ctx)
}

// lineEnd is the offset after the first line feed from this one on. If none comes soon, it is some way on.
func (s *Seeker) lineEnd(view ptyio.View, offset int64) int64 {
	const peekSize = 256
	for stop := offset + coarseStep; offset < view.End; {
		if offset >= stop {
			return offset
		}
		size := min(peekSize, view.End-offset)
		s.peeked = slices.Grow(s.peeked[:0], peekSize)[:size]
		if view.Read(s.peeked, offset) != nil {
			break
		}
		if at := bytes.IndexByte(s.peeked, '\n'); at >= 0 {
			return offset + int64(at) + 1
		}
		offset += size
	}
	return view.End
}

// locate finds where, in a stretch that starts with a line, the one that was found ends.
func (s *Seeker) locate(view ptyio.View, from, to int64) int64 {
	player, err := OpenPlayer(view, from)
	if err != nil {
		return to
	}
	again := Seeker{pattern: s.pattern, ctx: s.ctx, wanted: *s.found}
	again.follow(player)
	for again.found == nil && again.Offset() < to {
		if player.Play(view, min(to, again.lineEnd(view, again.Offset()))) != nil {
			return to
		}
		again.searchScreen()
		player.Terminal.Flush()
	}
	return again.Offset()
}

func (s *Seeker) follow(player *Player) {
	s.player = player
	player.Terminal.OnOSC = s.mark
	// A full-screen program adds to a line that is there, and that line is news as a whole.
	if player.Terminal.Modes().AltScreen {
		player.Terminal.Transcribe(vtgrid.Changes, s.take)
	} else {
		player.Terminal.Transcribe(vtgrid.Output, s.take)
	}
}

// searchScreen works on a copy, because the screen's lines will come again.
func (s *Seeker) searchScreen() {
	trial := Seeker{pattern: s.pattern, ctx: s.ctx, wanted: s.wanted, player: s.player, echo: s.echo.unfinished(), line: slices.Clone(s.line), found: s.found}
	s.player.Terminal.Pending(trial.take)
	s.found = trial.found
}

// mark ends the transcript where a line editor starts or stops, so each line is known as its or not.
func (s *Seeker) mark(body []byte, _ int64) {
	mark, isMark := shell.ParseMark(body)
	editing := mark.Kind == shell.PromptEnd
	if mark.Kind == shell.CommandStart && mark.Token != "" {
		// What an earlier command left set, such as a scrolling region, must not cost this one its text.
		defer s.player.Terminal.Tidy()
	}
	if !isMark || editing == s.echo.editing || !editing && !slices.Contains([]byte{shell.LineEntered, shell.CommandStart, shell.CommandEnd}, mark.Kind) {
		return
	}
	s.player.Terminal.Pending(s.take)
	s.player.Terminal.Transcribe(vtgrid.Output, s.take)
	s.echo.editing, s.echo.submitting = editing, false
}

func (s *Seeker) take(text []byte, endOfLine bool) {
	if s.line = append(s.line, text...); !endOfLine && len(s.line) <= maxLine {
		return
	}
	matches, finished := s.pattern.matches, endOfLine && s.player.Terminal.LineFinished()
	if s.echo.onScreen {
		matches = s.pattern.matchesShown
	}
	if s.found == nil && bytes.HasSuffix(s.line, []byte(s.wanted)) && matches(s.ctx, s.line, finished) && !s.echo.hides(string(s.line)) {
		s.found = new(string(s.line))
	}
	if endOfLine {
		s.line, s.echo.pastFirst = s.line[:0], true
	} else {
		s.line = append(s.line[:0], bytes.ToValidUTF8(s.line[maxLine/2:], nil)...)
	}
}
