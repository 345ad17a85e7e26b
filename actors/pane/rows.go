package pane

import (
	"context"

	"tty7/actors/supervise"
	"tty7/internal/output"
	"tty7/messages"
	"tty7/ptyio/proc"
)

// rows is the pane's screen and what has scrolled off it.
func (p handle) rows(ctx context.Context, request messages.GetRows) (rows messages.Rows, err error) {
	screen, grid, err := p.screen(ctx, request.Settled)
	if err != nil {
		return rows, err
	}
	view, shown := p.view(ctx, grid.Log), describeScreen(screen)
	rows = messages.Rows{Cursor: view.End, Title: shown.Title, Caret: shown.Caret, Modes: shown.Modes, Device: grid.Device, Signal: grid.Signal}
	if request.Main {
		screen.Tidy()
	}
	rows.Screen = output.ScreenRows(screen, request.Styled)
	if request.History > 0 {
		span := output.Range{View: view, From: min(max(request.Since, grid.Cleared), view.End), To: view.End}
		rows.History, err = span.ScrolledRows(request.History, request.Styled)
	}
	if rows.HistorySize = len(rows.History); request.CountHistory {
		rows.History = nil
	}
	return rows, err
}

// resetSequence is a soft reset, then home, then erase.
const resetSequence = "\x1b[!p\x1b[H\x1b[2J"

// resetPrinted is answered once the screen has taken the sequence.
type resetPrinted struct{}

// resetScreen goes through the terminal, so the log has the reset in its place among the output.
func (a *actor) resetScreen(_ messages.ResetScreen, caller *supervise.Caller) {
	master, self := a.terminal.Master, a.self.Ref
	if a.Exit != nil {
		caller.Fail(messages.Failf("pane %%%d has exited, so its screen stays as it is", a.id))
		return
	}
	a.self.Serve(caller, func(ctx context.Context) (any, error) {
		if err := proc.Print(master, resetSequence); err != nil {
			return nil, err
		}
		return supervise.Await[messages.Done](ctx, self, resetPrinted{})
	})
}
