package wire

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tty7/messages"
)

// maxResends bounds the tries at a request that no server has read, as when one goes just then.
const maxResends = 3

// A Failed is a request's failure, with what the request named.
type Failed struct {
	Err     error
	Machine string
	Target  messages.Target
}

func (f Failed) Error() string { return f.Err.Error() }
func (f Failed) Unwrap() error { return f.Err }

// Call sends a request that streams nothing and returns its reply. One that is Keyed is sent again
// until it has an answer.
func Call[Reply any](ctx context.Context, peer Peer, request messages.Request[Reply]) (Reply, error) {
	return stream[Reply](ctx, peer.endpoint(), request, unexpected(request))
}

// Do is Call for a request whose type is not known until it is made.
func Do(ctx context.Context, peer Peer, request messages.Message) (messages.Message, error) {
	return stream[messages.Message](ctx, peer.endpoint(), request, unexpected(request))
}

// Stream is Call for a request that streams. It gives each streamed message to each.
func Stream[Reply any](ctx context.Context, peer Peer, request messages.Request[Reply], each func(messages.Message) error) (Reply, error) {
	return stream[Reply](ctx, peer.endpoint(), request, each)
}

// Ask is Call, and also repeats after a crash a request that does no harm twice.
func Ask[Reply any](ctx context.Context, peer Peer, request messages.Request[Reply]) (reply Reply, err error) {
	if repeat := request.Spec().Repeat; repeat == messages.Once || repeat == messages.Keyed {
		return Call(ctx, peer, request)
	}
	err = Retry(ctx, peer, func() error {
		reply, err = Call(ctx, peer, request)
		return err
	})
	return reply, err
}

func unexpected(request messages.Message) func(messages.Message) error {
	return func(message messages.Message) error {
		return fmt.Errorf("the server answered %s with %s", messages.Kind(request), messages.Kind(message))
	}
}

func stream[Reply any](ctx context.Context, c *Endpoint, request messages.Message, each func(messages.Message) error) (reply Reply, err error) {
	header := messages.Header{Version: messages.Version, NotMine: IsNotMine(ctx)}
	traits, _ := messages.TraitsOf(request)
	if traits.Repeat != messages.Keyed {
		reply, err = send[Reply](ctx, c, header, request, each)
		return reply, c.withFacts(err, traits.Touches)
	}
	header.Key = NewKey()
	first, cutOff := time.Now(), false
	err = Resume(ctx, c, func() (err error) {
		if cutOff {
			header.Age = time.Since(first)
		}
		reply, err = send[Reply](ctx, c, header, request, each)
		cutOff = cutOff || messages.CauseOf(err) == messages.CauseInterrupted
		return err
	})
	if cause := messages.CauseOf(err); cutOff && slices.Contains(unreachable, cause) {
		err = fmt.Errorf("whether the request took effect is unknown: %w", err)
	}
	return reply, c.withFacts(err, traits.Touches)
}

// unreachable are the causes for which a request that was cut off cannot be asked about.
var unreachable = []messages.Cause{messages.CauseNoServer, messages.CauseNoFarServer, messages.CauseLinkLost}

// send makes one attempt that a server reads.
func send[Reply any](ctx context.Context, c *Endpoint, header messages.Header, request messages.Message, each func(messages.Message) error) (reply Reply, err error) {
	if ctx.Err() != nil {
		return reply, context.Cause(ctx)
	}
	if header.Timeout = TimeLeft(ctx); isUnderway(ctx) {
		header.Timeout = nil // The later steps of a call that has begun are made however late it is.
	}
	if header.Timeout != nil {
		header.Sent = time.Now().UnixNano()
	}
	frames := []messages.Message{header, request}
	if messages.Unversioned(request) {
		frames = frames[1:]
	}
	conn := c.pool().take(c.Machine)
	for range maxResends {
		if conn == nil {
			if conn, err = c.connect(ctx, 0); err != nil {
				break
			}
		}
		reply, err = exchange[Reply](ctx, conn, frames, each)
		c.pool().keep(c.Machine, conn)
		if !errors.Is(err, errUnread) {
			break
		}
		conn = nil
	}
	return reply, err
}

// withFacts adds what a request named to its failure. An error of the caller's own stays as it is.
func (c *Endpoint) withFacts(err error, target messages.Target) error {
	if _, failed := errors.AsType[messages.Failure](err); !failed {
		return err
	}
	return Failed{err, c.Machine, target}
}

type notMineKey struct{}

// NotMine sets that flag in the Header of each request that is made with the context.
func NotMine(ctx context.Context) context.Context { return context.WithValue(ctx, notMineKey{}, true) }

// IsNotMine reports that ctx comes from NotMine.
func IsNotMine(ctx context.Context) bool { return ctx.Value(notMineKey{}) != nil }
