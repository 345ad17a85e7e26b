//go:build linux

package main

import (
	"context"
	"fmt"

	"tty7/client"
	"tty7/messages"
)

// checkRecordings closes the panes, so that only the disk has their output, and then expects each
// numbered line of every printer, shell and run there once.
func (c *chaos) checkRecordings(ctx context.Context, open []uint64) error {
	if _, err := ask(ctx, c.subject, messages.ClosePanes{Panes: open}); err != nil {
		return err
	}
	reader := c.client()
	defer reader.Close()
	listed, err := reader.Recordings(ctx)
	if err != nil {
		return err
	}
	for _, r := range listed.Recordings {
		if r.LostBytes > 0 || r.Problem != nil {
			return fmt.Errorf("the recording of %%%d lost %d bytes: %s", r.Pane, r.LostBytes, *r.Problem)
		}
	}
	for pane, last := range c.printed.Range {
		counted := numbered{ending: "\n"}
		result, err := reader.Grep(ctx, `^\d+$`, client.GrepOptions{
			Panes: []client.Address{client.Pane(pane.(uint64))},
			Each: func(match client.Match) error {
				_, err := counted.Write([]byte(match.Line + "\n"))
				return err
			},
		})
		if err != nil {
			return fmt.Errorf("the recording of %%%d: %w", pane, err)
		}
		if counted.last != last || result.Dropped > 0 {
			return fmt.Errorf("%%%d printed %d lines, and its recording has %d, less %d bytes", pane, last, counted.last, result.Dropped)
		}
		c.linesOnDisk += counted.last
	}
	return nil
}
