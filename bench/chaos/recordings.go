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
		address := client.Pane(pane.(uint64))
		// A shell's numbers are among its prompts. All that a run printed is numbers, and too many to send as matches.
		if last == streamLines {
			_, err = reader.Capture(ctx, address, client.CaptureOptions{Plain: true, Output: &counted})
		} else {
			_, err = reader.Grep(ctx, `^\d+$`, client.GrepOptions{Panes: []client.Address{address}, Each: func(match client.Match) error {
				_, err := counted.Write([]byte(match.Line + "\n"))
				return err
			}})
		}
		if err != nil {
			return fmt.Errorf("the recording of %%%d: %w", pane, err)
		}
		if counted.last != last {
			return fmt.Errorf("%%%d printed %d lines, and its recording has %d", pane, last, counted.last)
		}
		c.linesOnDisk += counted.last
	}
	return nil
}
