package pane

import (
	"context"
	"time"

	"tty7/internal/deadline"
	"tty7/internal/session"
	"tty7/ptyio/proc"
)

const (
	// escapePause keeps the next key from being read as part of an escape sequence, or from being
	// thrown away by a program that is handling C-c.
	escapePause = 200 * time.Millisecond
	// readTime is how long a program in raw mode gets to read its text before Enter follows.
	readTime = time.Second
	// launchTime is how long a program that has just begun may keep a send waiting by being busy.
	launchTime = time.Second
)

// pause waits before the next piece of a send, where it matters. It counts from the last thing
// typed, which may have been by an earlier send.
func (s *sender) pause(ctx context.Context, beforeEnter bool) error {
	last, begun := s.state.Last, s.begun
	switch {
	case s.progress.Partial():
		return nil
	case s.gap != nil && begun:
		return deadline.Sleep(ctx, time.Now().Add(*s.gap))
	case s.gap != nil:
		return nil
	case begun && last.Stamp == 0: // A new server does not know what the last piece was, and allows for any.
	case last.WasEscape && !s.state.Prompted:
		return deadline.Sleep(ctx, last.At.Add(escapePause))
	case !beforeEnter, !last.WasText, s.state.Editing, !begun && time.Since(last.At) > readTime+session.PastePause, proc.LineMode(s.terminal.Master):
		return nil
	}
	if _, err := deadline.Poll(ctx, readTime, s.terminal.AllRead); err != nil {
		return err
	}
	return deadline.Sleep(ctx, time.Now().Add(session.PastePause))
}

// awaitProgram lets a program that has just begun finish starting. Many throw away what was typed
// when they set the terminal up, and until then its modes say nothing of how to type.
func (s *sender) awaitProgram(ctx context.Context) (err error) {
	left := time.Until(s.state.Last.Launched.Add(launchTime))
	if left <= 0 || s.state.Idle || s.gap != nil {
		return nil
	}
	wasAsleep := false
	_, err = deadline.Poll(ctx, left, func() bool {
		reading, asleep := s.terminal.Activity()
		// One look can fall between a process that ends and the one that it wakes.
		settled := reading || wasAsleep && asleep
		wasAsleep = asleep
		return settled
	})
	if err == nil {
		s.state, err = askPane[session.InputState](ctx, s.writer, inspect{})
	}
	return err
}
