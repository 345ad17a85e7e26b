package pane

import (
	"context"
	"slices"

	"tty7/internal/output"
	"tty7/messages"
	"tty7/ptyio"
)

func (p handle) scrollback(ctx context.Context, request messages.Scrollback) (messages.ScrollbackSent, error) {
	replayed, sent, err := p.replay(ctx, request)
	for i := 0; i < len(replayed) && err == nil; i++ {
		err = streamOf(ctx).Send(replayed[i])
	}
	return sent, err
}

// replay is a stretch of the log, as the messages that replay it. It is copied all at once, since
// a flood would evict it faster than a window takes it.
func (p handle) replay(ctx context.Context, request messages.Scrollback) (replayed []messages.Message, sent messages.ScrollbackSent, err error) {
	log, err := ask[ptyio.Extent](ctx, p, getLog{})
	if err != nil {
		return nil, sent, err
	}
	view := p.Memory.View(log)
	sent.End = view.End
	if request.End > 0 {
		sent.End = min(request.End, view.End)
	}
	entries := slices.DeleteFunc(slices.Clone(view.Entries), func(entry ptyio.Entry) bool { return entry.Offset > sent.End })
	first := 0
	for i, entry := range entries {
		if entry.Kind == ptyio.Snapshot && entry.Offset <= sent.End-min(request.Bytes, messages.MaxPayload) {
			first = i
		}
	}
	for i := first; i < len(entries); i++ {
		end := sent.End
		if i+1 < len(entries) {
			end = entries[i+1].Offset
		}
		// An error is an eviction, of all before too, and leaves nothing until the next snapshot.
		if replayed != nil || entries[i].Kind == ptyio.Snapshot {
			replayed, _ = appendEntry(replayed, view, entries[i], end)
		}
	}
	sent.More = first > 0
	if replayed == nil {
		return nil, sent, ptyio.ErrEvicted
	}
	return replayed, sent, nil
}

// appendEntry adds an entry and the output that follows it, up to end.
func appendEntry(replayed []messages.Message, view ptyio.View, entry ptyio.Entry, end int64) ([]messages.Message, error) {
	from := max(entry.Offset, entry.To)
	switch {
	case entry.Kind == ptyio.Resize:
		replayed = append(replayed, messages.PaneSize{Cols: entry.Cols, Rows: entry.Rows})
	case replayed == nil:
		state, err := view.Snapshot(entry)
		if err != nil {
			return nil, err
		}
		replayed = append(replayed, messages.Snapshot{State: state})
	case entry.Kind != ptyio.Snapshot:
		player, err := output.OpenPlayer(view, entry.Offset)
		if err == nil {
			err = player.Play(view, entry.Offset)
		}
		if err != nil {
			return nil, err
		}
		replayed = append(replayed, messages.Snapshot{State: player.Terminal.AppendSnapshot(nil)})
	}
	for ; from < end; from += watchBytes {
		data := make([]byte, min(watchBytes, end-from))
		if err := view.Read(data, from); err != nil {
			return nil, err
		}
		replayed = append(replayed, messages.Output{Data: data})
	}
	return replayed, nil
}
