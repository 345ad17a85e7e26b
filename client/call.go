package client

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"tty7/messages"
)

// maxResends bounds the tries at a request that no server has read, as when one goes just then.
const maxResends = 3

// Call sends a request that streams nothing and returns its reply.
func Call[Reply any](ctx context.Context, c *Client, request messages.Request[Reply]) (Reply, error) {
	return stream[Reply](ctx, c, request, unexpected(request))
}

// Do is Call for a request whose type is not known until it is made.
func (c *Client) Do(ctx context.Context, request messages.Message) (messages.Message, error) {
	return stream[messages.Message](ctx, c, request, unexpected(request))
}

// Stream sends a request, gives each streamed message to each, and returns the final reply.
func Stream[Reply any](ctx context.Context, c *Client, request messages.Request[Reply], each func(messages.Message) error) (Reply, error) {
	return stream[Reply](ctx, c, request, each)
}

func unexpected(request messages.Message) func(messages.Message) error {
	return func(message messages.Message) error {
		return fmt.Errorf("the server answered %s with %s", messages.Kind(request), messages.Kind(message))
	}
}

func stream[Reply any](ctx context.Context, c *Client, request messages.Message, each func(messages.Message) error) (reply Reply, err error) {
	if ctx.Err() != nil {
		return reply, context.Cause(ctx)
	}
	conn := c.pool().take(c.Machine)
	for range maxResends {
		if conn == nil {
			if conn, err = c.connect(ctx, 0); err != nil {
				break
			}
		}
		reply, err = exchange[Reply](ctx, conn, request, each)
		c.pool().keep(c.Machine, conn)
		if !errors.Is(err, errUnread) {
			break
		}
		conn = nil
	}
	return reply, c.withFacts(err, request)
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
