package window

import (
	"image"

	"github.com/charmbracelet/x/ansi"

	"tty7/internal/client"
	"tty7/internal/window/input"
	"tty7/internal/window/scrollback"
	"tty7/messages"
	"tty7/vtgrid"
)

// enterScrollback replays the pane's log off the loop, and then calls entered on it.
func (w *window) enterScrollback(v *view, entered func()) {
	switch {
	case v.copying != nil:
		entered()
		return
	case v.screen == nil || w.offline:
		return
	}
	history := scrollback.NewHistory(paneSize(v.Body()).X)
	w.awaited++
	w.spawn(func() {
		c := w.client.Another()
		defer c.Close()
		screen := vtgrid.New(0, 0)
		_, err := client.Stream[messages.Done](v.ctx, c, messages.Scrollback{Pane: v.Pane}, func(message messages.Message) (err error) {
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
				w.showScrollback(v, history, screen)
				entered()
			} else if v.ctx.Err() == nil {
				w.tell("no scrollback: %v", err)
			}
		})
	})
}

func (w *window) showScrollback(v *view, history *scrollback.History, screen *vtgrid.Terminal) {
	v.copying, v.fleeting = scrollback.Open(history, screen), false
	v.copying.Resize(v.Body().Size())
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
		viewer.Move(key.Name)
	}
}

func (w *window) askSearch(v *view, backward bool) {
	viewer := v.copying
	w.ask(either(backward, "search up", "search down"), "", func(text string) {
		if text != "" && !viewer.Find(text, backward) {
			w.tell("no match for %s", text)
		}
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
