package pane

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sort"
	"sync"

	"tty7/actors/supervise"
	"tty7/internal/output"
	"tty7/internal/session"
	"tty7/internal/text"
	"tty7/messages"
	"tty7/ptyio"
)

const (
	// foundSize is how much text makes a message of matches worth sending.
	foundSize = 32 << 10
	// foundAhead is how many such messages a search may hold while an earlier pane's are being sent.
	foundAhead = 8
)

var errEnough = errors.New("enough lines have matched")

// A paneSearch is one pane's part of a grep. Its job closes found, after it has set the rest.
type paneSearch struct {
	found  chan []messages.Match
	totals output.GrepTotals
	err    error
}

// grep searches a pane on each processor, and sends their matches in the order of the panes.
func (a *parentActor) grep(ctx context.Context, request messages.Grep) (searched messages.Searched, err error) {
	query := text.Query{Regex: request.Pattern, IgnoreCase: request.IgnoreCase}
	if request.Fixed {
		query.Text, query.Regex = request.Pattern, ""
	}
	pattern, err := output.Compile(query)
	if err != nil {
		return searched, messages.CauseUsage.Failf("%v", err)
	}
	if request.Context < 0 || request.Context > messages.MaxContext {
		return searched, messages.CauseUsage.Failf("a match may have from 0 to %d lines of context", messages.MaxContext)
	}
	panes, err := a.searchable(ctx, request)
	if err != nil {
		return searched, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var running []*paneSearch
	for len(panes)+len(running) > 0 {
		for ; len(panes) > 0 && len(running) < runtime.GOMAXPROCS(0); panes = panes[1:] {
			running = append(running, a.startSearch(ctx, panes[0], pattern, request))
		}
		for matches := range running[0].found {
			if request.Max > 0 {
				matches = matches[:min(len(matches), request.Max-searched.Matches)]
			}
			searched.Matches += len(matches)
			if err := streamOf(ctx).Send(messages.Found{Matches: matches}); err != nil || searched.Matches == request.Max {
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
func (s *Services) searchable(ctx context.Context, request messages.Grep) (panes []uint64, err error) {
	if len(request.Panes) > 0 {
		return request.Panes, nil
	}
	workspace := supervise.OriginOf(ctx).Workspace
	open, err := s.Index.Open(ctx)
	for _, p := range open {
		if workspace == "" || p.Row.Workspace == workspace {
			panes = append(panes, p.Row.ID)
		}
	}
	if workspace == "" {
		panes = append(panes, s.Recorder.Store.Panes()...)
	} else if err == nil {
		var recorded []messages.Recording
		recorded, err = s.describeRecordings(ctx, s.Recorder.Store.Panes()...)
		for _, row := range recorded {
			if row.Workspace != nil && *row.Workspace == workspace {
				panes = append(panes, row.Pane)
			}
		}
	}
	slices.Sort(panes)
	return slices.Compact(panes), err
}

func (s *Services) startSearch(ctx context.Context, id uint64, pattern *output.Pattern, request messages.Grep) *paneSearch {
	search := &paneSearch{found: make(chan []messages.Match, foundAhead)}
	s.parent.Job(func(context.Context) {
		defer close(search.found)
		search.err = s.parent.Try(func() error {
			p, err := s.readable(ctx, id)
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

func (search *paneSearch) run(ctx context.Context, p handle, pattern *output.Pattern, request messages.Grep) (err error) {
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
	search.totals, err = p.grep(ctx, pattern, request.Context, func(match messages.Match) error {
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

// grep reports the lines of all the pane's output that match, each with its command.
func (p handle) grep(ctx context.Context, pattern *output.Pattern, around int, report func(messages.Match) error) (output.GrepTotals, error) {
	log, err := await[ptyio.Extent](ctx, p, settledLog{})
	if err != nil {
		return output.GrepTotals{}, err
	}
	// They are asked for at the first match, since most panes have none.
	commands := sync.OnceValue(func() []session.Command {
		all, _ := p.commands(ctx)
		return all
	})
	return output.Grep(p.view(ctx, log), pattern, around, func(match messages.Match) error {
		match.Pane, match.Command = p.ID, commandAt(commands(), match.Cursor)
		return report(match)
	})
}

// commandAt finds the innermost command whose output holds the byte before a cursor.
func commandAt(commands []session.Command, cursor int64) *int {
	begun := sort.Search(len(commands), func(i int) bool { return commands[i].From >= cursor })
	for _, c := range slices.Backward(commands[:begun]) {
		if cursor <= c.To {
			return &c.N
		}
		if c.Depth == 0 {
			break
		}
	}
	return nil
}
