package window

import (
	"context"
	"time"

	"tty7/cli/mirror"
	"tty7/cli/window/model"
	"tty7/cli/window/scrollback"
	"tty7/client"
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
		w.streams.Type(mirror.Address{Machine: effect.Machine, Pane: effect.Pane}, effect.Data)
	case model.Resize:
		w.streams.Resize(effect.Machine, messages.ResizePane{Pane: effect.Pane, Cols: effect.Cols, Rows: effect.Rows, Window: effect.Window})
	case model.Watch:
		w.watch(effect.View)
	case model.Unwatch:
		w.unwatch(effect.View)
	case model.Replay:
		w.replay(w.client.On(effect.View.Machine), effect)
	case model.Hold:
		w.hold(c, effect)
	case model.Run:
		w.run(c, effect)
	case model.Complete:
		w.complete(c, effect.Run)
	case model.Edit:
		w.edit(effect)
	case model.ClosePopup:
		p := w.popups[effect.Pane]
		delete(w.popups, effect.Pane)
		w.spawn(func() { w.closePopup(w.ctx, effect.Pane, p) })
	case model.Call:
		w.spawn(func() {
			err := effect.Do(w.ctx, w.client.On(effect.Machine))
			w.post(w.ctx, func() { effect.Then(err) })
		})
	case model.Refresh:
		w.follower.Refresh()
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

// close lets what was typed just before arrive.
func (w *window) close(quit model.Quit) {
	if quit.Err != nil {
		w.quit(quit.Err)
	}
	w.showing = false
	w.spawn(func() {
		ctx, cancel := context.WithTimeout(w.ctx, drainPatience)
		defer cancel()
		w.streams.Drain(ctx)
		w.quit(closeReason(quit.Reason))
	})
}

func (w *window) watch(v *model.View) {
	w.unwatch(v)
	ctx, cancel := context.WithCancel(w.ctx)
	w.watches[v] = cancel
	w.streams.Watch(ctx, v.Address(), func(update mirror.ScreenUpdate) {
		w.post(ctx, func() { w.model.Show(v, update) })
	})
}

func (w *window) unwatch(v *model.View) {
	if cancel := w.watches[v]; cancel != nil {
		cancel()
		delete(w.watches, v)
	}
}

// replay puts some of a pane's log through a terminal.
func (w *window) replay(c *client.Client, replay model.Replay) {
	history := scrollback.NewHistory(model.PaneSize(replay.View.Body()).X)
	w.spawn(func() {
		screen, sent, err := mirror.ReplayTabs(w.ctx, c, replay.Request, func(_ *vtgrid.Terminal, cells []vtgrid.Cell, wrapped bool) {
			history.Add(cells, wrapped)
		})
		var viewer *scrollback.Viewer
		if err == nil {
			viewer = scrollback.Open(history, screen)
		}
		w.post(w.ctx, func() { w.model.Replayed(replay, viewer, sent, err) })
	})
}
