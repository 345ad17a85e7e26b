package actors

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"tty7/actors/supervise"
	"tty7/messages"
)

// maxClosing is how many panes one request has on their way out at once.
const maxClosing = 256

func init() {
	toWorkspaceElse(func(_ *root, request messages.SplitPane, caller *supervise.Caller) {
		caller.Fail(messages.Failf("pane %%%d is in no tab, so it cannot be split; use `tty7 new` or `tty7 tab new`", request.Pane))
	})
	toWorkspaceElse(func(r *root, request messages.ClosePane, caller *supervise.Caller) {
		parent := r.Panes
		parent.Close(request.Pane)
		r.self.Serve(caller, func(ctx context.Context) (any, error) { return messages.Done{}, parent.AwaitClosed(ctx, request.Pane) })
	})
	handle(closePanes)
}

func closePanes(c *call, request messages.ClosePanes) (result messages.PanesClosed, err error) {
	if request.Orphans {
		all, err := c.paneRows("", true)
		if err != nil {
			return result, err
		}
		for _, row := range all {
			if row.Orphan {
				request.Panes = append(request.Panes, row.Pane)
			}
		}
	}
	seen := map[uint64]bool{}
	ids := slices.DeleteFunc(request.Panes, func(id uint64) bool {
		defer func() { seen[id] = true }()
		return seen[id]
	})
	failures := make([]error, len(ids))
	var closing errgroup.Group
	closing.SetLimit(maxClosing)
	for i, id := range ids {
		closing.Go(func() error {
			// The caller's own pane may be among them.
			_, failures[i] = do(context.WithoutCancel(c.ctx), c, messages.ClosePane{Pane: id})
			return nil
		})
	}
	_ = closing.Wait()
	for i, id := range ids {
		if failures[i] != nil {
			result.Failed, result.Errors = append(result.Failed, id), append(result.Errors, failures[i].Error())
		} else {
			result.Closed = append(result.Closed, id)
		}
	}
	return result, nil
}
