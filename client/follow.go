package client

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"tty7/internal/text"
	"tty7/internal/wire"
	"tty7/messages"
)

// Follow writes what Capture would to options.Output, and then the pane's further output until it
// ends. With Plain that is a finished line at a time. gap is told of bytes that were missed.
func (c *Client) Follow(ctx context.Context, pane Address, options CaptureOptions, gap func(bytes int64)) error {
	if options.Output == nil || options.Screen || options.Command != 0 || options.Head != 0 || options.MaxBytes != 0 {
		return usagef("--follow prints on, so it goes with none of --screen, --command, --head and --max-bytes")
	}
	target, err := c.Resolve(ctx, pane)
	if err != nil {
		return err
	}
	f := &outputFollower{out: options.Output, gap: gap}
	if options.Plain {
		options.Output = &f.first
		f.first.out = f.out
	}
	var first CaptureResult
	if options.Since != nil && !options.Plain && options.Tail == 0 {
		first.Cursor = *options.Since // The stream can begin there, and tells of each gap in its place.
	} else if first, err = target.Client.Capture(ctx, Pane(target.ID), options); err != nil {
		return err
	}
	if first.Dropped != nil && *first.Dropped > 0 {
		gap(*first.Dropped)
	}
	f.at = first.Cursor
	err = wire.Resume(wire.Underway(ctx), target.Client, func() error {
		_, err := wire.Stream(ctx, target.Client, messages.FollowOutput{Pane: target.ID, From: f.at, Drawn: options.Plain}, f.take)
		return err
	})
	if f.text != nil {
		return cmp.Or(naming(target.ID, err), f.text.Close())
	}
	return cmp.Or(naming(target.ID, err), f.first.release())
}

type outputFollower struct {
	out   io.Writer
	gap   func(int64)
	at    int64
	first lastLineHolder
	text  *text.Live
}

func (f *outputFollower) take(message messages.Message) (err error) {
	switch news := message.(type) {
	case messages.Gap:
		f.at += news.Bytes
		f.gap(news.Bytes)
	case messages.PaneSize:
		f.text.Resize(news.Cols, news.Rows)
	case messages.Snapshot:
		// The cursor's line will be written whole once it is finished.
		if f.text, err = text.LiveFrom(f.out, news.State); err == nil && f.text.Unfinished() {
			f.first.last = nil
		}
		return cmp.Or(err, f.first.release())
	case messages.Output:
		f.at += int64(len(news.Data))
		if f.text == nil {
			_, err = f.out.Write(news.Data)
		} else if _, err = f.text.Write(news.Data); err == nil {
			err = f.text.Flush()
		}
	}
	return err
}

// lastLineHolder passes lines on, all but the last.
type lastLineHolder struct {
	out  io.Writer
	last []byte
}

func (h *lastLineHolder) Write(data []byte) (int, error) {
	before := max(len(h.last)-1, 0)
	h.last = append(h.last, data...)
	at := bytes.LastIndexByte(h.last[before:max(len(h.last)-1, before)], '\n')
	if at < 0 {
		return len(data), nil
	}
	_, err := h.out.Write(h.last[:before+at+1])
	h.last = append(h.last[:0], h.last[before+at+1:]...)
	return len(data), err
}

func (h *lastLineHolder) release() (err error) {
	if len(h.last) > 0 {
		_, err = h.out.Write(h.last)
	}
	h.last = nil
	return err
}
