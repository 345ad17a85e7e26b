package window

import (
	"context"
	"image"
	"time"

	"tty7/client"
	"tty7/internal/front/window/scrollback"
	"tty7/internal/front/window/tiles"
	"tty7/internal/host/config"
	"tty7/messages"
	"tty7/vtgrid"
)

// framePatience is how long a program may hold a synchronized frame back before it is drawn anyway.
const framePatience = 150 * time.Millisecond

// A view is a pane on show.
type view struct {
	tiles.Tile
	ctx   context.Context
	close context.CancelFunc

	// screen is nil until the first snapshot.
	screen *vtgrid.Terminal
	title  string
	// fresh is a screen that has not been drawn.
	fresh bool
	// corner is the cell of the screen that is drawn at the top left. It moves only if the pane is
	// larger than its tile, to keep the cursor in sight.
	corner image.Point
	// ended means that no more will come, and problem says why if that is a failure.
	ended   bool
	problem string
	// sized is what the pane was last asked to be.
	sized     image.Point
	unheld    bool
	holdAlarm alarm

	// copying is the scrollback on show in place of the screen.
	copying *scrollback.Viewer
	// loaded says how much of the log is in copying.
	loaded messages.ScrollbackSent
	// fleeting is a copy mode that the mouse began, and that ends by itself.
	fleeting bool
}

func (w *window) openView(pane uint64) *view {
	v := &view{Tile: tiles.Tile{Pane: pane}}
	v.ctx, v.close = context.WithCancel(w.ctx)
	w.watch(v)
	return v
}

func (w *window) watch(v *view) {
	if v.ended = v.Pane == w.ownPane; v.ended {
		v.problem = "this window runs in this pane"
		return
	}
	v.problem, v.sized = "", image.Point{}
	request := messages.Watch{Pane: v.Pane}
	w.spawn(func() {
		c := w.client.Another()
		defer c.Close()
		err := persist(v.ctx, c, func() error {
			_, err := client.Stream(v.ctx, c, request, func(message messages.Message) error { return w.receive(v, message) })
			return err
		})
		w.post(v.ctx, func() {
			v.ended, w.frames.stale = true, true
			if err != nil && messages.CauseOf(err) != messages.CauseNoPane {
				v.problem = err.Error()
			} else {
				w.refresh() // it may have been started again already
			}
		})
	})
}

// receive runs off the loop.
func (w *window) receive(v *view, message messages.Message) error {
	switch message := message.(type) {
	case messages.Snapshot:
		screen, err := vtgrid.Restore(message.State)
		if err != nil {
			return err
		}
		screen.OnBell = func() { w.frames.bell = true }
		w.post(v.ctx, func() {
			if v.screen == nil || sizeOf(v.screen) != sizeOf(screen) {
				w.frames.stale = true
			}
			v.screen, v.fresh = screen, true
			w.printed(v)
		})
	case messages.Output:
		w.post(v.ctx, func() {
			v.screen.Write(message.Data)
			w.printed(v)
		})
	}
	return nil
}

func (w *window) printed(v *view) {
	switch {
	case !v.screen.Modes().Synchronized:
		v.unheld = false
		v.holdAlarm.stop()
	case !v.unheld:
		if !v.holdAlarm.running() {
			v.holdAlarm.set(w, framePatience, func() { v.unheld, w.frames.output = true, true })
		}
		return
	}
	w.outputIn(v)
}

// midFrame reports that the program has asked for its screen not to be drawn yet.
func (v *view) midFrame() bool { return v.holdAlarm.running() }

func sizeOf(screen *vtgrid.Terminal) image.Point { return image.Pt(screen.Size()) }

// paneSize is the size of a pane that fills an area, as far as a pane can.
func paneSize(area image.Rectangle) image.Point {
	return image.Pt(max(config.MinCols, min(area.Dx(), config.MaxCols)), max(config.MinRows, min(area.Dy(), config.MaxRows)))
}

// fit sizes the pane to its tile, once: a script that resizes it afterwards is not fought.
func (w *window) fit(v *view) {
	if size := paneSize(v.Body()); w.sizes(v.Pane) && v.Usable() && !v.ended && size != v.sized {
		v.sized = size
		w.keyboard(v.Pane).resize(size)
	}
}

// caret is where the cursor is on the canvas.
func (v *view) caret() (at image.Point, visible bool) {
	if v.screen == nil {
		return image.Point{}, false
	}
	cursor := v.screen.Cursor()
	at, visible = image.Pt(cursor.Col, cursor.Row).Sub(v.corner), cursor.Visible && !v.ended
	if v.copying != nil {
		at, visible = v.copying.Cursor(), true
	}
	if at = at.Add(v.Body().Min); !at.In(v.Body()) {
		return image.Point{}, false
	}
	return at, visible
}

// follow moves the corner as little as keeps the cursor in sight.
func (v *view) follow() (moved bool) {
	cursor, room := v.screen.Cursor(), v.Body().Size()
	spare := sizeOf(v.screen).Sub(room)
	was := v.corner
	v.corner.X = max(0, cursor.Col-room.X+1, min(v.corner.X, cursor.Col, spare.X))
	v.corner.Y = max(0, cursor.Row-room.Y+1, min(v.corner.Y, cursor.Row, spare.Y))
	return v.corner != was
}

// drawScreen draws the rows that have changed, or all of them, and returns how many.
func (w *window) drawScreen(v *view, whole bool) (drawn int) {
	body := v.Body()
	if v.screen == nil || v.copying != nil || body.Empty() || v.midFrame() && !whole {
		return 0
	}
	whole = v.follow() || v.fresh || whole
	flip := either(v.screen.Modes().ReverseVideo, vtgrid.Inverse, 0)
	for y := range min(body.Dy(), sizeOf(v.screen).Y-v.corner.Y) {
		if whole || v.screen.Damaged(y+v.corner.Y) {
			cells := v.screen.AppendRow(w.frames.cells[:0], y+v.corner.Y)
			w.terminal.writeCells(row(body, body.Min.Y+y), cells[min(v.corner.X, len(cells)):], flip)
			w.frames.cells = cells
			drawn++
		}
	}
	v.screen.ClearDamage()
	v.fresh = false
	return drawn
}

// modes are the defaults until the first snapshot.
func (v *view) modes() vtgrid.Modes {
	if v.screen == nil {
		return vtgrid.Modes{}
	}
	return v.screen.Modes()
}
