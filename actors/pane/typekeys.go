package pane

import (
	"bytes"
	"cmp"
	"context"
	"time"

	"tty7/internal/deadline"
	"tty7/internal/keys"
	"tty7/internal/session"
	"tty7/internal/shell"
	"tty7/messages"
	"tty7/ptyio/proc"
	"tty7/vtgrid"
)

// encode gives a key in the protocol that the pane's program has asked for.
func (w *writer) encode(key keys.Key, modes vtgrid.Modes) ([]byte, error) {
	data, ok := key.Encode(keys.Protocol{CursorKeys: modes.CursorKeys, Kitty: uint8(modes.KeyFlags), OtherKeys: modes.OtherKeys})
	if !ok {
		return nil, messages.CauseUsage.Failf("the program in pane %%%d has asked for no keyboard protocol that can express %s", w.id, key)
	}
	return w.signalling(data), nil
}

func isInterrupt(data []byte) bool { return string(keys.Plain(data)) == shell.CancelKey }

// signalling turns a C-c into its plain byte while the kernel makes a signal of that. A protocol
// must not stand in its way, since whoever asked for one may be hung, or gone.
func (w *writer) signalling(data []byte) []byte {
	if isInterrupt(data) && proc.MakesSignals(w.terminal.Master) {
		return []byte(shell.CancelKey)
	}
	return data
}

// awaitEncoding gives the program a moment to ask for a protocol that has the key. fish, for one,
// turns its own off while it handles the key before.
func (s *sender) awaitEncoding(ctx context.Context, key keys.Key) ([]byte, error) {
	var failed error
	_, err := deadline.Poll(ctx, rawTime, func() bool {
		if _, refusal := s.encode(key, s.state.Modes); refusal == nil {
			return true
		}
		s.state, failed = askPane[session.InputState](ctx, s.writer, inspect{})
		return failed != nil
	})
	if err := cmp.Or(err, failed); err != nil {
		return nil, err
	}
	return s.encode(key, s.state.Modes)
}

// checkKeys refuses a send before any of it is typed. Only a send's own Enter could start a program
// that asks for another protocol, so the keys after one are judged in their turn.
func (s *sender) checkKeys(ctx context.Context, text []byte, pressed []keys.Key) error {
	for _, key := range pressed {
		if key.String() == "enter" || bytes.ContainsAny(text, "\r\n") {
			break
		}
		if _, err := s.awaitEncoding(ctx, key); err != nil {
			return err
		}
	}
	return nil
}

// stepPause lets a program draw between the steps of a drag, and take them as apart.
const stepPause = 20 * time.Millisecond

// useMouse sends nothing unless the program can be told of every action.
func (s *sender) useMouse(ctx context.Context, actions []messages.MouseAction) error {
	steps, err := keys.Mouse{Modes: s.state.Modes, Cols: s.state.Cols, Rows: s.state.Rows}.Reports(actions)
	if err != nil && s.progress.Partial() {
		return messages.Failf("the send to pane %%%d was cut off, and cannot be finished: %v", s.id, err)
	} else if err != nil {
		return messages.Failf("nothing was sent to pane %%%d: %v", s.id, err)
	}
	for i, step := range steps {
		if i > 0 && s.gap == nil && !s.progress.Partial() {
			err = deadline.Sleep(ctx, time.Now().Add(stepPause))
		}
		if err = cmp.Or(err, s.pause(ctx, false)); err == nil {
			err = s.typePiece(ctx, session.Typing{Data: step})
		}
		if err != nil {
			return err
		}
	}
	s.state, err = askPane[session.InputState](ctx, s.writer, inspect{})
	return err
}
