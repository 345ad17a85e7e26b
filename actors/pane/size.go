package pane

import "tty7/messages"

// ReturnSize says that a window has gone. A pane that it sized last gets its own size back.
type ReturnSize struct{ Window uint64 }

func init() {
	onRequest(func(a *actor, gone ReturnSize) (messages.PaneSize, error) {
		if a.Lent.Window != gone.Window {
			return messages.PaneSize{}, nil
		}
		return a.resize(messages.ResizePane{Cols: a.Lent.Cols, Rows: a.Lent.Rows})
	})
}
