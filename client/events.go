package client

import (
	"context"

	"tty7/messages"
)

// Events gives each event after since, or from now, to each. It returns only with an error.
// If subscribed is not nil, it is called whenever the stream has started or started again.
func (c *Client) Events(ctx context.Context, since *uint64, subscribed func(), each func(messages.Event) error) error {
	return c.Resume(ctx, func() error {
		_, err := Stream(ctx, c, messages.Subscribe{Since: since}, func(message messages.Message) error {
			switch message := message.(type) {
			case messages.Subscribed:
				since = &message.Seq
				if subscribed != nil {
					subscribed()
				}
			case messages.Event:
				since = new(message.Sequence().Seq)
				return each(message)
			}
			return nil
		})
		return err
	})
}
