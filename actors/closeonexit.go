package actors

import (
	"context"

	"tty7/actors/layout"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/messages"
)

func init() {
	toPane[messages.CloseOnExit]()
	supervise.OnNote(rootKind, (*root).closeExited)
}

func (r *root) closeExited(exited pane.Exited) {
	found, _ := r.findPane(exited.Pane, true)
	self, closing := r.self.Ref, request{Message: messages.Packed{Message: messages.ClosePane{Pane: exited.Pane}}}
	self.Job(func(ctx context.Context) {
		if _, err := supervise.Await[messages.Done](ctx, self, closing); err == nil && found.Owner != nil {
			_, _ = supervise.Await[messages.Done](ctx, found.Owner, layout.RemoveIfEmpty{})
		}
	})
}
