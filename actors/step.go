package actors

import (
	"slices"

	"tty7/actors/internal/terminal"
	"tty7/messages"
)

// The requests that make a step of a program one call.
func init() {
	handle(func(*call, messages.KnowsSteps) (messages.Done, error) { return messages.Done{}, nil })
	handlePane(func(c *call, p terminal.Pane, r messages.AwaitResponse) (messages.Responded, error) {
		return p.AwaitResponse(c.ctx, r, c)
	})
	handleOutput(func(c *call, p terminal.Pane, r messages.FollowOutput) (messages.Done, error) {
		return messages.Done{}, p.FollowOutput(c.ctx, r, c.send)
	})
}

// sendSpans streams a screen's spans if they might not fit its reply, and takes them out of it.
func sendSpans(c *call, screen *messages.Screen) error {
	// A span has at most a row of text, so this many fit one message whatever they hold.
	const spansAtOnce = 200
	if screen.Cols*screen.Rows <= 1<<15 {
		return nil
	}
	for spans := range slices.Chunk(screen.Spans, spansAtOnce) {
		if err := c.send(messages.Spans{Spans: spans}); err != nil {
			return err
		}
	}
	screen.Spans = nil
	return nil
}
