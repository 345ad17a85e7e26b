package pane

import (
	"context"

	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
)

// moreOutput is answered by a Frame, of a Log and Ended alone, once the output does not end at After
// or the pane has ended.
type moreOutput struct{ After int64 }

// followOutput streams the pane's output from a cursor, until the pane ends.
func (p handle) followOutput(ctx context.Context, request messages.FollowOutput) (done messages.Done, _ error) {
	s := streamer{at: request.From, drawn: request.Drawn, send: streamOf(ctx).Send}
	s.lost = func(bytes int64) error { return s.send(messages.Gap{Bytes: bytes}) }
	for after := int64(-1); ; after = s.at {
		now, err := await[paneFrame](ctx, p, moreOutput{after})
		if after >= 0 && messages.CauseOf(err) == messages.CauseNoPane {
			return done, nil
		}
		if err == nil {
			err = checkCursor(p.ID, s.at, now.Log.End)
		}
		if err == nil {
			err = s.catchUp(p.Memory.View(now.Log))
		}
		if err != nil || now.Ended {
			return done, err
		}
	}
}

func (a *actor) moreOutput(more moreOutput, _ *session.Need) any {
	ended := a.Exit != nil && !a.Life.Respawning
	return when(paneFrame{Log: a.log(), Ended: ended}, ended || more.After != a.Screen.Offset())
}

// scrollback copies its stretch of the log all at once, since a flood would evict it faster than a
// window takes it. If some of it is lost even so, only what comes after the loss is sent.
func (p handle) scrollback(ctx context.Context, request messages.Scrollback) (sent messages.ScrollbackSent, err error) {
	log, err := ask[ptyio.Extent](ctx, p, getLog{})
	if err != nil {
		return sent, err
	}
	view := p.Memory.View(log)
	if request.End > 0 {
		view.End = min(request.End, view.End)
	}
	var copied []messages.Message
	s := streamer{
		at: view.Start(), drawn: true,
		send: func(batch ...messages.Message) error { copied = append(copied, batch...); return nil },
		lost: func(int64) error { copied = nil; return nil },
	}
	for _, entry := range view.Entries {
		if entry.Kind == ptyio.Snapshot && entry.Offset > s.at && entry.Offset <= view.End-min(request.Bytes, messages.MaxPayload) {
			s.at, sent.More = entry.Offset, true
		}
	}
	if err = s.catchUp(view); err == nil && copied == nil {
		err = ptyio.ErrEvicted
	}
	for i := 0; i < len(copied) && err == nil; i++ {
		err = streamOf(ctx).Send(copied[i])
	}
	sent.End = view.End
	return sent, err
}
