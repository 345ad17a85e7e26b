// Package seek follows a pane's output for a line that matches, and passes over the echo of what
// was typed. It renders through a terminal of its own, so it costs the pane nothing.
package seek

import (
	"errors"
	"slices"

	"tty7/internal/pane/replay"
	"tty7/internal/pane/shell"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// maxLine bounds the memory for a line that never ends. Its end is what is kept.
const maxLine = 1 << 20

// A Seeker searches what was printed since some text was typed.
type Seeker struct {
	matches func(line []byte) bool
	from    int64
	player  *replay.Player
	echo    echo
	line    []byte
	found   *string
}

// New starts where the text was typed.
func New(matches func(line []byte) bool, typed Typed) *Seeker {
	return &Seeker{matches: matches, from: typed.Offset, echo: newEcho(typed, matches)}
}

// Advance searches on to the view's end, and returns the first matching line if there is one.
func (s *Seeker) Advance(view ptyio.View) (*string, error) {
	for {
		err := s.play(view)
		if !errors.Is(err, ptyio.ErrEvicted) {
			return s.found, err
		}
		if s.player != nil {
			s.from = s.player.Terminal.Offset()
		}
		s.player, s.line = nil, nil
		kept := view.KeptFrom(s.from)
		if s.found != nil || kept <= s.from || kept == view.End {
			return s.found, nil
		}
		s.from, s.echo = kept, echo{}
	}
}

func (s *Seeker) play(view ptyio.View) error {
	if s.player == nil {
		player, err := replay.Open(view, s.from)
		if err != nil {
			return err
		}
		s.follow(player)
	}
	if err := s.player.Play(view, view.End); err != nil {
		return err
	}
	s.searchScreen()
	return nil
}

func (s *Seeker) follow(player *replay.Player) {
	s.player = player
	player.Terminal.OnOSC = s.mark
	player.Terminal.Transcribe(vtgrid.Output, s.take)
}

// searchScreen works on a copy, because the screen's lines will come again.
func (s *Seeker) searchScreen() {
	trial := Seeker{matches: s.matches, echo: s.echo.unfinished(), line: slices.Clip(s.line), found: s.found}
	s.player.Terminal.Pending(trial.take)
	s.found = trial.found
}

// mark ends the transcript where a line editor starts or stops, so each line is known as its or not.
func (s *Seeker) mark(body []byte, _ int64) {
	mark, isMark := shell.ParseMark(body)
	editing := mark.Kind == shell.PromptEnd
	if !isMark || editing == s.echo.editing || !editing && !slices.Contains([]byte{shell.LineEntered, shell.CommandStart, shell.CommandEnd}, mark.Kind) {
		return
	}
	s.player.Terminal.Pending(s.take)
	s.player.Terminal.Transcribe(vtgrid.Output, s.take)
	s.echo.editing, s.echo.submitting = editing, false
}

func (s *Seeker) take(text []byte, endOfLine bool) {
	if s.line = append(s.line, text...); len(s.line) > maxLine {
		s.line = slices.Clone(s.line[maxLine/2:])
	}
	if !endOfLine {
		return
	}
	// A transcript drops the blank that ends a prompt such as ">>> ".
	matched := s.found == nil && (s.matches(s.line) || s.echo.onScreen && s.matches(append(s.line, ' ')))
	if matched && !s.echo.hides(string(s.line)) {
		s.found = new(string(s.line))
	}
	s.line, s.echo.pastFirst = s.line[len(s.line):], true
}
