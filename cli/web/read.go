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
	// maxFound is more than anyone reads before typing another letter.
	maxFound = 50
)

// A history is a still picture of a pane, with what had scrolled off it, at the offset End.
type history struct {
	Rows []row `json:"rows"`
	End  int64 `json:"end"`
	// More says that the log has older rows.
	More bool `json:"more"`
}

// choices are what the form for a new task offers, the likeliest first.
type choices struct {
	Repositories []string `json:"repositories,omitempty"`
	Agents       []string `json:"agents"`
}

// read answers at once from the mirror, or else when the machine has.
func (c *connection) read(id uint64, r read) {
	if r.What == "find" {
		c.answer(result{ID: id, Found: c.find(r.Text)})
		return
	}
	machine, err := c.server.on(r.Machine)
	known := c.machine(r.Machine)
	switch {
	case err != nil:
	case known == nil:
		err = fmt.Errorf("no machine is linked as %.40q", r.Machine)
	case r.What == "choices":
		c.answer(result{ID: id, Choices: choicesOf(known, r.Pane)})
		return
	case c.reads >= maxJobs:
		err = errBusy
	}
	if err != nil {
		c.answer(result{}.answering(id, err))
		return
	}
	c.reads++
	dir := known.Panes[r.Pane].Cwd
	go func() {
		answer, err := r.fetch(c.ctx, c.server, machine, dir)
		c.post(c.ctx, func() {
			c.reads--
			c.answer(answer.answering(id, err))
		})
	}()
}

// find has panes only, since the page opens a workspace or a tab by one of its panes.
func (c *connection) find(query string) (found []mirror.Place) {
	for _, entry := range mirror.Find(c.mirror.Entries(), query) {
		if len(entry.Panes) == 0 || !c.server.reaches(entry.Place.Machine) {
			continue
		}
		if place := (mirror.Place{Machine: entry.Place.Machine, Pane: entry.Panes[0]}); len(found) < maxFound && !slices.Contains(found, place) {
			found = append(found, place)
		}
	}
	return found
}

func choicesOf(m *mirror.Machine, pane uint64) *choices {
	repos := m.Repos()
	if at := slices.Index(repos, m.WorkOf(pane).Repo); at > 0 {
		repos[0], repos[at] = repos[at], repos[0]
	}
	return &choices{repos, m.AgentChoices()}
}

// fetch is given the pane's directory. Under --read-only it leaves a turn unread, and no record of a look.
func (r read) fetch(ctx context.Context, s *Server, c *client.Client, dir string) (result, error) {
	switch r.What {
	case "reply":
		got, err := c.Reply(ctx, client.Pane(r.Pane), client.ReplyOptions{Peek: s.readOnly})
		if err == nil && got.Problem != "" {
			err = errors.New(got.Problem)
		}
		return result{Reply: &reply{got.Text, got.Truncated}}, err
	case "tree":
		return listChanges(ctx, c, dir)
	case "changes":
		return s.reviews.open(ctx, c, mirror.ReviewOptions{Pane: r.Pane, Dir: dir, OnlyNew: r.OnlyNew, ReadOnly: s.readOnly})
	case "lines":
		return s.reviews.lines(r.Diff, r.File, r.From)
	case "recent":
		return replay(ctx, c, messages.Scrollback{Pane: r.Pane, Bytes: recentBytes, End: r.End}, recentRows)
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
