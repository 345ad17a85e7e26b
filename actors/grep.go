package actors

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"tty7/actors/internal/terminal"
	"tty7/actors/supervise"
	"tty7/internal/pane/grep"
	"tty7/messages"
)

const (
	// foundSize is how much text makes a message of matches worth sending.
	foundSize = 32 << 10
	// foundAhead is how many such messages a search may hold while an earlier pane's are being sent.
	foundAhead = 8
)

var errEnough = errors.New("enough lines have matched")

func init() { handle(grepPanes) }

// A paneSearch is one pane's part of a grep. Its job closes found, after it has set the rest.
type paneSearch struct {
	found  chan []messages.Match
	totals grep.Totals
	err    error
}

// grepPanes searches a pane on each processor, and sends their matches in the order of the panes.
func grepPanes(c *call, request messages.Grep) (searched messages.Searched, err error) {
	pattern, err := grep.Compile(request.Pattern, request.Fixed, request.IgnoreCase)
	if err != nil {
		return searched, messages.CauseUsage.Failf("%v; -F takes the pattern as plain text", err)
	}
	if request.Context < 0 || request.Context > messages.MaxContext {
		return searched, messages.CauseUsage.Failf("a match may have from 0 to %d lines of context", messages.MaxContext)
	}
	panes, err := c.searchable(request)
	if err != nil {
		return searched, err
	}
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	var running []*paneSearch
	for len(panes)+len(running) > 0 {
		for ; len(panes) > 0 && len(running) < runtime.GOMAXPROCS(0); panes = panes[1:] {
			running = append(running, c.startSearch(ctx, panes[0], pattern, request))
		}
		for matches := range running[0].found {
			if request.Max > 0 {
				matches = matches[:min(len(matches), request.Max-searched.Matches)]
			}
			searched.Matches += len(matches)
			if err := c.send(messages.Found{Matches: matches}); err != nil || searched.Matches == request.Max {
				return searched, err
			}
		}
		if done := running[0]; done.err != nil {
			return searched, done.err
		}
		searched.Bytes, searched.Dropped = searched.Bytes+running[0].totals.Bytes, searched.Dropped+running[0].totals.Dropped
		running = running[1:]
	}
	return searched, nil
}

// searchable lists the panes that a request names, or else those that are open or recorded.
func (c *call) searchable(request messages.Grep) (panes []uint64, err error) {
	if len(request.Panes) > 0 {
		return request.Panes, nil
	}
	open, err := c.Directory.Known(c.ctx)
	workspace := c.permit.Workspace.ID
	for _, entry := range open {
		if workspace == "" || entry.Row.Workspace == workspace {
			panes = append(panes, entry.Row.ID)
		}
	}
	for _, id := range c.panes.Recorder.Store.Panes() {
		if workspace != "" {
			if row, _ := c.describeRecording(id); row.Workspace == nil || *row.Workspace != workspace {
				continue
			}
		}
		panes = append(panes, id)
	}
	slices.Sort(panes)
	return slices.Compact(panes), err
}

func (s *server) startSearch(ctx context.Context, id uint64, pattern *grep.Pattern, request messages.Grep) *paneSearch {
	search := &paneSearch{found: make(chan []messages.Match, foundAhead)}
	s.Root.Job(func(context.Context) {
		defer close(search.found)
		search.err = s.Root.Try(func() error {
			found, err := supervise.AskWithin[permit](ctx, s.Root, findPane{id})
			if err != nil {
				return err
			}
			p, err := s.readable(id, found)
			if err == nil {
				err = search.run(ctx, p, pattern, request)
			}
			// A pane that nobody named may have closed or stopped meanwhile.
			if len(request.Panes) == 0 && (messages.CauseOf(err) == messages.CauseNoPane || errors.Is(err, p.Absent)) {
				return nil
			}
			return err
		})
	})
	return search
}

func (search *paneSearch) run(ctx context.Context, p terminal.Pane, pattern *grep.Pattern, request messages.Grep) (err error) {
	var held []messages.Match
	size, count := 0, 0
	flush := func() error {
		select {
		case search.found <- held:
			held, size = nil, 0
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	search.totals, err = p.Grep(ctx, pattern, request.Context, func(match messages.Match) error {
		const overhead = 64
		held, count, size = append(held, match), count+1, size+overhead+len(match.Line)
		for _, line := range slices.Concat(match.Before, match.After) {
			size += len(line)
		}
		switch {
		case count == request.Max:
			return errEnough
		case size >= foundSize || count == 1:
			return flush()
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	if len(held) > 0 {
		err = cmp.Or(err, flush())
	}
	return err
}
