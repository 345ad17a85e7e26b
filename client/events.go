package client

import (
	"context"
	"iter"
	"slices"
	"strings"

	"tty7/internal/wire"
	"tty7/messages"
)

// EventsOptions are the flags of events.
type EventsOptions struct {
	// Since replays the events after this number first. Nil starts from now.
	Since *uint64
	// Panes and Kinds keep only the events about one of those panes, and of one of messages.EventKinds.
	// layout_resync always comes.
	Panes []Address
	Kinds []string
	// Subscribed, if set, is called whenever the stream has started or started again.
	Subscribed func()
}

// Events gives each event in turn, until the loop is left or an error ends it.
func (c *Client) Events(ctx context.Context, options EventsOptions) iter.Seq2[messages.Event, error] {
	return sequence(func(each func(messages.Event) error) error {
		c, filter, err := c.eventFilter(ctx, options)
		if err != nil {
			return err
		}
		since := options.Since
		return c.streamEvents(ctx, &since, filter, options.Subscribed, each)
	})
}

// streamEvents keeps since at the number of the last event that has come.
func (c *Client) streamEvents(ctx context.Context, since **uint64, filter messages.EventFilter, subscribed func(), each func(messages.Event) error) error {
	return wire.Resume(ctx, c, func() error {
		_, err := wire.Stream(ctx, c, messages.Subscribe{Since: *since}, func(message messages.Message) error {
			switch message := message.(type) {
			case messages.Subscribed:
				*since = &message.Seq
				if subscribed != nil {
					subscribed()
				}
			case messages.Event:
				*since = new(message.Sequence().Seq)
				if filter.Keeps(message) {
					return each(message)
				}
			}
			return nil
		})
		return err
	})
}

// eventFilter also gives the client of the machine that the panes are on.
func (c *Client) eventFilter(ctx context.Context, options EventsOptions) (*Client, messages.EventFilter, error) {
	filter := messages.EventFilter{Kinds: options.Kinds}
	for _, kind := range options.Kinds {
		if known := messages.EventKinds(); !slices.Contains(known, kind) {
			return nil, filter, usagef("%q is not a kind of event; they are %s", kind, strings.Join(known, ", "))
		}
	}
	if len(options.Panes) == 0 {
		return c, filter, nil
	}
	targets, err := c.resolveAll(ctx, options.Panes)
	if err != nil {
		return nil, filter, err
	}
	for _, target := range targets {
		if target.Client.Machine != targets[0].Client.Machine {
			return nil, filter, usagef("events come from one machine, and these panes are on several")
		}
		// A pane that has closed may still have events to replay.
		if _, err := wire.Ask(ctx, target.Client, messages.GetPane{Pane: target.ID}); err != nil && options.Since == nil {
			return nil, filter, err
		}
		filter.Panes = append(filter.Panes, target.ID)
	}
	return targets[0].Client, filter, nil
}

// sequence makes an iterator of a function that gives each item to a callback. An error is the last item.
func sequence[Item any](produce func(each func(Item) error) error) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		stopped := false
		err := produce(func(item Item) error {
			if stopped = !yield(item, nil); stopped {
				return context.Canceled
			}
			return nil
		})
		if err != nil && !stopped {
			var none Item
			yield(none, err)
		}
	}
}
