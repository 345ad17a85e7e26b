package index

import (
	"context"
	"strings"

	"tty7/actors/supervise"
	"tty7/messages"
)

// Helpers for jobs whose steps are requests.

// WithStream has the steps that are made with ctx stream to this in place of the client.
func WithStream(ctx context.Context, stream supervise.Stream) context.Context {
	origin := *supervise.OriginOf(ctx)
	origin.Stream = stream
	return supervise.WithOrigin(ctx, &origin)
}

// Quietly drops what the steps that are made with ctx stream.
func Quietly(ctx context.Context) context.Context { return WithStream(ctx, &collector{}) }

// WithPart gives the steps that are made with ctx keys apart from those of the request's other parts. It is
// for a job that makes several steps of one kind on one target.
func WithPart(ctx context.Context, part string) context.Context {
	origin := *supervise.OriginOf(ctx)
	if origin.Key != "" {
		origin.Key += "/" + part
	}
	return supervise.WithOrigin(ctx, &origin)
}

// All lists every pane, also those that are stopped, by id.
func (c Client) All(ctx context.Context) ([]Pane, error) {
	return supervise.AskWithin[[]Pane](ctx, c.Root, GetPanes{All: true})
}

// Tail gives the last lines of a pane's text since a cursor, and how many bytes since then are no longer kept.
func (c Client) Tail(ctx context.Context, pane uint64, since *int64, lines int) (text string, dropped int64) {
	var got collector
	captured, _ := Do(WithStream(ctx, &got), c, messages.Capture{Pane: pane, Plain: true, Scrollback: since == nil, Since: since, Tail: lines})
	return strings.TrimRight(got.String(), "\n"), captured.Dropped
}

// A collector is a stream that keeps the output.
type collector struct{ strings.Builder }

func (c *collector) Send(batch ...messages.Message) error {
	for _, message := range batch {
		if output, isOutput := message.(messages.Output); isOutput {
			c.Write(output.Data)
		}
	}
	return nil
}
