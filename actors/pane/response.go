package pane

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"

	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/output"
	"tty7/internal/session"
	"tty7/internal/shell"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// getResponse is answered by a paneResponse once the pane has done all that it will with the input at
// a cursor, or at once if it is Late.
type getResponse struct {
	Cursor int64
	Late   bool
}

// A paneResponse is how a pane stands, and what is needed to tell its output from echo and prompts.
type paneResponse struct {
	messages.Responded
	Log ptyio.Extent
	// Returned is where the output that the last caller was given ends, if there was one.
	Returned            *int64
	Typed               output.Typed
	TypedText           string
	FullScreen, MayGoOn bool
}

// awaitResponse streams what the pane printed in answer to a send.
func (p handle) awaitResponse(ctx context.Context, request messages.AwaitResponse) (_ messages.Responded, err error) {
	var now paneResponse
	if request.Text != "" || request.Regex != "" || request.Settled != 0 {
		now, err = p.awaitCondition(ctx, request)
	} else {
		now, err = p.awaitIdle(ctx, request)
	}
	if err == nil {
		err = checkCursor(p.ID, request.Cursor, now.Cursor)
	}
	if err == nil && now.Returned != nil && *now.Returned < request.Cursor {
		now.Dropped, err = p.writeEarlier(ctx, request.Cursor, now)
	}
	if err == nil {
		err = p.writeResponse(ctx, request.Cursor, &now)
	}
	return now.Responded, err
}

// awaitIdle waits until the pane can go no further without input.
func (p handle) awaitIdle(ctx context.Context, request messages.AwaitResponse) (paneResponse, error) {
	limited, cancel := deadline.Until(ctx, deadline.After(deadline.AtLeast(request.Timeout, minWait)))
	defer cancel()
	now, err := await[paneResponse](limited, p, getResponse{Cursor: request.Cursor})
	if timedOut(err) {
		now, err = ask[paneResponse](ctx, p, getResponse{Cursor: request.Cursor, Late: true})
	}
	switch {
	case err != nil:
	case now.Status == messages.StateUnknown:
		now.Problem, now.Advice = p.explainWork(ctx, "timed out: ")
	case now.Status == messages.StateSettled:
		now.Problem = fmt.Sprintf("%s, so this is its output until it was quiet for %v", p.describeWork(ctx), session.RelayQuiet)
	case now.MayGoOn:
		now.Problem = fmt.Sprintf("%s, but shows no prompt and has a timer pending, so it may print more", p.describeWork(ctx))
	}
	return now, err
}

// awaitCondition waits as a wait from the send's cursor does. The response ends with the line that matched.
func (p handle) awaitCondition(ctx context.Context, request messages.AwaitResponse) (paneResponse, error) {
	wait := messages.Wait{
		Pane: p.ID, Since: &request.Cursor, Text: request.Text, Regex: request.Regex, Settled: request.Settled, Timeout: request.Timeout,
	}
	if request.Text == "" && request.Regex == "" {
		wait.Until = []messages.State{messages.StateExit}
	}
	waited, err := p.wait(ctx, wait)
	if err != nil {
		return paneResponse{}, err
	}
	now, err := ask[paneResponse](ctx, p, getResponse{Cursor: request.Cursor, Late: true})
	report := waited.Report
	now.Status, now.Matched, now.Problem, now.Advice = report.Status, report.Matched, waited.Problem, waited.Advice
	switch {
	case report.TimedOut:
		now.Status, now.Mark = messages.StateUnknown, 0
	case report.Match != nil:
		now.Match, now.Groups, now.Mark, now.ExitCode = report.Match, report.Groups, session.LineMark(report.Cursor), nil
		now.Cursor, now.End = report.Cursor, min(now.End, report.Cursor)
	}
	return now, err
}

// writeEarlier streams what the pane printed between the last response and this send.
func (p handle) writeEarlier(ctx context.Context, cursor int64, now paneResponse) (dropped int64, err error) {
	out := bufio.NewWriterSize(earlierWriter{streamOf(ctx)}, foundSize)
	span := output.Range{View: p.view(ctx, now.Log), From: *now.Returned, To: cursor}
	dropped, err = p.whole(ctx, span, func(span output.Range) (int64, error) {
		kept := min(span.View.KeptFrom(span.From), span.To)
		missing := kept - span.From
		if span.From = kept; kept == span.To {
			return missing, nil
		}
		parts, err := span.WithoutPrompts(now.Typed.AtPrompt)
		for _, part := range parts {
			if err == nil && part.From < part.To {
				var lost int64
				lost, err = part.Text(out, vtgrid.Isolated, 0)
				missing += lost
			}
		}
		return missing, err
	})
	return dropped, cmp.Or(err, out.Flush())
}

type earlierWriter struct{ stream supervise.Stream }

func (w earlierWriter) Write(text []byte) (int, error) {
	return len(text), w.stream.Send(messages.Earlier{Data: text})
}

func (p handle) writeResponse(ctx context.Context, cursor int64, now *paneResponse) error {
	span, scope := output.Range{View: p.view(ctx, now.Log), From: cursor, To: now.End}, vtgrid.Output
	typed := now.Typed
	typed.Text = now.TypedText
	commands, err := ask[[]session.Command](ctx, p, listCommands{})
	if err != nil {
		return err
	}
	// A line that the shell rejects begins no command.
	now.Submitted = typed.AtPrompt && typed.Entered && typed.Offset >= cursor && !shell.Blank(typed.Text)
	switch begun := slices.IndexFunc(commands, func(c session.Command) bool { return c.From > cursor }); {
	case begun >= 0 && (typed.AtPrompt || typed.Offset < cursor):
		// A shell's marks say where its echo ends.
		span.From, scope, typed, now.Submitted = min(commands[begun].From, span.To), vtgrid.Isolated, output.Typed{}, true
		if now.Status == messages.StateFree {
			scope = vtgrid.Printed
		}
	case now.FullScreen:
		scope, typed = vtgrid.Changes, output.Typed{}
	case typed.Offset < cursor:
		typed = output.Typed{}
	}
	text := output.WithoutEcho(streamOf(ctx), typed)
	dropped, err := p.whole(ctx, span, func(span output.Range) (int64, error) { return span.Text(text, scope, 0) })
	now.Dropped += dropped
	return err
}

func (a *actor) response(get getResponse, need *session.Need) any {
	status, entered, done := a.Responded(need)
	if !done && !get.Late {
		return nil
	}
	response := paneResponse{
		Responded: messages.Responded{Status: status, Matched: done, Cursor: a.Screen.Offset(), End: a.ResponseEnd(get.Cursor), Mark: entered},
		Log:       a.log(), Returned: a.Returned, Typed: a.Typed, TypedText: a.TypedText,
		FullScreen: a.Screen.Modes().AltScreen, MayGoOn: status == messages.StateInput && a.MayGoOn(),
	}
	switch {
	case status == messages.StateExit:
		response.ExitCode = a.ExitCode()
	case status == messages.StateFree && a.LastEnd >= get.Cursor:
		response.ExitCode = a.LastExit
	}
	if !done {
		response.Status, response.Mark = messages.StateUnknown, 0
	}
	return response
}
