package web

import (
	"context"
	"slices"
	"time"

	"tty7/cli/mirror"
	"tty7/messages"
	"tty7/vtgrid"
)

// framePatience is how long a program may be in the middle of a frame before it is shown as it is.
const framePatience = 200 * time.Millisecond

// A frame has the rows of a pane that differ from the last one sent on this connection.
type frame struct {
	Machine string `json:"machine"`
	Pane    uint64 `json:"pane"`
	// State is sent when it changes, and in a view's first frame, which has every row.
	State *screenState `json:"state,omitempty"`
	Rows  map[int]row  `json:"rows"`
}

type screenState struct {
	Cols    int                `json:"cols"`
	Rows    int                `json:"rows"`
	Title   string             `json:"title"`
	Shape   vtgrid.CursorShape `json:"shape"`
	Modes   vtgrid.Modes       `json:"modes"`
	Problem string             `json:"problem"`
}

// A view is a pane's screen, and what the page has of it.
type view struct {
	place
	stop context.CancelFunc
	// pid is the pane's process when the watch began.
	pid     int
	ended   bool
	problem string

	screen    *vtgrid.Terminal
	dirty     bool
	heldUntil time.Time
	state     screenState
	rows      []row
}

func (c *connection) watch(machine string, pane messages.Pane) {
	ctx, stop := context.WithCancel(c.ctx)
	v := &view{place: place{machine, pane.Pane}, stop: stop, pid: pidOf(pane), screen: vtgrid.New(pane.Cols, pane.Rows)}
	c.views[pane.Pane] = v
	go func() {
		err := mirror.Watch(ctx, c.server.client.On(machine), pane.Pane, func(update mirror.ScreenUpdate) {
			c.post(ctx, func() {
				v.apply(update, time.Now())
				c.soon(c.lookedAt.Add(framePause))
				if c.echoes > 0 {
					c.echoes--
					c.soon(c.lookedAt)
				}
			})
		})
		c.post(ctx, func() {
			v.ended, v.dirty, v.heldUntil = true, true, time.Time{}
			if err != nil {
				v.problem = err.Error()
			}
			stop()
			c.soon(time.Now())
			c.follow()
		})
	}()
}

func pidOf(pane messages.Pane) int {
	if pane.Pid == nil {
		return 0
	}
	return *pane.Pid
}

// outlived reports that the watch has ended, and the pane has been given a new process.
func (v *view) outlived(pane messages.Pane) bool {
	return v.ended && pidOf(pane) != 0 && pidOf(pane) != v.pid
}

func (v *view) apply(update mirror.ScreenUpdate, now time.Time) {
	v.screen, v.dirty = update.Apply(v.screen), true
	if !v.screen.Modes().Synchronized {
		v.heldUntil = time.Time{}
	} else if v.heldUntil.IsZero() {
		v.heldUntil = now.Add(framePatience)
	}
}

// frame takes what has changed as sent.
func (v *view) frame() (f frame, changed bool) {
	if !v.dirty {
		return f, false
	}
	f = frame{Machine: v.machine, Pane: v.pane, Rows: map[int]row{}}
	state := screenState{Title: v.screen.Title(), Shape: v.screen.Cursor().Shape, Modes: v.screen.Modes(), Problem: v.problem}
	state.Cols, state.Rows = v.screen.Size()
	state.Modes.Synchronized = false
	if state != v.state {
		f.State = &state
	}
	painter := painter{screen: v.screen}
	rows := painter.finish(!v.ended)
	for y, r := range rows {
		if y >= len(v.rows) || r.Wrapped != v.rows[y].Wrapped || !slices.Equal(r.Runs, v.rows[y].Runs) {
			f.Rows[y] = r
		}
	}
	v.dirty, v.state, v.rows = false, state, rows
	return f, f.State != nil || len(f.Rows) > 0
}
