package web

import (
	"context"
	"slices"
	"time"

	"tty7/cli/mirror"
	"tty7/messages"
	"tty7/vtgrid"
)

// A frame has the rows of a pane that differ from the last one sent on this connection.
type frame struct {
	Machine string `json:"machine"`
	Pane    uint64 `json:"pane"`
	// State is sent when it changes, and in a view's first frame, which has every row.
	State *screenState `json:"state,omitempty"`
	Rows  map[int]row  `json:"rows"`
	// End is the offset in the pane's output that the screen has reached. The history up to it ends in this screen.
	End int64 `json:"end"`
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
	mirror.Address
	mirror.View
	stop context.CancelFunc

	dirty bool
	state screenState
	rows  []row
}

func (c *connection) watch(machine string, pane messages.Pane) {
	ctx, stop := context.WithCancel(c.ctx)
	v := &view{Address: mirror.Address{Machine: machine, Pane: pane.Pane}, stop: stop}
	v.Begin(pane)
	v.Screen = vtgrid.New(pane.Cols, pane.Rows)
	c.views[pane.Pane] = v
	c.page.streams.Watch(ctx, v.Address, func(update mirror.ScreenUpdate) {
		c.post(ctx, func() {
			v.apply(update, time.Now())
			c.soon(c.lookedAt.Add(framePause))
			if c.echoes > 0 {
				c.echoes--
				c.soon(c.lookedAt)
			}
			if v.Ended {
				stop()
				c.follow()
			}
		})
	})
}

func (v *view) apply(update mirror.ScreenUpdate, now time.Time) {
	v.Apply(update, now)
	v.dirty = true
}

// frame takes what has changed as sent.
func (v *view) frame() (f frame, changed bool) {
	if !v.dirty {
		return f, false
	}
	f = frame{Machine: v.Machine, Pane: v.Pane, Rows: map[int]row{}, End: v.Screen.Offset()}
	state := screenState{Title: v.Screen.Title(), Shape: v.Screen.Cursor().Shape, Modes: v.Screen.Modes(), Problem: v.Problem}
	state.Cols, state.Rows = v.Screen.Size()
	state.Modes.Synchronized = false
	if state != v.state {
		f.State = &state
	}
	painter := painter{screen: v.Screen}
	rows := painter.finish(!v.Ended)
	for y, r := range rows {
		if y >= len(v.rows) || r.Wrapped != v.rows[y].Wrapped || !slices.Equal(r.Runs, v.rows[y].Runs) {
			f.Rows[y] = r
		}
	}
	v.dirty, v.state, v.rows = false, state, rows
	return f, f.State != nil || len(f.Rows) > 0
}
