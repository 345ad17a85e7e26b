package pane

import (
	"context"
	"slices"
	"time"

	"tty7/ptyio/proc"
)

const (
	// escapePause keeps the next key from being read as part of an escape sequence, or from being
	// thrown away by a program that is handling C-c.
	escapePause = 200 * time.Millisecond
	// readTime is how long a program in raw mode gets to read its text before Enter follows.
	readTime = time.Second
	// pastePause is longer than any known program takes an Enter after text for part of a paste.
	pastePause = 200 * time.Millisecond
	// launchTime is how long a program that has just begun may keep a send waiting by being busy.
	launchTime = time.Second
	// pollPause is the time between two looks at something that the kernel cannot push.
	pollPause = 2 * time.Millisecond
)

// pause waits before the next piece of a send, where it matters. It counts from the last thing
// typed, which may have been by an earlier send.
func (t *typist) pause(ctx context.Context, beforeEnter bool) error {
	last, begun := t.state.last, t.delivered > 0
	switch {
	case t.gap != nil && begun:
		return sleepUntil(ctx, time.Now().Add(*t.gap))
	case t.gap != nil:
		return nil
	case last.wasEscape && !t.state.prompted:
		return sleepUntil(ctx, last.at.Add(escapePause))
	case !beforeEnter, !last.wasText, t.state.editing, !begun && time.Since(last.at) > readTime+pastePause, proc.LineMode(t.master):
		return nil
	}
	if _, err := poll(ctx, readTime, t.allRead); err != nil {
		return err
	}
	return sleepUntil(ctx, time.Now().Add(pastePause))
}

// awaitProgram lets a program that has just begun finish starting. Many throw away what was typed
// when they set the terminal up, and until then its modes say nothing of how to type.
func (t *typist) awaitProgram(ctx context.Context) (err error) {
	left := time.Until(t.state.last.launched.Add(launchTime))
	if left <= 0 || t.state.idle || t.gap != nil {
		return nil
	}
	wasAsleep := false
	_, err = poll(ctx, left, func() bool {
		defer t.panes.lookAtKernel()()
		if proc.AwaitsInput(t.master) {
			return true
		}
		// One look can fall between a process that ends and the one that it wakes.
		before := wasAsleep
		wasAsleep = !slices.ContainsFunc(proc.Tree(t.pid, t.master), func(p proc.Process) bool {
			return (p.Foreground || p.Depth == 0) && !proc.Asleep(p.Pid)
		})
		return before && wasAsleep
	})
	if err == nil {
		t.state, err = ask[inputState](t.Pane, inspectInput{})
	}
	return err
}

func (p *Pane) allRead() bool {
	unread, _ := proc.Unread(p.master)
	return unread == 0
}

// poll reports whether holds became true within the limit.
func poll(ctx context.Context, limit time.Duration, holds func() bool) (bool, error) {
	for deadline := time.Now().Add(limit); !holds(); {
		if err := sleepUntil(ctx, time.Now().Add(pollPause)); err != nil || time.Now().After(deadline) {
			return false, err
		}
	}
	return true, nil
}

func sleepUntil(ctx context.Context, at time.Time) error {
	select {
	case <-time.After(time.Until(at)):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
