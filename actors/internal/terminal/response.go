package terminal

import (
	"context"
	"fmt"
	"io"
	"slices"

	"tty7/internal/host/deadline"
	"tty7/internal/pane/replay"
	"tty7/internal/pane/seek"
	"tty7/internal/pane/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// GetResponse is answered by a Response once the pane has done all that it will with the input at a
// cursor, or at once if it is Late.
type GetResponse struct {
	Cursor int64
	Late   bool
}

// A Response is how a pane stands, and what is needed to tell its output from echo and prompts.
type Response struct {
	messages.Responded
	Log        ptyio.Extent
	End        int64
	Typed      seek.Typed
	TypedText  string
	FullScreen bool
}

// AwaitResponse writes to out what the pane printed in answer to a send.
func (p Pane) AwaitResponse(ctx context.Context, request messages.AwaitResponse, out io.Writer) (messages.Responded, error) {
	limited, cancel := deadline.Until(ctx, deadline.After(deadline.AtLeast(request.Timeout, minWait)))
	defer cancel()
	now, err := await[Response](limited, p, GetResponse{Cursor: request.Cursor})
	if timedOut(err) {
		now, err = ask[Response](ctx, p, GetResponse{Cursor: request.Cursor, Late: true})
	}
	if err == nil {
		err = CheckCursor(p.ID, request.Cursor, now.Cursor)
	}
	if err != nil {
		return messages.Responded{}, err
	}
	switch now.Status {
	case messages.StateUnknown:
		work := p.work(ctx)
		now.Problem = fmt.Sprintf("timed out: %v; %s", work, work.advice())
	case messages.StateSettled:
		now.Problem = fmt.Sprintf("%s, so this is its output until it was quiet for %v", p.describeWork(ctx), session.RelayQuiet)
	}
	now.Dropped, err = p.writeResponse(ctx, request.Cursor, now, out)
	return now.Responded, err
}

func (p Pane) writeResponse(ctx context.Context, cursor int64, now Response, out io.Writer) (dropped int64, err error) {
	span, scope := replay.Range{View: p.Memory.View(now.Log), From: cursor, To: now.End}, vtgrid.Output
	typed := now.Typed
	typed.Text = now.TypedText
	commands, err := ask[[]session.Command](ctx, p, ListCommands{})
	if err != nil {
		return 0, err
	}
	switch begun := slices.IndexFunc(commands, func(c session.Command) bool { return c.From > cursor }); {
	case begun >= 0 && (typed.AtPrompt || typed.Offset < cursor):
		// A shell's marks say where its echo ends.
		span.From, scope, typed = min(commands[begun].From, span.To), vtgrid.Isolated, seek.Typed{}
	case now.FullScreen:
		scope, typed = vtgrid.Changes, seek.Typed{}
	case typed.Offset < cursor:
		typed = seek.Typed{}
	}
	text := seek.WithoutEcho(out, typed)
	return p.whole(ctx, span, func(span replay.Range) (int64, error) { return span.Text(text, scope, 0) })
}
