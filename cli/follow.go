package cli

import (
	"bytes"
	"unicode/utf8"

	"tty7/client"
)

// A followedPiece is one line of `capture --follow --json`: some text, or a gap.
type followedPiece struct {
	Pane    uint64  `json:"pane"`
	Text    *string `json:"text,omitempty"`
	Dropped int64   `json:"dropped,omitempty"`
}

func (a *app) followOutput(pane client.Address, options client.CaptureOptions) error {
	target, err := a.client().Resolve(a.ctx, pane)
	if err != nil {
		return err
	}
	if options.Output == nil {
		options.Output = &pieceWriter{a: a, pane: target.ID, lines: options.Plain}
	}
	return target.Client.Follow(a.ctx, client.Pane(target.ID), options, func(bytes int64) {
		a.note("%d bytes were dropped here before they could be read", bytes)
		_ = a.emit(followedPiece{Pane: target.ID, Dropped: bytes}, "") // The next text meets the same error.
	})
}

// pieceWriter emits each line, or else each write up to its last whole character.
type pieceWriter struct {
	a     *app
	pane  uint64
	lines bool
	rest  []byte
}

func (w *pieceWriter) Write(data []byte) (int, error) {
	w.rest = append(w.rest, data...)
	for len(w.rest) > 0 {
		text, rest, whole := w.next()
		if !whole {
			break
		}
		w.rest = rest
		if err := w.a.emit(followedPiece{Pane: w.pane, Text: new(string(text))}, ""); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

func (w *pieceWriter) next() (text, rest []byte, whole bool) {
	if w.lines {
		return bytes.Cut(w.rest, []byte{'\n'})
	}
	end := len(w.rest)
	for i := max(end-utf8.UTFMax+1, 0); i < end; i++ {
		if utf8.RuneStart(w.rest[i]) && !utf8.FullRune(w.rest[i:]) {
			end = i
		}
	}
	return w.rest[:end], w.rest[end:], end > 0
}
