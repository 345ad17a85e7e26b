package window

import (
	"fmt"
	"image"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tty7/vtgrid"
)

const (
	// frameInterval bounds how often output is drawn, at what a display can show.
	frameInterval = 16 * time.Millisecond
	// echoFrames is how many pieces of output after a key are drawn with no wait. A line editor may
	// answer one key in a few writes.
	echoFrames = 3
)

// frames says what the next frame has to draw, and when it may.
type frames struct {
	// stale is for any change but a pane's output: the whole canvas is made again, and the renderer
	// still sends only the cells that differ.
	stale  bool
	output bool
	echo   *view
	// echoesLeft counts down from echoFrames.
	echoesLeft int
	bell       bool
	last       time.Time
	due        alarm
	cells      []vtgrid.Cell
}

// outputIn notes that a pane has printed.
func (w *window) outputIn(v *view) {
	if w.frames.echoesLeft > 0 && v == w.focus() {
		w.frames.echoesLeft--
		w.frames.echo = v
	} else {
		w.frames.output = true
	}
	if title := v.screen.Title(); title != v.title {
		v.title, w.frames.stale = title, true
	}
}

// paint draws an echo at once, and all else at most once a frameInterval.
func (w *window) paint() {
	f := &w.frames
	if f.echo != nil && !f.stale && !w.covered() {
		w.show(w.drawScreen(f.echo, false))
	} else if f.echo != nil {
		f.output = true
	}
	f.echo = nil
	if !f.stale && !f.output || f.due.running() {
		return
	}
	if wait := frameInterval - time.Since(f.last); wait > 0 {
		f.due.set(w, wait, func() {})
		return
	}
	if f.stale || w.covered() {
		w.drawAll()
		w.show(w.terminal.canvas.Height())
	} else {
		rows := 0
		for _, v := range w.views {
			rows += w.drawScreen(v, false)
		}
		w.show(rows)
	}
	f.stale, f.output, f.last = false, false, time.Now()
}

// covered reports that something lies over the panes, which so cannot be drawn by themselves.
func (w *window) covered() bool { return w.mode == helping || w.mode == choosing }

func (w *window) drawAll() {
	w.terminal.fill(w.terminal.canvas.Bounds(), " ", plain)
	w.buttons = w.buttons[:0]
	w.drawTabBar()
	w.drawPanes()
	if w.mode == helping || w.mode == choosing && w.sidebarWidth() == 0 {
		for area, y := w.tabArea(), w.tabArea().Min.Y; y < area.Max.Y; y++ {
			w.terminal.restyle(row(area, y), quiet)
		}
	}
	w.drawSidebar()
	w.drawBorders()
	w.drawHelp()
	w.drawHintLine()
}

// show sends the frame, in which some rows were drawn.
func (w *window) show(rows int) {
	want := settings{title: "tty7: " + w.placeName()}
	var cursor image.Point
	if v := w.focus(); v != nil && v.screen != nil {
		modes := v.screen.Modes()
		cursor, want.cursorVisible = v.caret()
		want.shape = v.screen.Cursor().Shape
		want.keypad, want.hover = modes.Keypad && w.mode == typing, modes.Mouse == vtgrid.MouseMotion
		if v.midFrame() {
			want.cursorVisible = false
		}
	}
	switch {
	case w.mode == asking:
		cursor, want.cursorVisible, want.shape = w.question.caret, true, vtgrid.CursorDefault
	case w.covered():
		want.cursorVisible = false
	}
	if w.frames.bell {
		w.terminal.queue(string(rune(ansi.BEL)))
		w.frames.bell = false
	}
	if err := w.terminal.show(cursor, want, rows > 1); err != nil {
		w.quit(fmt.Errorf("cannot write to the terminal: %w", err))
	}
}
