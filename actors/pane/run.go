package pane

import (
	"time"

	"tty7/actors/internal/terminal"
	"tty7/internal/pane/session"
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

// A follower is the connection that a run's output goes to.
type follower struct {
	serial  int
	present bool
	sent    int64
}

func init() {
	onRequestUnless(always, func(a *actor, follow terminal.Follow) (int, error) {
		if a.Run == nil {
			return 0, a.notARun()
		}
		a.follower = follower{serial: a.follower.serial + 1, present: true, sent: follow.From}
		a.Run.Followed, a.Unsaved = true, true
		return a.follower.serial, nil
	})
	onSubscription((*actor).printed)
	onNote((*actor).unfollow)
}

func (a *actor) notARun() error { return messages.Failf("pane %%%d is not a run", a.id) }

func (a *actor) printed(printed terminal.Printed, _ *session.Need) any {
	if printed.Serial != a.follower.serial {
		return messages.Failf("another connection has taken over the output of pane %%%d", a.id)
	}
	a.follower.sent = printed.Sent
	progress := terminal.Progress{Log: a.log()}
	if a.Exit != nil {
		progress.Exited = &messages.Exited{Pane: a.id, Exit: 1, Kept: a.Run.Kept}
	}
	if code := a.ExitCode(); code != nil {
		progress.Exited.Exit, progress.Exited.ExitCodeKnown, progress.Exited.Signal = *code, true, messages.OrNull(a.Exit.Signal)
	}
	return when(progress, a.Exit != nil || printed.Sent < a.Screen.Offset())
}

func (a *actor) unfollow(gone terminal.Unfollow) {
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
	a.comeback = a.self.TellAfter(comebackTime, terminal.Unfollow{Serial: a.follower.serial})
}

func (a *actor) expireIfOrphan() {
	if a.Run != nil && !a.Run.Kept && a.Exit != nil && a.expiry == nil {
		a.expiry = a.Root.TellAfter(orphanLife, messages.ClosePane{Pane: a.id})
	}
}

// runAllowance is how far the log may grow before the follower, and every search, has caught up.
func (a *actor) runAllowance() int64 {
	if !a.Followed() {
		return a.searchedTo() + holdSpan
	}
	return min(a.follower.sent+readAhead, a.searchedTo()+holdSpan)
}

// pinned is the offset from which nothing may be evicted. It lies well behind what was sent, since
// that may be lost in a link's buffers.
func (a *actor) pinned() int64 {
	if !a.Followed() {
		return min(a.searchedTo(), a.pinnedForRecording())
	}
	return min(a.Screen.Offset()-ptyio.MaxPinned, a.searchedTo(), a.pinnedForRecording())
}
