package terminal

import (
	"context"
	"io"
	"syscall"

	"tty7/internal/pane/replay"
	"tty7/messages"
	"tty7/ptyio"
)

type (
	// Follow makes the caller the one reader of a run's output. It is answered by a serial number,
	// which tells it from an earlier follower that may not yet know that its link is dead.
	Follow struct{ From int64 }
	// Printed is answered by a Progress once there is output beyond Sent, or there will be no more.
	Printed struct {
		Serial int
		Sent   int64
	}
	// Unfollow says that a follower has gone, and whether it may come back.
	Unfollow struct {
		Serial    int
		MayReturn bool
	}
)

// Progress is a run's output so far and, if that is all, how it ended.
type Progress struct {
	Log    ptyio.Extent
	Exited *messages.Exited
}

// Follow writes a run's output from an offset, every byte, and tells how the command ended.
// begun is called once the caller is the follower, and mayReturn says that it may after it is cut off.
func (p Pane) Follow(ctx context.Context, from int64, mayReturn bool, begun func() error, out io.Writer) (messages.Exited, error) {
	// Even a caller that has gone takes the place, so that its leaving lets the command run free.
	serial, err := ask[int](context.WithoutCancel(ctx), p, Follow{from})
	defer p.Actor.Tell(Unfollow{serial, mayReturn})
	if err == nil {
		err = begun()
	}
	for err == nil {
		var next Progress
		if next, err = await[Progress](ctx, p, Printed{serial, from}); err != nil {
			break
		}
		var lost int64
		lost, err = replay.Range{View: p.Memory.View(next.Log), From: min(from, next.Log.End), To: next.Log.End}.Raw(out)
		if err == nil && lost > 0 {
			err = messages.Failf("%d bytes of pane %%%d were dropped or closed before they could be sent", lost, p.ID)
		}
		if err == nil && next.Exited != nil {
			return *next.Exited, nil
		}
		from = next.Log.End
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
