package pane

import (
	"context"
	"syscall"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
)

type (
	// becomeFollower makes the caller the one reader of a run's output. It is answered by a serial number,
	// which tells it from an earlier follower that may not yet know that its link is dead.
	becomeFollower struct{ From int64 }
	// awaitPrinted is answered by a Progress once there is output beyond Sent, or there will be no more.
	awaitPrinted struct {
		Serial int
		Sent   int64
	}
	// unfollow says that a follower has gone, and whether it may come back.
	unfollow struct {
		Serial    int
		MayReturn bool
	}
)

// KeepRun asks a workspace to open a run in a new tab. It is answered by Opened.
type KeepRun struct{ Open Open }

// runProgress is a run's output so far and, if that is all, how it ended.
type runProgress struct {
	Log    ptyio.Extent
	Exited *messages.Exited
}

// run starts a command in a new pane, or finds the pane of its key, and follows it.
func (a *parentActor) run(ctx context.Context, request messages.Run) (exited messages.Exited, err error) {
	switch {
	case request.Pane != 0:
		return hungUp(request.Pane), nil // Its own actor would have had the request.
	case len(request.Launch.Argv) == 0:
		return exited, messages.CauseUsage.Failf("run needs a command")
	}
	if err := session.CheckKey(request.Key); err != nil {
		return exited, err
	}
	open := Open{
		Launch: request.Launch, Key: request.Key, Maker: supervise.OriginOf(ctx).Pane(), Deadline: deadlineOf(ctx, request.StartWithin),
		Run: &session.Run{Key: request.Key, Kept: request.Keep, Followed: true},
	}
	opened, err := a.openRun(ctx, open, request.Workspace)
	if err != nil {
		return exited, err
	}
	return handle{Services: a.Services, ID: opened.Row.ID, Actor: opened.Actor}.follow(ctx, request)
}

func (s *Services) openRun(ctx context.Context, open Open, workspace string) (Opened, error) {
	if !open.Run.Kept {
		if home, err := s.Index.Workspace(ctx, workspace); err == nil {
			open.Workspace = home.ID
		}
		return Parent{s}.Open(open)
	}
	owner, err := s.Index.Owner(ctx, supervise.OriginOf(ctx).Workspace)
	if err != nil {
		return Opened{}, err
	}

	return supervise.Await[Opened](ctx, owner, KeepRun{open})
}

// follow streams a run's output from an offset, every byte, and tells how the command ended.
func (p handle) follow(ctx context.Context, request messages.Run) (messages.Exited, error) {
	s := streamer{at: max(request.From, 0), send: streamOf(ctx).Send, lost: func(bytes int64) error {
		return messages.Failf("%d bytes of pane %%%d were dropped or closed before they could be sent", bytes, p.ID)
	}}
	// Even a caller that has gone takes the place, so that its leaving lets the command run free.
	serial, err := ask[int](context.WithoutCancel(ctx), p, becomeFollower{s.at})
	defer p.Actor.Tell(unfollow{serial, supervise.OriginOf(ctx).Relayed})
	if err == nil {
		err = streamOf(ctx).Send(messages.PaneMade{Pane: p.ID})
	}
	for err == nil {
		var next runProgress
		if next, err = await[runProgress](ctx, p, awaitPrinted{serial, s.at}); err != nil {
			break
		}
		if err = s.catchUp(p.Memory.View(next.Log)); err == nil && next.Exited != nil {
			return *next.Exited, nil
		}
	}
	if messages.CauseOf(err) == messages.CauseNoPane {
		return hungUp(p.ID), nil
	}
	return messages.Exited{}, err
}

// hungUp is the end of a run whose pane was closed under it.
func hungUp(id uint64) messages.Exited {
	return messages.Exited{Pane: id, Exit: 128 + int(syscall.SIGHUP), Signal: new(int(syscall.SIGHUP))}
}

const (
	// comebackTime is how long a run's output is held for a caller that a crash or a lost link cut
	// off. It is longer than the caller goes on trying.
	comebackTime = 90 * time.Second
	// orphanLife is how long an orphan that has ended stays readable.
	orphanLife = time.Hour
)

// A follower is the connection that a run's output goes to.
type follower struct {
	serial  int
	present bool
	sent    int64
}

func (a *actor) becomeFollower(follow becomeFollower) (int, error) {
	if a.Run == nil {
		return 0, a.notARun()
	}
	a.follower = follower{serial: a.follower.serial + 1, present: true, sent: follow.From}
	a.Run.Followed, a.Unsaved = true, true
	return a.follower.serial, nil
}

func (a *actor) notARun() error { return messages.Failf("pane %%%d is not a run", a.id) }

func (a *actor) printed(printed awaitPrinted, _ *session.Need) any {
	if printed.Serial != a.follower.serial {
		return messages.Failf("another connection has taken over the output of pane %%%d", a.id)
	}
	a.follower.sent = printed.Sent
	progress := runProgress{Log: a.log()}
	if a.Exit != nil {
		progress.Exited = &messages.Exited{Pane: a.id, Exit: 1, Kept: a.Run.Kept}
	}
	if code := a.ExitCode(); code != nil {
		progress.Exited.Exit, progress.Exited.ExitCodeKnown, progress.Exited.Signal = *code, true, messages.OrNull(a.Exit.Signal)
	}
	return when(progress, a.Exit != nil || printed.Sent < a.Screen.Offset())
}

func (a *actor) unfollow(gone unfollow) {
	if a.Run == nil || gone.Serial != a.follower.serial {
		return
	}
	a.follower.present = false
	if gone.MayReturn {
		a.awaitFollower()
	} else {
		a.Run.Followed, a.Unsaved = false, true
	}
}

func (a *actor) resumeRun() {
	if a.Followed() && !a.follower.present {
		a.awaitFollower()
	}
	a.expireIfOrphan()
}

func (a *actor) awaitFollower() {
	stopTimer(a.comeback)
	a.comeback = a.self.TellAfter(comebackTime, unfollow{Serial: a.follower.serial})
}

func (a *actor) expireIfOrphan() {
	if a.Run != nil && !a.Run.Kept && a.Exit != nil && a.expiry == nil {
		a.expiry = a.Index.Root.TellAfter(orphanLife, CloseDue{Pane: a.id})
	}
}
