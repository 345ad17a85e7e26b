package pane

import (
	"errors"

	"tty7/internal/output"
	"tty7/messages"
	"tty7/ptyio"
)

// streamPiece is the most output in one message.
const streamPiece = 64 << 10

// A streamer sends a pane's log to a client, in order, and remembers how far it has got. A watch, a
// followed capture, the scrollback and a run differ only in where they start, how they wait for more,
// and what they do about output that is lost.
type streamer struct {
	send func(...messages.Message) error
	// lost is told of output that was evicted before it could be sent.
	lost func(bytes int64) error
	// at is the offset of the next byte.
	at int64
	// drawn says that the client puts the output through a terminal. It then also gets a Snapshot at
	// first and after a loss, and whatever else has changed the screen.
	drawn, hasScreen bool
	// entry is the position of the last entry that the client's screen takes into account.
	entry int64
}

// catchUp sends all up to the view's end.
func (s *streamer) catchUp(view ptyio.View) error {
	for {
		err := s.sendKept(view)
		if !errors.Is(err, ptyio.ErrEvicted) {
			return err
		}
		from := s.at
		if s.at, s.hasScreen = view.KeptFrom(min(from+1, view.End)), false; s.at == from {
			return nil
		}
		if err := s.lost(s.at - from); err != nil {
			return err
		}
	}
}

func (s *streamer) sendKept(view ptyio.View) error {
	if !s.drawn {
		return s.sendBytes(view, view.End)
	}
	if !s.hasScreen {
		player, err := output.OpenPlayer(view, s.at)
		if err == nil {
			err = s.sendScreen(player)
		}
		if err != nil {
			return err
		}
	}
	for _, entry := range view.Entries {
		if entry.Position > s.entry && entry.Offset >= s.at && entry.Offset <= view.End && entry.Kind != ptyio.Snapshot {
			if err := s.sendEntry(view, entry); err != nil {
				return err
			}
		}
	}
	return s.sendBytes(view, view.End)
}

// sendEntry sends the output before an entry, and then its effect.
func (s *streamer) sendEntry(view ptyio.View, entry ptyio.Entry) error {
	if err := s.sendBytes(view, entry.Offset); err != nil {
		return err
	}
	if s.entry = entry.Position; entry.Kind == ptyio.Resize {
		return s.send(messages.PaneSize{Cols: entry.Cols, Rows: entry.Rows})
	}
	player, err := output.OpenPlayer(view, entry.Offset)
	if err == nil {
		err = player.Play(view, entry.Offset)
	}
	if skipped := entry.To - s.at; err == nil && skipped > 0 {
		s.at, err = entry.To, s.send(messages.Gap{Bytes: skipped})
	}
	if err != nil {
		return err
	}
	return s.sendScreen(player)
}

func (s *streamer) sendScreen(player *output.Player) error {
	s.hasScreen, s.entry = true, player.Applied()
	return s.send(messages.Snapshot{State: player.Terminal.AppendSnapshot(nil)})
}

func (s *streamer) sendBytes(view ptyio.View, end int64) error {
	for s.at < end {
		data := make([]byte, min(streamPiece, end-s.at))
		n, err := view.ReadSome(data, s.at)
		if err == nil {
			err = s.send(messages.Output{Data: data[:n]})
		}
		if err != nil {
			return err
		}
		s.at += int64(n)
	}
	return nil
}
