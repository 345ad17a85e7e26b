package window

import (
	"fmt"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"tty7/internal/front/window/input"
	"tty7/internal/host/bindings"
)

const (
	readSize = 32 << 10
	// holdPatience bounds how long keys wait for the pane that they are meant for. It is above the
	// grace that a closing pane gets.
	holdPatience = 5 * time.Second
	// repeatTime is how long a resize key goes on working without the prefix, as in tmux.
	repeatTime = 500 * time.Millisecond
)

// A mode says where the next key goes.
type mode int

const (
	typing mode = iota
	prefixed
	repeating
	asking
	helping
	choosing
)

func (w *window) setMode(to mode) {
	w.modeAlarm.stop()
	w.mode, w.frames.stale = to, true
}

// readInput runs off the loop.
func (w *window) readInput() {
	buffer := make([]byte, readSize)
	for {
		n, err := w.terminal.keys.Read(buffer)
		if err != nil {
			w.quit(fmt.Errorf("the terminal has gone: %w", err))
			return
		}
		data := string(buffer[:n])
		w.post(w.ctx, func() {
			w.held = append(w.held, w.decoder.Feed([]byte(data))...)
			w.flushAlarm.stop()
			if patience := w.decoder.Patience(); patience > 0 {
				w.flushAlarm.set(w, patience, func() { w.held = append(w.held, w.decoder.Flush()...) })
			}
		})
	}
}

// takeHeldInput acts on input in order. Keys typed straight after a command wait for its effect, so
// that they reach the new pane and are encoded for its modes.
func (w *window) takeHeldInput() {
	for len(w.held) > 0 && w.ctx.Err() == nil {
		if v := w.focus(); w.offline || w.awaited == 0 && (v == nil || v.screen != nil || v.ended) {
			w.holdAlarm.stop()
			w.takeOne()
			continue
		}
		if !w.holdAlarm.running() {
			w.holdAlarm.set(w, holdPatience, w.giveUpHolding)
		}
		return
	}
}

// giveUpHolding frees the keyboard from a server that hangs, so that the person can still detach.
func (w *window) giveUpHolding() {
	for len(w.held) > 0 && w.ctx.Err() == nil {
		w.takeOne()
	}
}

func (w *window) takeOne() {
	event := w.held[0]
	w.held = w.held[1:]
	switch event := event.(type) {
	case input.Key:
		w.press(event)
	case input.Paste:
		w.paste(event)
	case uv.MouseEvent:
		w.point(event)
	case uv.FocusEvent:
		w.reportFocus(true)
	case uv.BlurEvent:
		w.reportFocus(false)
	}
}

func (w *window) press(key input.Key) {
	if w.notice != "" {
		w.notice, w.frames.stale = "", true
	}
	action, bound := w.bindings.Action(key.Name)
	if w.mode == repeating && !action.Repeats() {
		w.setMode(typing)
	}
	switch v := w.focus(); {
	case w.mode == asking:
		w.answer(key)
	case w.mode == helping:
		w.pressInHelp(key.Name)
	case w.mode == prefixed && key.Name == w.prefix:
		w.setMode(typing)
		w.pressInPane(v, key)
	case w.mode == prefixed, w.mode == repeating:
		w.setMode(typing)
		if bound {
			w.do(action)
		} else if len(key.Name) == 1 && key.Name >= "0" && key.Name <= "9" {
			// Tabs count from 1, so 0 is the tenth, as on the keyboard.
			w.showTab(int(key.Name[0]-'0'+9) % 10)
		}
		if action.Repeats() {
			w.setMode(repeating)
			w.modeAlarm.set(w, repeatTime, func() { w.setMode(typing) })
		}
	case key.Name == w.prefix:
		w.setMode(prefixed)
	case w.mode == choosing:
		w.pressInSidebar(key.Name)
	default:
		w.pressInPane(v, key)
	}
}

func (w *window) pressInPane(v *view, key input.Key) {
	switch {
	case v == nil:
	case v.copying != nil:
		w.pressInScrollback(v, key)
	case key.Name == "enter" && stopped(w.world.panes[v.Pane]) && !w.watching():
		w.open(place{w.world.workspaceOf(v.Pane), v.Pane})
	case w.accepts(v):
		w.typeInto(v.Pane, key.Bytes(v.modes()))
	}
}

func (w *window) paste(text input.Paste) {
	if w.mode == asking {
		w.question.insert(string(text))
		w.frames.stale = true
	} else if v := w.focus(); v != nil && !w.covered() && w.accepts(v) {
		w.leaveScrollback(v)
		w.typeInto(v.Pane, text.Bytes(v.modes()))
	}
}

// accepts reports that the person may type into the pane, and tells them why if not.
func (w *window) accepts(v *view) bool {
	if v.ended && !w.watching() {
		w.tell("%%%d is not running%s", v.Pane, w.keyFor(bindings.ClosePane, "closes it"))
		return false
	}
	return w.mayChange()
}

// mayChange reports that the window is not only watching, and tells the person if it is.
func (w *window) mayChange() bool {
	if w.ReadOnly {
		w.tell("this window is read-only")
	}
	return !w.watching() // the hint line already tells of a takeover
}

// keyFor is a clause that names an action's key, or nothing if it has none.
func (w *window) keyFor(action bindings.Action, does string) string {
	if key := w.bindings.Key(action); key != "" {
		return "; " + w.prefix + " " + key + " " + does
	}
	return ""
}
