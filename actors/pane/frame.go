package pane

import (
	"context"
	"errors"

	"tty7/internal/output"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
	"tty7/vtgrid"
)

// This file is the one way in which a job reads a pane's screen.

// getFrame is answered by a paneFrame with the parts that it asks for.
type getFrame struct {
	// Settled first waits for the pane to react to the last send.
	Settled bool
	// Rows asks for Lines. AltLines does so only on the alternate screen, and joins wrapped rows.
	Rows, AltLines bool
	// Styled asks for Screen, and State for State, Device and Signal.
	Styled, State bool
}

// A paneFrame is a pane at one moment.
type paneFrame struct {
	Log              ptyio.Extent
	Resized, Cleared int64
	Ended            bool
	// FromScreen says that Lines is set.
	FromScreen bool
	Lines      []string
	Screen     *messages.Screen
	// State is a snapshot of the terminal, Device is its path, and Signal is the one that ended its process.
	State  []byte
	Device string
	Signal int
}

func (a *actor) frame(get getFrame, need *session.Need) any {
	if get.Settled && !a.Reacted(need) {
		return nil
	}
	frame := frameOf(a.Session, a.log(), get)
	if get.State {
		frame.Device = proc.Device(a.terminal.Master)
	}
	return frame
}

func frameOf(s *session.Session, log ptyio.Extent, get getFrame) paneFrame {
	frame := paneFrame{Log: log, Resized: s.Resized, Cleared: s.Cleared, Ended: s.Exit != nil}
	switch {
	case get.Rows:
		frame.FromScreen, frame.Lines = true, s.Screen.ScreenLines()
	case get.AltLines && s.Screen.Modes().AltScreen:
		frame.FromScreen, frame.Lines = true, output.Shown(s.Screen)
	}
	if get.Styled {
		frame.Screen = describeScreen(s.Screen)
	}
	if get.State {
		frame.State = s.Screen.AppendSnapshot(nil)
	}
	if s.Exit != nil {
		frame.Signal = s.Exit.Signal
	}
	return frame
}

// screen is the job's own copy of the pane's terminal.
func (p handle) screen(ctx context.Context, settled bool) (*vtgrid.Terminal, paneFrame, error) {
	now, err := await[paneFrame](ctx, p, getFrame{Settled: settled, State: true})
	if err != nil {
		return nil, now, err
	}
	terminal, err := vtgrid.Restore(now.State)
	return terminal, now, err
}

// sendScreen streams a snapshot of the terminal now, or as it was at a cursor.
func (p handle) sendScreen(ctx context.Context, request messages.GetScreen) (sent messages.ScreenSent, err error) {
	var screen *vtgrid.Terminal
	if request.At == nil {
		screen, _, err = p.screen(ctx, true)
	} else {
		screen, err = p.screenAt(ctx, *request.At)
	}
	if err != nil {
		return sent, err
	}
	sent.Cursor = screen.Offset()
	sent.Cols, sent.Rows = screen.Size()
	_, err = streamOf(ctx).Write(screen.AppendSnapshot(nil))
	return sent, err
}

func (p handle) screenAt(ctx context.Context, cursor int64) (*vtgrid.Terminal, error) {
	log, err := ask[ptyio.Extent](ctx, p, getLog{})
	if err == nil {
		err = checkCursor(p.ID, cursor, log.End)
	}
	if err != nil {
		return nil, err
	}
	screen, err := output.ScreenAt(p.view(ctx, log), cursor)
	return screen, p.noScreen(cursor, err)
}

func (p handle) noScreen(offset int64, err error) error {
	if errors.Is(err, ptyio.ErrEvicted) {
		return messages.Failf("the output of pane %%%d at cursor %d is no longer kept", p.ID, offset)
	}
	return err
}

var (
	caretShapes = [...]string{
		vtgrid.CursorBlinkingBlock: "block", vtgrid.CursorBlock: "block",
		vtgrid.CursorBlinkingUnderline: "underline", vtgrid.CursorUnderline: "underline",
		vtgrid.CursorBlinkingBar: "bar", vtgrid.CursorBar: "bar",
	}
	underlineStyles = [...]string{
		vtgrid.UnderlineDouble: "double", vtgrid.UnderlineCurly: "curly", vtgrid.UnderlineDotted: "dotted", vtgrid.UnderlineDashed: "dashed",
	}
)

func describeScreen(screen *vtgrid.Terminal) *messages.Screen {
	caret, modes := screen.Cursor(), screen.Modes()
	described := &messages.Screen{
		Title: screen.Title(),
		Caret: messages.Caret{Row: caret.Row, Col: caret.Col, Visible: caret.Visible, Shape: caretShapes[caret.Shape]},
		Modes: messages.Modes{AltScreen: modes.AltScreen, BracketedPaste: modes.BracketedPaste, CursorKeys: modes.CursorKeys, Mouse: modes.Mouse != vtgrid.MouseOff},
	}
	described.Cols, described.Rows = screen.Size()
	for _, span := range screen.Spans() {
		has := func(attr vtgrid.Attr) bool { return span.Style.Attrs&attr != 0 }
		described.Spans = append(described.Spans, messages.Span{
			Row: span.Row, Col: span.Col, Text: span.Text, Fg: span.Style.Fg.String(), Bg: span.Style.Bg.String(),
			Bold: has(vtgrid.Bold), Dim: has(vtgrid.Dim), Italic: has(vtgrid.Italic), Blink: has(vtgrid.Blink),
			Inverse: has(vtgrid.Inverse), Hidden: has(vtgrid.Hidden), Strike: has(vtgrid.Strike),
			Underline: span.Style.Underline != vtgrid.UnderlineNone, UnderlineStyle: underlineStyles[span.Style.Underline],
			UnderlineColor: span.Style.UnderlineColor.String(), Link: span.Style.Link,
		})
	}
	return described
}
