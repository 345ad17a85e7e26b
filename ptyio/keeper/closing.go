package keeper

import (
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"tty7/ptyio/proc"
)

const (
	// hangupGrace lets a shell write its history and an editor its recovery file.
	hangupGrace = time.Second
	// abandonAfter ends the wait for a process that cannot be killed: another user's, or one stuck in the kernel.
	abandonAfter = hangupGrace + 2*time.Second
	// sweepInterval is how soon the end of a process that is not our child is noticed.
	sweepInterval = 20 * time.Millisecond
)

// closings are the panes whose sessions are being emptied. One look at the
// process table serves them all, and none is taken while there are none.
type closings struct {
	panes    []*closing
	scanning bool
	again    bool // something changed during the scan
	timer    *time.Timer
}

type closing struct {
	*pane
	since  time.Time
	hungUp map[int]bool
	done   []func()

	leaderEnded bool // as of the start of the latest scan
	gone        bool
}

// close hangs the pane up, and calls done, if given, once its session is empty. The pane may be
// closing already, if the request is a repeat of one that the last keeper took.
func (k *keeper) close(id uint64, done func()) {
	// Closing the last copy of the master makes the kernel hang up the session's leader.
	if p := k.release(id); p != nil {
		k.endSession(p)
	}
	if done == nil {
		return
	}
	for _, c := range slices.Backward(k.closing.panes) {
		if c.id == id {
			c.done = append(c.done, done)
			return
		}
	}
	done()
}

func (k *keeper) endSession(p *pane) {
	k.closing.panes = append(k.closing.panes, &closing{pane: p, since: time.Now(), hungUp: map[int]bool{p.pid: true}})
	if p.exit != nil {
		k.sweep()
	} else {
		k.sweepSoon()
	}
}

func (k *keeper) sweepSoon() {
	if k.closing.timer == nil {
		k.closing.timer = k.after(sweepInterval, func() {
			k.closing.timer = nil
			k.sweep()
		})
	}
}

func (k *keeper) sweep() {
	if k.closing.scanning || len(k.closing.panes) == 0 {
		k.closing.again = k.closing.scanning
		return
	}
	k.closing.scanning, k.closing.again = true, false
	batch := slices.Clone(k.closing.panes)
	wanted := make(map[int]bool, len(batch))
	for _, c := range batch {
		wanted[c.pid] = true
		c.leaderEnded = c.exit != nil
	}
	go func() {
		var members map[int][]int
		var err error
		// Closing one pane that left nothing behind must not cost a look at every process.
		if only := batch[0]; len(batch) > 1 || !only.leaderEnded || !proc.SessionEnded(only.pid) {
			members, err = proc.Sessions(func(session int) bool { return wanted[session] })
		}
		k.tasks <- func() { k.swept(batch, members, err) }
	}()
}

func (k *keeper) swept(batch []*closing, members map[int][]int, err error) {
	for _, c := range batch {
		left := members[c.pid]
		if err != nil && !c.leaderEnded {
			left = []int{c.pid}
		}
		age := time.Since(c.since)
		// A living process with the pid of a leader that had ended leads someone else's session.
		c.gone = c.leaderEnded && (len(left) == 0 || slices.Contains(left, c.pid))
		if !c.gone && age > abandonAfter {
			k.log.Warn("processes of a closed pane cannot be killed", "pane", c.id, "pids", left)
			c.gone = true
		}
		if c.gone {
			k.tell(message{Kind: kindClosed, Pid: c.pid})
			for _, done := range c.done {
				done()
			}
			continue
		}
		c.signal(left, age)
	}
	k.closing.panes = slices.DeleteFunc(k.closing.panes, func(c *closing) bool { return c.gone })
	k.closing.scanning = false
	if k.closing.again {
		k.sweep()
	} else if len(k.closing.panes) > 0 {
		k.sweepSoon()
	}
}

func (c *closing) signal(pids []int, age time.Duration) {
	for _, pid := range pids {
		if age > hangupGrace {
			_ = unix.Kill(pid, unix.SIGKILL)
		} else if !c.hungUp[pid] {
			c.hungUp[pid] = true
			_ = unix.Kill(pid, unix.SIGHUP)
			_ = unix.Kill(pid, unix.SIGCONT)
		}
	}
}
