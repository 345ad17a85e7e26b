package client

import (
	"context"
	"iter"

	"tty7/messages"
)

// EventsOptions are the flags of events.
type EventsOptions struct {
	// Since replays the events after this number first. Nil starts from now.
	Since *uint64
	// Subscribed, if set, is called whenever the stream has started or started again.
	Subscribed func()
}

// Events gives each event in turn, until the loop is left or an error ends it.
func (c *Client) Events(ctx context.Context, options EventsOptions) iter.Seq2[messages.Event, error] {
	return sequence(func(each func(messages.Event) error) error {
		since := options.Since
		return c.Resume(ctx, func() error {
			_, err := Stream(ctx, c, messages.Subscribe{Since: since}, func(message messages.Message) error {
				switch message := message.(type) {
				case messages.Subscribed:
					since = &message.Seq
					if options.Subscribed != nil {
						options.Subscribed()
					}
				case messages.Event:
					since = new(message.Sequence().Seq)
					return each(message)
				}
				return nil
			})
			return err
		})
	})
}
