package cli

import (
	"bytes"
	"cmp"
	"unicode/utf8"

	"tty7/client"
)

// A followedPiece is one line of `capture --follow --json`: some text, or a gap.
type followedPiece struct {
	Pane uint64  `json:"pane"`
	Text *string `json:"text,omitempty"`
	// Base64 is set if the bytes are not UTF-8.
	Base64  []byte `json:"base64,omitempty"`
	Dropped int64  `json:"dropped,omitempty"`
	// Cursor is the offset after the piece, for bytes that are followed from a cursor.
	Cursor *int64 `json:"cursor,omitempty"`
}

func (a *app) followOutput(pane client.Address, options client.CaptureOptions) error {
	target, err := a.client().Resolve(a.ctx, pane)
	if err != nil {
		return err
	}
	var cursor *int64
	if options.Since != nil && !options.Plain && options.Tail == 0 {
		cursor = new(*options.Since)
	}
	emit := func(piece followedPiece, size int64) error {
		if piece.Pane, piece.Cursor = target.ID, cursor; cursor != nil {
			*cursor += size
		}
		return a.emit(piece, "")
	}
	pieces := &pieceWriter{lines: options.Plain, emit: func(data []byte) error {
		return emit(followedPiece{Text: new(string(data)), Base64: unlessUTF8(data)}, int64(len(data)))
	}}
	if options.Output == nil {
		options.Output = pieces
	}
	err = target.Client.Follow(a.ctx, client.Pane(target.ID), options, func(bytes int64) {
		a.note("%d bytes were dropped here before they could be read", bytes)
		_, _ = pieces.flush(), emit(followedPiece{Dropped: bytes}, bytes) // The next text meets the same error.
	})
	return cmp.Or(err, pieces.flush())
}

// unlessUTF8 is nil for bytes that a JSON string can hold.
func unlessUTF8(data []byte) []byte {
	if utf8.Valid(data) {
		return nil
	}
	return data
}

// pieceWriter emits each line, or else each write. A write of text that ends within a character
// keeps that back for the next.
type pieceWriter struct {
	emit  func([]byte) error
	lines bool
	rest  []byte
}

func (w *pieceWriter) Write(data []byte) (int, error) {
	w.rest = append(w.rest, data...)
	for len(w.rest) > 0 {
		piece, rest, whole := w.next()
		if !whole {
			break
		}
		w.rest = rest
		if err := w.emit(piece); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

func (w *pieceWriter) next() (piece, rest []byte, whole bool) {
	if w.lines {
		return bytes.Cut(w.rest, []byte{'\n'})
	}
	end := len(w.rest)
	for i := max(end-utf8.UTFMax+1, 0); i < len(w.rest); i++ {
		if utf8.RuneStart(w.rest[i]) && !utf8.FullRune(w.rest[i:]) && utf8.Valid(w.rest[:i]) {
			end = i
		}
	}
	return w.rest[:end], w.rest[end:], end > 0
}

// flush emits what was kept back.
func (w *pieceWriter) flush() error {
	rest := w.rest
	if w.rest = nil; len(rest) == 0 {
		return nil
	}
	return w.emit(rest)
}
