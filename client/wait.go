package client

import (
	"context"
	"time"

	"tty7/messages"
)

// Wait waits on one pane, and on a match moves its mark.
func (c *Client) Wait(ctx context.Context, request messages.Wait) (messages.Waited, error) {
	reply, err := c.watch(ctx, request)
	if err != nil {
		return reply, err
	}
	return reply, c.commit(ctx, reply)
}

// WaitAny answers for the first of the panes whose wait ends, and moves only that pane's mark.
func (c *Client) WaitAny(ctx context.Context, request messages.Wait, panes []uint64) (messages.Waited, error) {
	if len(panes) == 1 {
		request.Pane = panes[0]
		return c.Wait(ctx, request)
	}
	others, cancel := context.WithCancel(ctx)
	defer cancel()
	answers := c.watchEach(others, request, panes)
	var first answer
	for range panes {
		// A timeout counts only when every pane has had its say, as with a timeout of 0.
		next := <-answers
		if next.err != nil {
			return next.reply, next.err
		}
		if !next.reply.Report.TimedOut {
			return next.reply, c.commit(ctx, next.reply)
		}
		if next.index == 0 {
			first = next
		}
	}
	return first.reply, nil
}

// WaitAll answers for every pane, in order. Marks move only if no wait timed out.
func (c *Client) WaitAll(ctx context.Context, request messages.Wait, panes []uint64) ([]messages.Waited, error) {
	others, cancel := context.WithCancel(ctx)
	defer cancel()
	answers := c.watchEach(others, request, panes)
	replies, timedOut := make([]messages.Waited, len(panes)), false
	for range panes {
		next := <-answers
		if next.err != nil {
			return nil, next.err
		}
		replies[next.index] = next.reply
		timedOut = timedOut || next.reply.Report.TimedOut
	}
	if timedOut {
		return replies, nil
	}
	for _, reply := range replies {
		if err := c.commit(ctx, reply); err != nil {
			return nil, err
		}
	}
	return replies, nil
}

type answer struct {
	index int
	reply messages.Waited
	err   error
}

func (c *Client) watchEach(ctx context.Context, request messages.Wait, panes []uint64) <-chan answer {
	answers := make(chan answer, len(panes))
	for index, pane := range panes {
		own, request := c.Another(), request
		request.Pane = pane
		go func() {
			defer own.Close()
			reply, err := own.watch(ctx, request)
			answers <- answer{index, reply, err}
		}()
	}
	return answers
}

func (c *Client) watch(ctx context.Context, request messages.Wait) (reply messages.Waited, err error) {
	err = c.resumeWithin(ctx, request.Timeout, func(left *time.Duration) error {
		request.Timeout = left
		reply, err = Call(ctx, c, request)
		return err
	})
	if err = naming(request.Pane, err); messages.CauseOf(err) == messages.CauseTimeout {
		report := messages.WaitReport{Pane: request.Pane, Status: messages.StateUnknown, Stale: true, TimedOut: true}
		return messages.Waited{Report: report, Problem: err.Error()}, nil
	}
	return reply, err
}

// commit is a step of its own so that an answer lost on the way, or not chosen, moves no mark.
func (c *Client) commit(ctx context.Context, reply messages.Waited) error {
	if reply.Mark == 0 {
		return nil
	}
	err := c.insist(ctx, messages.MoveMark{Pane: reply.Report.Pane, To: reply.Mark})
	if messages.CauseOf(err) == messages.CauseNoPane {
		return nil
	}
	return err
}
