package terminal

import (
	"context"
	"errors"

	"tty7/internal/pane/replay"
	"tty7/internal/pane/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
	"tty7/vtgrid"
)

// fromRecording answers in place of the actor of a pane that is stopped or closed, so that the jobs
// that read a pane need not know.
func fromRecording[Reply any](p Pane, request any) (reply Reply, err error) {
	var answer any
	log := ptyio.Extent{Pane: p.ID, End: p.Recording.End()}
	switch request := request.(type) {
	case GetLog, SettledLog:
		answer = log
	case MoreOutput:
		answer = Frame{Log: log, Ended: true}
	case ListCommands:
		answer = []session.Command(nil)
	case GetFrame:
		facts := p.Recording.Facts()
		ended := &session.Session{Record: session.Record{Resized: facts.Resized, Cleared: facts.Cleared, Exit: &keeper.Exit{}}}
		if ended.Screen, err = p.Recording.Screen(); err != nil && request.Request.Screen {
			return reply, p.noScreen(log.End, err)
		} else if err != nil {
			ended.Screen = vtgrid.New(facts.Cols, facts.Rows)
		}
		answer = FrameOf(ended, log, request.Request)
	}
	reply, answered := answer.(Reply)
	if !answered {
		return reply, p.Absent
	}
	return reply, nil
}

// SettledLog is GetLog for once the pane has reacted to the last send.
type SettledLog struct{}

// commands lists those that the pane remembers and those in its recording, in order.
func (p Pane) commands(ctx context.Context) ([]session.Command, error) {
	known, err := ask[[]session.Command](ctx, p, ListCommands{})
	if err != nil || p.Recording == nil {
		return known, err
	}
	return session.History(append(p.Recording.Commands(), known...), func(func(session.Note) bool) {}), nil
}

// Screen is the pane's terminal now, or as it was at a cursor.
func (p Pane) Screen(ctx context.Context, at *int64) (*vtgrid.Terminal, error) {
	log, err := await[ptyio.Extent](ctx, p, SettledLog{})
	if err != nil {
		return nil, err
	}
	offset := log.End
	if at != nil {
		if offset = *at; offset < 0 || offset > log.End {
			return nil, messages.Failf("%d is no cursor of pane %%%d, whose output ends at %d", offset, p.ID, log.End)
		}
	}
	screen, err := replay.ScreenAt(p.Memory.View(log), offset)
	if at == nil && p.Actor != nil && errors.Is(err, ptyio.ErrEvicted) {
		return p.Screen(ctx, nil) // A flood has overtaken it.
	}
	return screen, p.noScreen(offset, err)
}

func (p Pane) noScreen(offset int64, err error) error {
	if errors.Is(err, ptyio.ErrEvicted) {
		return messages.Failf("the output of pane %%%d at cursor %d is no longer kept", p.ID, offset)
	}
	return err
}
