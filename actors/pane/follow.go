package pane

import (
	"context"
	"errors"

	"tty7/internal/output"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
)

// moreOutput is answered by a Frame, of a Log and Ended alone, once the output does not end at After
// or the pane has ended.
type moreOutput struct{ After int64 }

// followOutput streams the pane's output from a cursor, until the pane ends.
func (p handle) followOutput(ctx context.Context, request messages.FollowOutput) (done messages.Done, _ error) {
	reader := outputReader{at: request.From, drawn: request.Drawn, needsScreen: request.Drawn, send: streamOf(ctx).Send}
	for after := int64(-1); ; after = reader.at {
		now, err := await[paneFrame](ctx, p, moreOutput{after})
		if after >= 0 && messages.CauseOf(err) == messages.CauseNoPane {
			return done, nil
		}
		if err == nil {
			err = checkCursor(p.ID, reader.at, now.Log.End)
		}
		if err == nil {
			err = reader.catchUp(p.Memory.View(now.Log))
		}
		if err != nil || now.Ended {
			return done, err
		}
	}
}

// An outputReader is how far a FollowOutput has got.
type outputReader struct {
	at int64
	// entry is the position of the last entry that the client's screen takes into account.
	entry              int64
	drawn, needsScreen bool
	send               func(...messages.Message) error
}

func (r *outputReader) catchUp(view ptyio.View) error {
	for {
		err := r.sendKept(view)
		if !errors.Is(err, ptyio.ErrEvicted) {
			return err
		}
		kept := view.KeptFrom(min(r.at+1, view.End))
		gap := messages.Gap{Bytes: kept - r.at}
		r.at, r.needsScreen = kept, r.drawn
		if gap.Bytes == 0 {
			return nil
		}
		if err := r.send(gap); err != nil {
			return err
		}
	}
}

func (r *outputReader) sendKept(view ptyio.View) error {
	if r.needsScreen {
		if err := r.sendScreen(view); err != nil {
			return err
		}
	}
	for _, entry := range view.Entries {
		if !r.drawn || entry.Position <= r.entry || entry.Offset < r.at || entry.Offset > view.End || entry.Kind != ptyio.Resize {
			continue
		}
		if err := r.sendBytes(view, entry.Offset); err != nil {
			return err
		}
		r.entry = entry.Position
		if err := r.send(messages.PaneSize{Cols: entry.Cols, Rows: entry.Rows}); err != nil {
			return err
		}
	}
	return r.sendBytes(view, view.End)
}

// sendScreen gives it as it was before any entry at the offset.
func (r *outputReader) sendScreen(view ptyio.View) error {
	player, err := output.OpenPlayer(view, r.at)
	if err != nil {
		return err
	}
	r.needsScreen, r.entry = false, -1
	return r.send(messages.Snapshot{State: player.Terminal.AppendSnapshot(nil)})
}

func (r *outputReader) sendBytes(view ptyio.View, end int64) error {
	for r.at < end {
		data := make([]byte, min(watchBytes, end-r.at))
		n, err := view.ReadSome(data, r.at)
		if err == nil {
			err = r.send(messages.Output{Data: data[:n]})
		}
		if err != nil {
			return err
		}
		r.at += int64(n)
	}
	return nil
}

func (a *actor) moreOutput(more moreOutput, _ *session.Need) any {
	ended := a.Exit != nil && !a.Life.Respawning
	return when(paneFrame{Log: a.log(), Ended: ended}, ended || more.After != a.Screen.Offset())
}
