package window

import (
	"fmt"
	"time"
)

const (
	// frameInterval bounds how often output is drawn, at what a display can show.
	frameInterval = 16 * time.Millisecond
	// echoFrames is how many pieces of output after a key are drawn with no wait. A line editor may
	// answer one key in a few writes.
	echoFrames = 3
	// firstScreenPatience is how long the long lists wait for the first screen.
	firstScreenPatience = 250 * time.Millisecond
)

// frames paces the painting.
type frames struct {
	last time.Time
	// echoesLeft counts down from echoFrames.
	echoesLeft int
	// begun is set once a pane's screen has been painted.
	begun bool
}

// paint draws an echo and the first screen at once, and all else at most once a frameInterval. It
// returns when the next frame is due, or zero.
func (w *window) paint() (due time.Time) {
	f := &w.frames
	if w.terminal.out.Backlog() {
		return time.Time{}
	}
	if f.echoesLeft > 0 {
		if rows, drawn := w.renderer.DrawFocus(); drawn {
			f.echoesLeft--
			w.show(rows)
		}
	}
	if !w.renderer.Pending() && !w.terminal.queued {
		return time.Time{}
	}
	v := w.model.Focus()
	first := !f.begun && (v == nil || v.Screen != nil || v.Ended)
	if due = f.last.Add(frameInterval); due.After(w.model.Now) && !first {
		return due
	}
	w.show(w.renderer.Draw())
	if f.last = time.Now(); first {
		f.begun = true
		w.follower.Fill()
	}
	return time.Time{}
}

// show sends the frame, in which some rows were drawn.
func (w *window) show(rows int) {
	cursor, want := w.renderer.Cursor()
	if err := w.terminal.show(cursor, want, rows > 1); err != nil {
		w.quit(fmt.Errorf("cannot write to the terminal: %w", err))
	}
}
