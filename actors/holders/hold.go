package holders

import (
	"context"

	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/actors/workspace"
	"tty7/messages"
)

// hold is the job that lasts until a window's claim ends, or the window hangs up.
func (a *actor) hold(ctx context.Context, r messages.Claim) (messages.HoldEnded, error) {
	origin := supervise.OriginOf(ctx)
	claim := Claim{By: r.By, Pane: r.Pane, Window: r.Window, Shared: r.Shared || r.Pane != 0, Queued: r.Queued}
	if r.Pane == 0 {
		claim.Workspace = origin.Workspace
	}
	if claim.Host = origin.Pane(); claim.Host != 0 {
		host, _ := a.index.Pane(ctx, claim.Host) // A run is in no workspace.
		claim.HostWorkspace = host.Workspace
	}
	claim.Window = max(claim.Window, 1) // Only `ws attach` is no window.
	taken, err := supervise.Ask[Taken](a.self, take{claim, r.Resumed})
	if err != nil {
		return messages.HoldEnded{}, err
	}
	defer a.tidyAfter(taken.Claim)
	for err == nil {
		var news News
		switch news, err = supervise.Await[News](ctx, a.self, next{taken.Claim.ID}); {
		case news.Ended != nil:
			return *news.Ended, nil
		case news.Attached != nil:
			err = origin.Stream.Send(*news.Attached)
		case news.Show != nil:
			err = origin.Stream.Send(*news.Show)
		}
	}
	return messages.HoldEnded{}, err
}

// tidyAfter is not reached when the server itself leaves, so a restart resizes nothing.
func (a *actor) tidyAfter(claim Claim) {
	left, _ := supervise.Ask[Released](a.self, release{claim})
	if left.Gone {
		open, _ := a.index.Open(context.Background())
		for _, p := range open {
			p.Actor.Tell(pane.ReturnSize{Window: claim.Window})
		}
	}
	if owner, err := a.index.Owner(context.Background(), claim.Workspace); left.Last && err == nil {
		_, _ = supervise.Ask[messages.Done](owner, workspace.Use{}) // The next window opens where this one closed.
	}
}
