package input

import (
	"cmp"
	"context"
	"time"

	"tty7/internal/host/deadline"
	"tty7/internal/pane/mouse"
	"tty7/internal/pane/session"
	"tty7/messages"
)

// stepPause lets a program draw between the steps of a drag, and take them as apart.
const stepPause = 20 * time.Millisecond

// useMouse sends nothing unless the program can be told of every action.
func (s *sender) useMouse(ctx context.Context, actions []messages.MouseAction) error {
	steps, err := mouse.Terminal{Modes: s.state.Modes, Cols: s.state.Cols, Rows: s.state.Rows}.Reports(actions)
	if err != nil {
		return messages.Failf("nothing was sent to pane %%%d: %v", s.id, err)
	}
	for i, step := range steps {
		if i > 0 && s.gap == nil {
			err = deadline.Sleep(ctx, time.Now().Add(stepPause))
		}
		if err = cmp.Or(err, s.pause(ctx, false)); err == nil {
			err = s.write(ctx, session.Typing{Data: step})
		}
		if err != nil {
			return err
		}
	}
	s.state, err = ask[session.InputState](ctx, s.writer, Inspect{})
	return err
}
