package window

import (
	"context"
	"fmt"
	"os"

	"tty7/client"
	"tty7/messages"
)

// hold takes the workspace on show, and lets go of any other.
func (w *window) hold() {
	w.takenBy = ""
	for _, v := range w.views {
		v.sized.X = 0
	}
	// Until the new hold is in force, the last one keeps the window within reach of `new --open`.
	letLastGo := w.letGo
	if w.ReadOnly || w.world.tree.ID == "" {
		letLastGo()
		return
	}
	host, _ := os.Hostname()
	request := messages.HoldWorkspace{Workspace: w.world.tree.ID, By: fmt.Sprintf("%s:%d", host, os.Getpid()), Window: w.id}
	ctx, letGo := context.WithCancel(w.ctx)
	w.letGo = letGo
	w.spawn(func() {
		c := w.client.Another()
		defer c.Close()
		defer letLastGo()
		var ended messages.HoldEnded
		err := persist(ctx, c, func() (err error) {
			ended, err = client.Stream(ctx, c, request, func(message messages.Message) error {
				request.Resumed = true
				letLastGo()
				w.post(ctx, func() { w.toldAsHolder(message) })
				return nil
			})
			return err
		})
		// An error is the workspace's removal or the server's end, which the events tell of too.
		if err == nil {
			w.post(ctx, func() {
				if request.Workspace == w.world.tree.ID {
					w.holdEnded(ended.By)
				}
			})
		}
	})
}

func (w *window) toldAsHolder(message messages.Message) {
	switch message := message.(type) {
	case messages.WorkspaceAttached:
		if message.TookOverFrom != nil {
			w.tell("took this workspace over from %s", *message.TookOverFrom)
		}
	case messages.ShowWorkspace:
		w.open(place{workspace: message.Workspace})
	}
}

func (w *window) holdEnded(by string) {
	if by == "" {
		w.detach()
	}
	w.takenBy, w.notice, w.frames.stale = by, "", true
}

func (w *window) detach() {
	w.drain()
	w.quit(farewell("detached from " + w.placeName()))
}
