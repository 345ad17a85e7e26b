package window

import (
	"context"
	"fmt"
	"os"
	"time"

	"tty7/cli/mirror"
	"tty7/cli/window/model"
	"tty7/client"
	"tty7/internal/deadline"
	"tty7/internal/wire"
	"tty7/messages"
)

// holderFirst is how long a queued window stays away from a new server. If it came before the holder it
// would have the workspace for a moment, and resize the panes.
const holderFirst = time.Second

// hold makes the window's claim, and keeps it across restarts. If that is displaced, it queues to get it back.
func (w *window) hold(c *client.Client, of model.Hold) {
	host, _ := os.Hostname()
	claim := messages.Claim{Workspace: of.Workspace, Pane: of.Pane, Shared: of.Share, By: fmt.Sprintf("%s:%d", host, os.Getpid()), Window: w.options.ID}
	// Until the new hold is in force, the last one keeps the window within reach of `new --open`.
	letLastGo := w.letGo
	ctx, letGo := context.WithCancel(w.ctx)
	w.letGo = letGo
	attempt := func() (messages.HoldEnded, error) {
		return wire.Stream(ctx, c, claim, func(message messages.Message) error {
			claim.Resumed, claim.Queued = true, false
			letLastGo()
			switch message := message.(type) {
			case messages.WorkspaceAttached:
				w.post(ctx, func() { w.model.Held(message) })
			case messages.ShowWorkspace:
				w.post(ctx, func() { w.model.ShowWorkspace(message.Workspace) })
			}
			return nil
		})
	}
	w.spawn(func() {
		defer letLastGo()
		err := mirror.Persist(ctx, c, func() error {
			if claim.Queued {
				_ = deadline.Sleep(ctx, time.Now().Add(holderFirst))
			}
			for {
				ended, err := attempt()
				if err != nil {
					return err
				}
				w.post(ctx, func() { w.model.Displaced(ended.By) })
				// A server that has no queue answers a queued claim at once.
				if ended.By == "" || claim.Queued {
					return nil
				}
				claim.Queued = true
			}
		})
		switch cause := messages.CauseOf(err); {
		case err == nil, claim.Resumed:
			// What ends a hold that was in force, as the workspace's removal, is in the events too.
		case of.Pane != 0 && cause == messages.CauseVersion, cause == messages.CauseNoWorkspace:
			w.post(ctx, func() { w.model.Held(messages.WorkspaceAttached{}) })
		default:
			w.post(ctx, func() { w.model.HoldFailed(err) })
		}
	})
}
