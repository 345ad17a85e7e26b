package pane

import (
	"tty7/internal/config"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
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
