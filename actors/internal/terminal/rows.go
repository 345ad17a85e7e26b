package terminal

import (
	"context"

	"tty7/internal/pane/replay"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// GetGrid is answered by a Grid: if Settled, once the pane has reacted to the last send.
type GetGrid struct{ Settled bool }

// A Grid is a pane's terminal as a snapshot, and the log that led to it.
type Grid struct {
	State   []byte
	Log     ptyio.Extent
	Cleared int64
	Device  string
	Signal  int
}

// Rows is the pane's screen and what has scrolled off it.
func (p Pane) Rows(ctx context.Context, request messages.GetRows) (rows messages.Rows, err error) {
	grid, err := await[Grid](ctx, p, GetGrid{request.Settled})
	if err != nil {
		return rows, err
	}
	screen, err := vtgrid.Restore(grid.State)
	if err != nil {
		return rows, err
	}
	view, shown := p.Memory.View(grid.Log), describeScreen(screen)
	rows = messages.Rows{Cursor: view.End, Title: shown.Title, Caret: shown.Caret, Modes: shown.Modes, Device: grid.Device, Signal: grid.Signal}
	if request.Main {
		screen.Tidy()
	}
	rows.Screen = replay.ScreenRows(screen, request.Styled)
	if request.History > 0 {
		span := replay.Range{View: view, From: min(max(request.Since, grid.Cleared), view.End), To: view.End}
		rows.History, err = span.ScrolledRows(request.History, request.Styled)
	}
	if rows.HistorySize = len(rows.History); request.CountHistory {
		rows.History = nil
	}
	return rows, err
}
