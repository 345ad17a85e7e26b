package web

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tty7/cli/mirror"
	"tty7/client"
	"tty7/messages"
	"tty7/vtgrid"
)

const (
	// Scrolling back opens on an end of the log that takes no time to fetch and draw.
	recentBytes, recentRows = 128 << 10, 500
	// allRows is as many as a phone lays out in a few seconds.
	allBytes, allRows = 8 << 20, 10_000
)

// A history is a still picture of a pane, with what had scrolled off it, at the offset End.
type history struct {
	Rows []row `json:"rows"`
	End  int64 `json:"end"`
	// More says that the log has older rows.
	More bool `json:"more"`
}

func (c *connection) read(id uint64, r read) {
	machine, err := c.server.on(r.Machine)
	if c.reads >= maxJobs {
		err = errBusy
	}
	if err != nil {
		c.answer(result{}.answering(id, err))
		return
	}
	c.reads++
	go func() {
		answer, err := r.fetch(c.ctx, machine)
		c.post(c.ctx, func() {
			c.reads--
			c.answer(answer.answering(id, err))
		})
	}()
}

func (r read) fetch(ctx context.Context, c *client.Client) (result, error) {
	switch r.What {
	case "reply":
		got, err := c.Reply(ctx, client.Pane(r.Pane), client.ReplyOptions{})
		if err == nil && got.Problem != "" {
			err = errors.New(got.Problem)
		}
		return result{Reply: &reply{got.Text, got.Truncated}}, err
	case "recent":
		return replay(ctx, c, messages.Scrollback{Pane: r.Pane, Bytes: recentBytes}, recentRows)
	case "all":
		return replay(ctx, c, messages.Scrollback{Pane: r.Pane, Bytes: allBytes, End: r.End}, allRows)
	}
	return result{}, fmt.Errorf("there is no %.40q to read", r.What)
}

// replay puts some of a pane's log through a terminal, and keeps the last rows.
func replay(ctx context.Context, c *client.Client, request messages.Scrollback, keep int) (result, error) {
	var p painter
	cut := false
	screen, sent, err := mirror.Replay(ctx, c, request, func(screen *vtgrid.Terminal, cells []vtgrid.Cell, wrapped bool) {
		p.screen = screen
		p.add(cells, wrapped)
		if len(p.rows) >= 2*keep {
			p.rows, cut = slices.Delete(p.rows, 0, keep), true
		}
	})
	if err != nil {
		return result{}, err
	}
	p.screen = screen
	rows := p.finish(false)
	older := max(0, len(rows)-keep)
	return result{History: &history{Rows: rows[older:], End: sent.End, More: sent.More || cut || older > 0}}, nil
}
