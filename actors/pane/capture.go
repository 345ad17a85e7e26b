package pane

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"
	"unicode/utf8"

	"tty7/actors/supervise"
	"tty7/internal/output"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// shortTail is as many lines as are read from the log's end, and written, at once.
const shortTail = 500

// quickRead is several times what a full log takes to reach a reader that keeps up.
const quickRead = 250 * time.Millisecond

// capture streams the pane's output.
func (p handle) capture(ctx context.Context, request messages.Capture) (messages.Captured, error) {
	latest := request.Since == nil && request.Command == 0
	now, err := await[paneFrame](ctx, p, getFrame{
		Settled: true, Rows: request.Screen, AltLines: request.Plain && latest && !request.Scrollback, Styled: request.Styled,
	})
	if err != nil {
		return messages.Captured{}, err
	}
	span, scope, err := p.spanOf(ctx, request, now)
	if err != nil {
		return messages.Captured{}, err
	}
	missing := max(min(span.View.Start(), span.To)-span.From, 0)
	span.From += missing
	result := messages.Captured{Cursor: span.View.End, Screen: now.Screen}
	out := &lineCounter{Writer: streamOf(ctx)}
	var evicted int64
	switch {
	case now.FromScreen:
		err = writeLines(out, now.Lines, request.Tail)
	case request.Plain && scope == vtgrid.Everything && request.Tail > 0 && request.Tail <= shortTail:
		evicted, err = span.Text(out, scope, request.Tail)
	case request.Plain:
		evicted, err = p.whole(ctx, span, func(span output.Range) (int64, error) { return span.Text(out, scope, request.Tail) })
	default:
		if request.WholeRunes && span.To == span.View.End && !now.Ended {
			span.To = max(span.From, lastWholeRune(span))
			result.Cursor = span.To
		}
		wanted := span
		if request.Tail > 0 {
			wanted = span.Tail(request.Tail)
		}
		evicted, err = p.whole(ctx, wanted, func(span output.Range) (int64, error) { return span.Raw(out) })
	}
	if gap, found := errors.AsType[gapError](err); found && p.Recording != nil {
		result.Gaps, err = gap.bytes, nil // It costs only itself, since reading again would not mend it.
	}
	result.Bytes, result.Dropped = span.To-span.From-evicted-result.Gaps, missing+evicted
	if latest && !request.Plain && !request.Scrollback {
		result.Skipped = max(span.From-span.View.Start(), 0)
	}
	if now.FromScreen || latest && request.Tail > 0 && out.lines >= request.Tail {
		result.Dropped, result.Skipped = evicted, 0 // Nothing that was asked for is missing.
	}
	if err == nil && result.Screen != nil {
		err = sendSpans(streamOf(ctx), result.Screen)
	}
	return result, err
}

// A lineCounter counts the lines that are written, the last even if it is unfinished.
type lineCounter struct {
	io.Writer
	lines int
	open  bool
}

func (c *lineCounter) Write(data []byte) (int, error) {
	if len(data) > 0 {
		c.lines += bytes.Count(data[:len(data)-1], []byte{'\n'})
		if !c.open {
			c.lines++
		}
		c.open = data[len(data)-1] != '\n'
	}
	return c.Writer.Write(data)
}

// sendSpans streams a screen's spans if they might not fit its reply, and takes them out of it.
func sendSpans(out supervise.Stream, screen *messages.Screen) error {
	// A span has at most a row of text, so this many fit one message whatever they hold.
	const spansAtOnce = 200
	if screen.Cols*screen.Rows <= 1<<15 {
		return nil
	}
	for spans := range slices.Chunk(screen.Spans, spansAtOnce) {
		if err := out.Send(messages.Spans{Spans: spans}); err != nil {
			return err
		}
	}
	screen.Spans = nil
	return nil
}

// whole has write give a range to a reader that may be slow. It returns how much of the range's
// start was no longer kept, and fails if anything after that is missing.
func (p handle) whole(ctx context.Context, span output.Range, write func(output.Range) (dropped int64, err error)) (int64, error) {
	span, fill := span.WithSpare()
	if fill != nil && p.Actor != nil {
		// A quick reader holds the pane back for its moment. A slow one is given a copy.
		hold := holdLog{Search: rand.Uint64(), From: span.From}
		p.Actor.Hand(hold)
		defer p.Actor.Hand(releaseLog{hold.Search})
		_, _ = ask[ptyio.Extent](ctx, p, getLog{}) // By its answer the hold is in force.
		defer time.AfterFunc(quickRead, func() {
			defer p.Actor.Tell(releaseLog{hold.Search})
			_ = p.Actor.Try(func() error { fill(); return nil })
		}).Stop()
	}
	missing := max(min(span.View.KeptFrom(span.From), span.To)-span.From, 0)
	dropped, err := write(span)
	if err == nil && dropped > missing {
		err = gapError{p.ID, dropped - missing}
	}
	return missing, err
}

type gapError struct {
	pane  uint64
	bytes int64
}

func (e gapError) Error() string {
	return fmt.Sprintf("the output of pane %%%d is not whole: %d bytes after its start are no longer kept, or were dropped while it was being read", e.pane, e.bytes)
}

// checkCursor refuses a cursor that a pane whose output ends here never gave.
func checkCursor(pane uint64, cursor, end int64) error {
	if cursor < 0 || cursor > end {
		return messages.Failf("%d is no cursor of pane %%%d, whose output ends at %d", cursor, pane, end)
	}
	return nil
}

// spanOf is the range that a capture covers, and how much of the screen at its start belongs to it.
func (p handle) spanOf(ctx context.Context, request messages.Capture, now paneFrame) (output.Range, vtgrid.Scope, error) {
	view := p.view(ctx, now.Log)
	span := output.Range{View: view, To: view.End}
	switch {
	case request.Command != 0:
		found, err := p.command(ctx, request.Command)
		span.From, span.To = min(found.From, span.To), min(found.To, span.To)
		return span, vtgrid.Printed, err
	case request.Since != nil:
		span.From = *request.Since
		return span, vtgrid.Changes, checkCursor(p.ID, span.From, span.To)
	case !request.Scrollback && request.Plain:
		span.From = now.Cleared
	case !request.Scrollback:
		span.From = now.Resized
	}
	return span, vtgrid.Everything, nil
}

// lastWholeRune is the range's end, or just before a character whose last bytes are still to come.
func lastWholeRune(span output.Range) int64 {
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
