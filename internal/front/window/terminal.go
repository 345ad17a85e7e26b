package window

import (
	"errors"
	"fmt"
	"image"
	"os"
	"sync/atomic"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"tty7/vtgrid"
)

const (
	pushTitle, popTitle = "\x1b[22;2t", "\x1b[23;2t"

	setUp = ansi.SetModeAltScreenSaveCursor + ansi.SetModeBracketedPaste + ansi.SetModeFocusEvent + ansi.SetModeUnicodeCore +
		ansi.ResetStyle + ansi.HideCursor + ansi.KeypadNumericMode + "\x1b[0 q"
	mouseOff = ansi.ResetModeMouseAnyEvent + ansi.ResetModeMouseButtonEvent
	tearDown = ansi.ResetModeSynchronizedOutput + mouseOff + ansi.ResetModeMouseExtSgr + ansi.ResetModeUnicodeCore +
		ansi.ResetModeFocusEvent + ansi.ResetModeBracketedPaste + ansi.KeypadNumericMode + ansi.SetModeAutoWrap +
		ansi.ResetStyle + "\x1b[0 q" + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor + popTitle

	// A serial line or a bare pty may report no size.
	assumedCols, assumedRows = 80, 24
)

// terminal is the outer terminal, on standard output. Only restore may be called off the loop.
type terminal struct {
	// keys is opened apart from standard input, which is shared with the shell and so must stay blocking.
	keys     *os.File
	cooked   *term.State
	taken    atomic.Bool
	mouse    bool
	canvas   *uv.RenderBuffer
	renderer *uv.TerminalRenderer
	set      settings
}

// settings are the parts of the outer terminal's state that follow the pane in focus.
type settings struct {
	title         string
	shape         vtgrid.CursorShape
	cursorVisible bool
	keypad, hover bool
}

func openTerminal(mouse bool) (*terminal, error) {
	t := &terminal{mouse: mouse, renderer: uv.NewTerminalRenderer(os.Stdout, os.Environ())}
	var opening, reading error
	t.keys, opening = os.Open("/dev/tty")
	t.cooked, reading = term.GetState(int(os.Stdout.Fd()))
	if err := errors.Join(opening, reading); err != nil {
		return nil, fmt.Errorf("the window needs a terminal: %w", err)
	}
	t.renderer.SetFullscreen(true)
	t.measure()
	return t, nil
}

// take sets the terminal up, and has the next frame drawn whole.
func (t *terminal) take() error {
	if _, err := term.MakeRaw(int(os.Stdout.Fd())); err != nil {
		return fmt.Errorf("cannot set the terminal up: %w", err)
	}
	if !t.taken.Swap(true) {
		t.queue(pushTitle)
	}
	t.queue(setUp)
	t.set = settings{}
	t.reportMouse(false)
	t.measure()
	return t.renderer.Flush()
}

func (t *terminal) restore() {
	if t.taken.Swap(false) {
		// Neither can be helped if the terminal has gone.
		_, _ = os.Stdout.WriteString(tearDown)
		_ = term.Restore(int(os.Stdout.Fd()), t.cooked)
	}
}

func (t *terminal) measure() {
	cols, rows, _ := term.GetSize(int(os.Stdout.Fd()))
	if cols <= 0 || rows <= 0 {
		cols, rows = assumedCols, assumedRows
	}
	t.canvas = uv.NewRenderBuffer(cols, rows)
	t.renderer.Resize(cols, rows)
	t.renderer.Erase()
}

// queue sends a sequence with the next frame.
func (t *terminal) queue(sequence string) { _, _ = t.renderer.WriteString(sequence) }

// reportMouse asks for hovering only while a program wants it, since each move wakes the window.
func (t *terminal) reportMouse(hover bool) {
	if t.mouse {
		t.queue(mouseOff + ansi.SetModeMouseExtSgr + either(hover, ansi.SetModeMouseAnyEvent, ansi.SetModeMouseButtonEvent))
	}
}

// show sends what has changed on the canvas, in one write. A frame of several rows is shown at once
// and with no cursor darting about in it.
func (t *terminal) show(cursor image.Point, want settings, severalRows bool) error {
	if !t.taken.Load() {
		return nil
	}
	if severalRows {
		t.queue(ansi.SetModeSynchronizedOutput)
	}
	if t.set.cursorVisible && (severalRows || !want.cursorVisible) {
		t.queue(ansi.HideCursor)
		t.set.cursorVisible = false
	}
	t.renderer.SetScrollOptim(severalRows)
	t.renderer.Render(t.canvas)
	t.renderer.MoveTo(cursor.X, cursor.Y)
	t.apply(want)
	if severalRows {
		t.queue(ansi.ResetModeSynchronizedOutput)
	}
	return t.renderer.Flush()
}

func (t *terminal) apply(want settings) {
	if want.title != t.set.title {
		t.queue(ansi.SetWindowTitle(printable(want.title)))
	}
	if want.shape != t.set.shape {
		t.queue(ansi.SetCursorStyle(int(want.shape)))
	}
	if want.keypad != t.set.keypad {
		t.queue(either(want.keypad, ansi.KeypadApplicationMode, ansi.KeypadNumericMode))
	}
	if want.hover != t.set.hover {
		t.reportMouse(want.hover)
	}
	if want.cursorVisible && !t.set.cursorVisible {
		t.queue(ansi.ShowCursor)
	}
	t.set = want
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
