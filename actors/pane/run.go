package pane

import (
	"context"
	"io"
	"math"
	"syscall"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/pane/replay"
	"tty7/messages"
	"tty7/ptyio"
)

const (
	// comebackTime is how long a run's output is held for a caller that a crash or a lost link cut
	// off. It is longer than the caller goes on trying.
	comebackTime = 90 * time.Second
	// orphanLife is how long an orphan that has ended stays readable.
	orphanLife = time.Hour
)

// A run is what the record holds of a pane that `run` made.
type run struct {
	Key  string
	Kept bool
	// Followed says that a caller wants every byte, so the command is slowed to its pace.
	Followed bool
	Inflow   inflow
}

// A follower is the connection that a run's output goes to.
type follower struct {
	// serial tells it from an earlier one, which may not yet know that its link is dead.
	serial  int
	present bool
	sent    int64
}

type (
	// follow makes the caller the follower. It is answered by its serial.
	follow struct{ from int64 }
	// printed is answered by a stretch once there is output beyond sent, or there will be no more.
	printed struct {
		serial int
		sent   int64
	}
	// unfollow says that a follower has gone, and whether it may come back.
	unfollow struct {
		serial    int
		mayReturn bool
	}
	expire struct{}
)

type stretch struct {
	view   ptyio.View
	exited *messages.Exited
}

func init() {
	onRequest(func(a *actor, f follow) (int, error) {
		if a.record.Run == nil {
			return 0, messages.Failf("pane %%%d is not a run", a.ID)
		}
		a.follower = follower{serial: a.follower.serial + 1, present: true, sent: f.from}
		a.record.Run.Followed, a.changed = true, true
		return a.follower.serial, nil
	})
	onSubscription[printed]()
	supervise.OnNote(kind, (*actor).unfollow)
	supervise.OnNote(kind, func(a *actor, _ expire) { go a.panes.Close(a.ID) })
}

// Follow writes a run's output from an offset, every byte, and tells how the command ended.
// begun is called once the caller is the follower, and mayReturn says that it may after it is cut off.
func (p *Pane) Follow(ctx context.Context, from int64, mayReturn bool, begun func() error, out io.Writer) (messages.Exited, error) {
	serial, err := ask[int](p, follow{from})
	defer p.ref.Tell(unfollow{serial, mayReturn})
	if err == nil {
		err = begun()
	}
	for err == nil {
		var next stretch
		if next, err = await[stretch](ctx, p, printed{serial, from}); err != nil {
			break
		}
		var lost int64
		if lost, err = (replay.Range{View: next.view, From: min(from, next.view.End), To: next.view.End}).Raw(out); err == nil && lost > 0 {
			err = messages.Failf("%d bytes of pane %%%d were dropped or closed before they could be sent", lost, p.ID)
		}
		if from = next.view.End; err == nil && next.exited != nil {
			return *next.exited, nil
		}
	}
	if messages.CauseOf(err) == messages.CauseNoPane {
		return HungUp(p.ID), nil
	}
	return messages.Exited{}, err
}

// HungUp is the end of a run whose pane was closed under it.
func HungUp(id uint64) messages.Exited {
	return messages.Exited{Pane: id, Exit: 128 + int(syscall.SIGHUP), Signal: new(int(syscall.SIGHUP))}
}

func (s printed) check(a *actor, _ *need) any {
	if s.serial != a.follower.serial {
		return messages.Failf("another connection has taken over the output of pane %%%d", a.ID)
	}
	a.follower.sent = s.sent
	exit := a.record.Exit
	switch {
	case exit != nil && exit.Known:
		return stretch{a.view(), &messages.Exited{Pane: a.ID, Exit: exit.Code, ExitCodeKnown: true, Kept: a.record.Run.Kept, Signal: messages.OrNull(exit.Signal)}}
	case exit != nil:
		return stretch{a.view(), &messages.Exited{Pane: a.ID, Exit: 1, Kept: a.record.Run.Kept}}
	case s.sent < a.screen.Offset():
		return stretch{view: a.view()}
	}
	return nil
}

func (a *actor) unfollow(gone unfollow) {
	if gone.serial != a.follower.serial {
		return
	}
	if gone.mayReturn {
		a.follower.present = false
		a.awaitFollower()
		return
	}
	a.follower.present, a.record.Run.Followed, a.changed = false, false, true
}

func (a *actor) resumeRun() {
	if run := a.record.Run; run != nil && run.Followed && !a.follower.present {
		a.awaitFollower()
	}
	a.expireIfOrphan()
}

func (a *actor) awaitFollower() {
	stopTimer(a.comeback)
	a.comeback = a.self.TellAfter(comebackTime, unfollow{serial: a.follower.serial})
}

func (a *actor) expireIfOrphan() {
	if run := a.record.Run; run != nil && !run.Kept && a.record.Exit != nil && a.expiry == nil {
		a.expiry = a.self.TellAfter(orphanLife, expire{})
	}
}

func (a *actor) followed() bool { return a.record.Run != nil && a.record.Run.Followed }

// runAllowance is how far the log may grow before the follower has caught up.
func (a *actor) runAllowance() int64 {
	if !a.followed() {
		return math.MaxInt64
	}
	return a.follower.sent + readAhead
}

// pinned is the offset from which nothing may be evicted. It lies well behind what was sent, since
// that may be lost in a link's buffers.
func (a *actor) pinned() int64 {
	if !a.followed() {
		return math.MaxInt64
	}
	return a.screen.Offset() - ptyio.MaxPinned
}
