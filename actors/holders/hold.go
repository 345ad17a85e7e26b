package holders

import (
	"context"

	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/actors/workspace"
	"tty7/messages"
)

// The jobs that last for as long as a window has its claim.

func (a *actor) holdWorkspace(ctx context.Context, r messages.HoldWorkspace) (messages.HoldEnded, error) {
	return a.hold(ctx, Claim{Workspace: workspaceOf(ctx), By: r.By, Window: r.Window, Queued: r.Queued}, r.Resumed)
}

func (a *actor) shareWorkspace(ctx context.Context, r messages.ShareWorkspace) (messages.HoldEnded, error) {
	return a.hold(ctx, Claim{Workspace: workspaceOf(ctx), By: r.By, Window: r.Window, Shared: true}, false)
}

func (a *actor) holdPane(ctx context.Context, r messages.HoldPane) (messages.HoldEnded, error) {
	return a.hold(ctx, Claim{Pane: r.Pane, Window: r.Window, Shared: true}, false)
}

// hold lasts until the claim ends, or the window hangs up. A resumed claim displaces nobody else: it
// is ended at once instead, unless it is queued.
func (a *actor) hold(ctx context.Context, claim Claim, resumed bool) (messages.HoldEnded, error) {
	origin := supervise.OriginOf(ctx)
	if claim.Host = origin.Pane(); claim.Host != 0 {
		host, _ := a.index.Pane(ctx, claim.Host) // A run is in no workspace.
		claim.HostWorkspace = host.Workspace
	}
	claim.Window = max(claim.Window, 1) // Only `ws attach` is no window.
	taken, err := supervise.Ask[Taken](a.self, take{claim, resumed})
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
