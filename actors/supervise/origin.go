package supervise

import (
	"context"
	"io"
	"time"

	"tty7/messages"
)

// An Origin is the client's call that a request serves. It is in the caller's context, so it goes
// along when a request is forwarded, and when a job asks something more on the client's behalf.
type Origin struct {
	// Key is the same each time that a client sends one change. It is empty for a read.
	Key string
	// Age is the time since it was first sent, or zero if this is that time.
	Age time.Duration
	// Again says that the request was begun before, and cut off. Its owner must finish it, not repeat it.
	Again bool
	// Deadline is when the request may no longer begin. It is zero for never.
	Deadline time.Time
	// Relayed says that the client is on another machine, and may come back after its link breaks.
	Relayed bool
	// FindPane gives the pane in which the client runs, or 0. Its first call asks the kernel.
	FindPane func() uint64
	// Guarded says that the guard setting keeps the client to its own panes.
	Guarded bool
	// Pid is the client's process.
	Pid    int
	Stream Stream
	// Received has what the client sends after a request that is messages.TwoWay.
	Received <-chan messages.Message

	// Routed says that the request has been given to the root, so that any other is one of its steps.
	Routed bool
	// The root fills in the rest. Workspace and Tab are the ids of what the request names, or of what
	// holds its pane. Foreign says that the guard lets the client only read that pane.
	Workspace, Tab string
	Foreign        bool
}

// A Stream carries what comes before a request's reply. It blocks while the client does not read.
type Stream interface {
	// Write adds Output, which goes out with the next message, so that a short answer is one write.
	io.Writer
	// Send writes the output so far, and then the messages.
	Send(batch ...messages.Message) error
}

type originKey struct{}

// WithOrigin marks the requests that are made with ctx as this call's.
func WithOrigin(ctx context.Context, origin *Origin) context.Context {
	return context.WithValue(ctx, originKey{}, origin)
}

// OriginOf is the call that ctx serves. It is empty for the server's own work.
func OriginOf(ctx context.Context) *Origin {
	if origin, found := ctx.Value(originKey{}).(*Origin); found {
		return origin
	}
	return &Origin{}
}

// Pane is the pane in which the client runs, or 0.
func (o *Origin) Pane() uint64 {
	if o.FindPane == nil {
		return 0
	}
	return o.FindPane()
}

// Unbuffered writes output to a stream at once.
func Unbuffered(stream Stream) io.Writer { return unbuffered{stream} }

type unbuffered struct{ stream Stream }

func (u unbuffered) Write(data []byte) (int, error) {
	return len(data), u.stream.Send(messages.Output{Data: data})
}

// WithDeadline gives the requests that are made with ctx another Deadline than its origin's.
func WithDeadline(ctx context.Context, at time.Time) context.Context {
	origin := *OriginOf(ctx)
	origin.Deadline = at
	return WithOrigin(ctx, &origin)
}
