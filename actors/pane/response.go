package pane

import (
	"context"
	"fmt"
	"io"
	"slices"

	"tty7/internal/deadline"
	"tty7/internal/output"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// getResponse is answered by a Response once the pane has done all that it will with the input at a
// cursor, or at once if it is Late.
type getResponse struct {
	Cursor int64
	Late   bool
}

// A paneResponse is how a pane stands, and what is needed to tell its output from echo and prompts.
type paneResponse struct {
	messages.Responded
	Log        ptyio.Extent
	End        int64
	Typed      output.Typed
	TypedText  string
	FullScreen bool
}

// awaitResponse streams what the pane printed in answer to a send.
func (p handle) awaitResponse(ctx context.Context, request messages.AwaitResponse) (messages.Responded, error) {
	limited, cancel := deadline.Until(ctx, deadline.After(deadline.AtLeast(request.Timeout, minWait)))
	defer cancel()
	now, err := await[paneResponse](limited, p, getResponse{Cursor: request.Cursor})
	if timedOut(err) {
		now, err = ask[paneResponse](ctx, p, getResponse{Cursor: request.Cursor, Late: true})
	}
	if err == nil {
		err = checkCursor(p.ID, request.Cursor, now.Cursor)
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
	now.Dropped, err = p.writeResponse(ctx, request.Cursor, now, streamOf(ctx))
	return now.Responded, err
}

func (p handle) writeResponse(ctx context.Context, cursor int64, now paneResponse, out io.Writer) (dropped int64, err error) {
	span, scope := output.Range{View: p.Memory.View(now.Log), From: cursor, To: now.End}, vtgrid.Output
	typed := now.Typed
	typed.Text = now.TypedText
	commands, err := ask[[]session.Command](ctx, p, listCommands{})
	if err != nil {
		return 0, err
	}
	switch begun := slices.IndexFunc(commands, func(c session.Command) bool { return c.From > cursor }); {
	case begun >= 0 && (typed.AtPrompt || typed.Offset < cursor):
		// A shell's marks say where its echo ends.
		span.From, scope, typed = min(commands[begun].From, span.To), vtgrid.Isolated, output.Typed{}
	case now.FullScreen:
		scope, typed = vtgrid.Changes, output.Typed{}
	case typed.Offset < cursor:
		typed = output.Typed{}
	}
	text := output.WithoutEcho(out, typed)
	return p.whole(ctx, span, func(span output.Range) (int64, error) { return span.Text(text, scope, 0) })
}

func (a *actor) response(get getResponse, need *session.Need) any {
	status, entered, done := a.Responded(need)
	if !done && !get.Late {
		return nil
	}
	response := paneResponse{
		Responded: messages.Responded{Status: status, Cursor: a.Screen.Offset(), Mark: entered},
		Log:       a.log(), End: a.ResponseEnd(get.Cursor), Typed: a.Typed, TypedText: a.TypedText,
		FullScreen: a.Screen.Modes().AltScreen,
	}
	switch {
	case !done:
		response.Status, response.Mark = messages.StateUnknown, 0
	case status == messages.StateExit:
		response.ExitCode = a.ExitCode()
	case status == messages.StateFree && a.LastEnd >= get.Cursor:
		response.ExitCode = a.LastExit
	}
	return response
}
