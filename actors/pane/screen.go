package pane

import (
	"context"
	"errors"

	"tty7/internal/config"
	"tty7/internal/output"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
	"tty7/vtgrid"
)

func (a *actor) resize(request messages.ResizePane) (messages.PaneSize, error) {
	cols, rows, err := config.PaneSize(request.Cols, request.Rows, a.Cols, a.Rows)
	if err == nil {
		a.Lend(request.Window)
	}
	if err == nil && (cols != a.Cols || rows != a.Rows) {
		a.slot.Log.Note(ptyio.Entry{Kind: ptyio.Resize, Offset: a.Screen.Offset(), Cols: cols, Rows: rows, Made: a.Now.UnixNano()})
		a.Screen.Resize(cols, rows)
		a.Cols, a.Rows, a.Resized, a.Unsaved = cols, rows, a.Screen.Offset(), true
		a.commit()
		a.cutIfFull()
		_ = proc.Resize(a.terminal.Master, cols, rows) // an ended pane has a screen and no terminal
	}
	return messages.PaneSize{Pane: a.id, Cols: cols, Rows: rows}, err
}

// ReturnSize says that a window has gone. A pane that it sized last gets its own size back.
type ReturnSize struct{ Window uint64 }

func (a *actor) returnSize(gone ReturnSize) (messages.PaneSize, error) {
	if a.Lent.Window != gone.Window {
		return messages.PaneSize{}, nil
	}
	return a.resize(messages.ResizePane{Cols: a.Lent.Cols, Rows: a.Lent.Rows})
}

func (a *actor) setTheme(request messages.SetTheme) (messages.Done, error) {
	a.SetTheme(request.Theme)
	return messages.Done{}, nil
}

// sendScreen streams a snapshot of the terminal.
func (p handle) sendScreen(ctx context.Context, request messages.GetScreen) (sent messages.ScreenSent, err error) {
	screen, err := p.Screen(ctx, request.At)
	if err != nil {
		return sent, err
	}
	sent.Cursor = screen.Offset()
	sent.Cols, sent.Rows = screen.Size()
	_, err = streamOf(ctx).Write(screen.AppendSnapshot(nil))
	return sent, err
}

// Screen is the pane's terminal now, or as it was at a cursor.
func (p handle) Screen(ctx context.Context, at *int64) (*vtgrid.Terminal, error) {
	log, err := await[ptyio.Extent](ctx, p, settledLog{})
	if err != nil {
		return nil, err
	}
	offset := log.End
	if at != nil {
		if offset = *at; offset < 0 || offset > log.End {
			return nil, messages.Failf("%d is no cursor of pane %%%d, whose output ends at %d", offset, p.ID, log.End)
		}
	}
	screen, err := output.ScreenAt(p.Memory.View(log), offset)
	if at == nil && p.Actor != nil && errors.Is(err, ptyio.ErrEvicted) {
		return p.Screen(ctx, nil) // A flood has overtaken it.
	}
	return screen, p.noScreen(offset, err)
}

func (p handle) noScreen(offset int64, err error) error {
	if errors.Is(err, ptyio.ErrEvicted) {
		return messages.Failf("the output of pane %%%d at cursor %d is no longer kept", p.ID, offset)
	}
	return err
}
