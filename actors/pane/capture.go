package pane

import (
	"context"
	"errors"
	"io"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tty7/internal/pane/replay"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// reactionTime is the longest that a capture waits for a pane to react to a send.
const reactionTime = 300 * time.Millisecond

// reacted is answered by a still once the pane has reacted to the last send.
type reacted struct{ request messages.Capture }

// A still is a pane at one moment.
type still struct {
	view             ptyio.View
	resized, cleared int64
	ended            bool
	// lines is the live screen, if fromScreen says that the capture needs nothing else.
	fromScreen bool
	lines      []string
	screen     *messages.Screen
}

func init() { onSubscription[reacted]() }

func (r reacted) check(a *actor, need *need) any {
	if last := a.lastInput; a.record.Exit == nil && !last.sent.IsZero() && time.Since(last.at) < reactionTime {
		answered := a.lastOutput.After(last.at) && (a.atPrompt(need) && a.echoDrawn(need) || a.wantsInput(need))
		if !answered && !need.passed(last.at.Add(reactionTime)) {
			return nil
		}
	}
	now := still{view: a.view(), resized: a.record.Resized, cleared: a.record.Cleared, ended: a.record.Exit != nil}
	whole := r.request.Since == nil && r.request.Command == 0 && !r.request.Scrollback
	switch {
	case r.request.Screen:
		now.fromScreen, now.lines = true, a.screen.ScreenLines()
	case r.request.Plain && whole && a.screen.Modes().AltScreen:
		now.fromScreen, now.lines = true, replay.Shown(a.screen)
	}
	if r.request.Styled {
		now.screen = describeScreen(a.screen)
	}
	return now
}

// echoDrawn reports that a shell has had time to show keys that ran nothing.
func (a *actor) echoDrawn(need *need) bool {
	return a.record.Freed > a.lastInput.stamp || need.passed(a.lastOutput.Add(inputTime))
}

// Capture writes the pane's output to out.
func (p *Pane) Capture(ctx context.Context, request messages.Capture, out io.Writer) (messages.Captured, error) {
	now, err := await[still](ctx, p, reacted{request})
	if err != nil {
		return messages.Captured{}, err
	}
	span, scope, err := p.spanOf(request, now)
	if err != nil {
		return messages.Captured{}, err
	}
	result := messages.Captured{Cursor: now.view.End, Screen: now.screen}
	var evicted int64
	switch {
	case now.fromScreen:
		err = writeLines(out, now.lines, request.Tail)
	case request.Plain:
		evicted, err = span.Text(out, scope, request.Tail)
	default:
		if span.To == now.view.End && !now.ended {
			span.To = max(span.From, lastWholeRune(span))
			result.Cursor = span.To
		}
		evicted, err = writeRaw(out, span, request.Tail)
	}
	// A tail need not reach back to what was evicted.
	evicted = max(evicted, min(now.view.Start(), span.To)-span.From)
	result.Bytes, result.Dropped = span.To-span.From-evicted, evicted
	return result, err
}

// spanOf is the range that a capture covers, and how much of the screen at its start belongs to it.
func (p *Pane) spanOf(request messages.Capture, now still) (replay.Range, vtgrid.Scope, error) {
	span := replay.Range{View: now.view, From: now.view.Start(), To: now.view.End}
	switch {
	case request.Command != 0:
		found, err := p.command(request.Command)
		span.From, span.To = min(found.From, span.To), min(found.To, span.To)
		return span, vtgrid.Output, err
	case request.Since != nil && (*request.Since < 0 || *request.Since > span.To):
		return span, 0, messages.Failf("%d is no cursor of pane %%%d, whose output ends at %d", *request.Since, p.ID, span.To)
	case request.Since != nil:
		span.From = *request.Since
		return span, vtgrid.Changes, nil
	case !request.Scrollback && request.Plain:
		span.From = max(span.From, now.resized, now.cleared)
	case !request.Scrollback:
		span.From = max(span.From, now.resized)
	}
	return span, vtgrid.Everything, nil
}

func writeRaw(out io.Writer, span replay.Range, tail int) (evicted int64, err error) {
	if tail > 0 {
		span = span.Tail(tail)
	}
	valid := transform.NewWriter(out, unicode.UTF8.NewDecoder())
	evicted, err = span.Raw(valid)
	return evicted, errors.Join(err, valid.Close())
}

// lastWholeRune is the range's end, or just before a character whose last bytes are still to come.
func lastWholeRune(span replay.Range) int64 {
	last := make([]byte, min(span.To-span.From, utf8.UTFMax-1))
	if span.View.Read(last, span.To-int64(len(last))) == nil {
		for i := range last {
			if utf8.RuneStart(last[i]) && !utf8.FullRune(last[i:]) {
				return span.To - int64(len(last)-i)
			}
		}
	}
	return span.To
}

func writeLines(out io.Writer, lines []string, tail int) error {
	if tail > 0 {
		lines = lines[max(0, len(lines)-tail):]
	}
	for _, line := range lines {
		if _, err := io.WriteString(out, line+"\n"); err != nil {
			return err
		}
	}
	return nil
}
