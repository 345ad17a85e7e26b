package terminal

import (
	"context"
	"errors"

	"tty7/internal/pane/replay"
	"tty7/messages"
	"tty7/ptyio"
)

// MoreOutput is answered by a Frame, of a Log and Ended alone, once the output does not end at After
// or the pane has ended.
type MoreOutput struct{ After int64 }

// FollowOutput sends the pane's output from a cursor, until the pane ends.
func (p Pane) FollowOutput(ctx context.Context, request messages.FollowOutput, send func(...messages.Message) error) error {
	reader := outputReader{at: request.From, drawn: request.Drawn, needsScreen: request.Drawn, send: send}
	for after := int64(-1); ; after = reader.at {
		now, err := await[Frame](ctx, p, MoreOutput{after})
		if after >= 0 && messages.CauseOf(err) == messages.CauseNoPane {
			return nil
		}
		if err == nil {
			err = CheckCursor(p.ID, reader.at, now.Log.End)
		}
		if err == nil {
			err = reader.catchUp(p.Memory.View(now.Log))
		}
		if err != nil || now.Ended {
			return err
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
	player, err := replay.Open(view, r.at)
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
