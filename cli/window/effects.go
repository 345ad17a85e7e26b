package window

import (
	"context"
	"time"

	"tty7/cli/mirror"
	"tty7/cli/window/model"
	"tty7/cli/window/scrollback"
	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
	"tty7/vtgrid"
)

// drainPatience is how long closing the window waits for panes to take what was typed.
const drainPatience = time.Second

func (w *window) carryOut(effect model.Effect) {
	c := w.client.On(w.model.Server.Name)
	switch effect := effect.(type) {
	case model.Type:
		w.frames.echoesLeft = echoFrames
		w.keyboard(effect.Machine, effect.Pane).Type(effect.Data)
	case model.Resize:
		w.keyboard(c.Machine, effect.Pane).Resize(messages.ResizePane(effect))
	case model.Watch:
		w.watch(c, effect.View)
	case model.Unwatch:
		w.unwatch(effect.View)
	case model.Recheck:
		w.spawn(func() {
			time.Sleep(effect.Pause)
			_ = w.sync(c)
			w.post(w.ctx, func() { w.model.Rechecked(effect.View) })
		})
	case model.Replay:
		w.replay(c, effect)
	case model.Hold:
		w.hold(c, effect)
	case model.Run:
		w.run(c, effect)
	case model.StopRuns:
		w.stopRuns()
		w.runs, w.stopRuns = context.WithCancel(w.ctx)
	case model.TellTheme:
		w.tellTheme(c, effect)
	case model.Emit:
		w.terminal.queue(string(effect))
	case model.Redraw:
		w.redraw()
	case model.Quit:
		w.close(effect)
	default:
		w.startJob(c, effect)
	}
}

func (w *window) keyboard(machine string, pane uint64) *mirror.Keyboard {
	place := model.Place{Machine: machine, Pane: pane}
	if w.keyboards[place] == nil {
		w.keyboards[place] = mirror.NewKeyboard(w.ctx, w.client.On(machine), pane, func(err error) {
			w.post(w.ctx, func() { w.model.Tell("%v", err) })
		}, w.spawn)
	}
	return w.keyboards[place]
}

// close lets what was typed just before arrive.
func (w *window) close(quit model.Quit) {
	if quit.Err != nil {
		w.quit(quit.Err)
	}
	ctx, cancel := context.WithTimeout(w.ctx, drainPatience)
	defer cancel()
	for _, k := range w.keyboards {
		k.Drain(ctx)
	}
	w.quit(closeReason(quit.Reason))
}

func (w *window) watch(c *client.Client, v *model.View) {
	w.unwatch(v)
	ctx, cancel := context.WithCancel(w.ctx)
	pane := v.Pane
	w.watches[v] = cancel
	w.spawn(func() {
		err := mirror.Watch(ctx, c, pane, func(update mirror.ScreenUpdate) {
			w.post(ctx, func() { w.model.Show(v, update) })
		})
		w.post(ctx, func() { w.model.WatchEnded(v, err) })
	})
}

func (w *window) unwatch(v *model.View) {
	if cancel := w.watches[v]; cancel != nil {
		cancel()
		delete(w.watches, v)
	}
}

// replay puts some of a pane's log through a terminal, off the loop.
func (w *window) replay(c *client.Client, replay model.Replay) {
	history := scrollback.NewHistory(model.PaneSize(replay.View.Body()).X)
	w.spawn(func() {
		screen := vtgrid.New(0, 0)
		sent, err := wire.Stream(w.ctx, c, replay.Request, func(message messages.Message) (err error) {
			switch message := message.(type) {
			case messages.Snapshot:
				if screen, err = vtgrid.Restore(message.State); err == nil {
					screen.OnScrollOff = history.Add
				}
			case messages.PaneSize:
				screen.Resize(message.Cols, message.Rows)
			case messages.Output:
				screen.Write(message.Data)
			}
			return err
		})
		var viewer *scrollback.Viewer
		if err == nil {
			viewer = scrollback.Open(history, screen)
		}
		w.post(w.ctx, func() { w.model.Replayed(replay, viewer, sent, err) })
	})
}
