package pane

import (
	"tty7/internal/host/config"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
	"tty7/vtgrid"
)

func init() { onRequest((*actor).resize) }

// Resize sets the pane's size.
func (p *Pane) Resize(request messages.ResizePane) (messages.PaneSize, error) {
	return ask[messages.PaneSize](p, request)
}

func (a *actor) resize(request messages.ResizePane) (messages.PaneSize, error) {
	cols, rows, err := sizeOr(request.Cols, request.Rows, a.record.Cols, a.record.Rows)
	if err == nil && (cols != a.record.Cols || rows != a.record.Rows) {
		a.slot.Log.Note(ptyio.Entry{Kind: ptyio.Resize, Offset: a.screen.Offset(), Cols: cols, Rows: rows})
		a.screen.Resize(cols, rows)
		a.record.Cols, a.record.Rows, a.record.Resized, a.changed = cols, rows, a.screen.Offset(), true
		a.commit()
		a.cutIfFull()
		a.archive()
		_ = proc.Resize(a.master, cols, rows) // an ended pane has a screen and no terminal
	}
	return messages.PaneSize{Pane: a.ID, Cols: cols, Rows: rows}, err
}

func (a *actor) noteCleared() { a.record.Cleared, a.changed = a.screen.Offset(), true }

// sizeOr checks a size in which a zero stands for the usual value.
func sizeOr(cols, rows, usualCols, usualRows int) (int, int, error) {
	if cols == 0 {
		cols = usualCols
	}
	if rows == 0 {
		rows = usualRows
	}
	if cols < config.MinCols || cols > config.MaxCols || rows < config.MinRows || rows > config.MaxRows {
		return 0, 0, messages.Failf("a pane has %d to %d columns and %d to %d rows, not %d by %d",
			config.MinCols, config.MaxCols, config.MinRows, config.MaxRows, cols, rows)
	}
	return cols, rows, nil
}

func describeScreen(screen *vtgrid.Terminal) *messages.Screen {
	caret, modes := screen.Cursor(), screen.Modes()
	described := &messages.Screen{
		Title: screen.Title(),
		Caret: messages.Caret{Row: caret.Row, Col: caret.Col, Visible: caret.Visible},
		Modes: messages.Modes{AltScreen: modes.AltScreen, BracketedPaste: modes.BracketedPaste, CursorKeys: modes.CursorKeys, Mouse: modes.Mouse != vtgrid.MouseOff},
	}
	described.Cols, described.Rows = screen.Size()
	for _, span := range screen.Spans() {
		has := func(attr vtgrid.Attr) bool { return span.Style.Attrs&attr != 0 }
		described.Spans = append(described.Spans, messages.Span{
			Row: span.Row, Col: span.Col, Text: span.Text, Fg: span.Style.Fg.String(), Bg: span.Style.Bg.String(),
			Bold: has(vtgrid.Bold), Dim: has(vtgrid.Dim), Italic: has(vtgrid.Italic), Blink: has(vtgrid.Blink),
			Inverse: has(vtgrid.Inverse), Hidden: has(vtgrid.Hidden), Strike: has(vtgrid.Strike),
			Underline: span.Style.Underline != vtgrid.UnderlineNone,
		})
	}
	return described
}
