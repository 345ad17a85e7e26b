package window

import (
	"image"

	"github.com/charmbracelet/x/ansi"

	"tty7/client"
	"tty7/internal/front/window/input"
	"tty7/internal/front/window/scrollback"
	"tty7/messages"
	"tty7/vtgrid"
)

// The scrollback opens on an end of the log that takes no time to fetch and replay. The rest, which
// is more than a history keeps rows for, is read when it is needed.
const (
	recentBytes = 128 << 10
	allBytes    = messages.MaxPayload
)

// enterScrollback calls entered once the scrollback is on show.
func (w *window) enterScrollback(v *view, entered func()) {
	switch {
	case v.copying != nil:
		entered()
	case v.screen != nil:
		w.replay(v, messages.Scrollback{Pane: v.Pane, Bytes: recentBytes}, func(viewer *scrollback.Viewer, sent messages.ScrollbackSent) {
			w.showScrollback(v, viewer)
			v.loaded = sent
			entered()
		})
	}
}

// scrollThen calls move, after reading the rest of the log if the move is far or the top is near.
func (w *window) scrollThen(v *view, far bool, move func()) {
	viewer := v.copying
	w.frames.stale = true
	if back, most := viewer.Position(); !v.loaded.More || w.offline || !far && most-back > v.Body().Dy() {
		move()
		return
	}
	v.loaded.More = false
	w.tell("reading the scrollback")
	w.replay(v, messages.Scrollback{Pane: v.Pane, Bytes: allBytes, End: v.loaded.End}, func(longer *scrollback.Viewer, _ messages.ScrollbackSent) {
		if w.notice, w.frames.stale = "", true; v.copying == viewer {
			viewer.Extend(longer)
			move()
		}
	})
}

// replay puts some of the pane's log through a terminal off the loop. Keys wait for it.
func (w *window) replay(v *view, request messages.Scrollback, done func(*scrollback.Viewer, messages.ScrollbackSent)) {
	history := scrollback.NewHistory(paneSize(v.Body()).X)
	w.awaited++
	w.spawn(func() {
		c := w.client.Another()
		defer c.Close()
		screen := vtgrid.New(0, 0)
		sent, err := client.Stream(v.ctx, c, request, func(message messages.Message) (err error) {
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
		w.post(w.ctx, func() {
			w.awaited--
			if err == nil {
				done(scrollback.Open(history, screen), sent)
			} else if v.ctx.Err() == nil {
				w.tell("no scrollback: %v", err)
			}
		})
	})
}

func (w *window) showScrollback(v *view, viewer *scrollback.Viewer) {
	v.copying, v.loaded, v.fleeting = viewer, messages.ScrollbackSent{}, false
	viewer.Resize(v.Body().Size())
	w.frames.stale = true
}

func (w *window) leaveScrollback(v *view) {
	if v.copying != nil {
		v.copying, w.frames.stale = nil, true
	}
}

func (w *window) pressInScrollback(v *view, key input.Key) {
	viewer := v.copying
	w.frames.stale = true
	toggle := func(unit scrollback.Unit) {
		viewer.Select(either(viewer.Selecting() == unit, scrollback.Nothing, unit))
	}
	switch key.Name {
	case "q", "C-c":
		w.leaveScrollback(v)
	case "escape":
		if viewer.Selecting() == scrollback.Nothing {
			w.leaveScrollback(v)
		}
		viewer.Select(scrollback.Nothing)
	case "space", "v", "C-space":
		toggle(scrollback.Characters)
	case "V":
		toggle(scrollback.Lines)
	case "enter", "y", "M-w":
		w.copySelection(viewer)
		w.leaveScrollback(v)
	case "/", "C-s":
		w.askSearch(v, false)
	case "?", "C-r":
		w.askSearch(v, true)
	case "n", "N":
		if !viewer.FindNext(key.Name == "N") {
			w.tell("no match")
		}
	default:
		w.scrollThen(v, key.Name == "g" || key.Name == "M-<", func() { viewer.Move(key.Name) })
	}
}

func (w *window) askSearch(v *view, backward bool) {
	viewer := v.copying
	w.ask(either(backward, "search up", "search down"), "", func(text string) {
		if text == "" || v.copying != viewer {
			return
		}
		w.scrollThen(v, true, func() {
			if !viewer.Find(text, backward) {
				w.tell("no match for %s", text)
			}
		})
	})
}

// copySelection goes through the outer terminal, and so reaches the person's own clipboard over ssh.
func (w *window) copySelection(viewer *scrollback.Viewer) {
	if text := viewer.Selection(); text != "" {
		w.clipboard = text
		w.terminal.queue(ansi.SetSystemClipboard(text))
		w.tell("copied %d characters", len([]rune(text)))
	}
}

func (w *window) drawScrollback(v *view) {
	body := v.Body()
	v.copying.Resize(body.Size())
	for y := range body.Dy() {
		w.terminal.writeCells(row(body, body.Min.Y+y), v.copying.Row(y), 0)
	}
	area := func(h scrollback.Highlight) image.Rectangle {
		return image.Rect(h.From, h.Row, h.To, h.Row+1).Add(body.Min).Intersect(body)
	}
	for _, highlight := range v.copying.Found() {
		w.terminal.restyle(area(highlight), urgent)
	}
	for _, highlight := range v.copying.Selected() {
		w.terminal.restyle(area(highlight), selected)
	}
}
