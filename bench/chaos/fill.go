//go:build linux

package main

import (
	"context"
	"fmt"
	"strings"

	"tty7/messages"
)

// paneLimit is the documented one.
const paneLimit = 16384

// fillUp reaches the limit with panes that have ended, since those need no terminal, and then kills the server.
func fillUp(ctx context.Context, s subject) (fmt.Stringer, error) {
	for i := range paneLimit {
		if _, err := s.open(ctx, "true"); err != nil {
			return nil, fmt.Errorf("pane %d: %w", i+1, err)
		}
	}
	if _, err := s.open(ctx, "true"); err == nil || !strings.Contains(err.Error(), fmt.Sprint(paneLimit)) {
		return nil, fmt.Errorf("one pane too many was not refused with the limit: %w", err)
	}
	c := newChaos(plan{panes: paneLimit, serverKills: 1}, s)
	var err error
	if c.layout, err = c.listPanes(ctx); err == nil {
		err = c.inflict(ctx)
	}
	if err == nil {
		_, err = ask(ctx, s, messages.ClosePanes{Panes: []uint64{c.layout[0].Pane}})
	}
	if err == nil {
		_, err = s.open(ctx, "true")
	}
	return c, err
}
