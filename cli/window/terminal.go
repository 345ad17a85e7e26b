package window

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"tty7/cli/window/input"
	"tty7/cli/window/render"
	"tty7/internal/deadline"
	"tty7/internal/nonblock"
)

const (
	pushTitle, popTitle = "\x1b[22;2t", "\x1b[23;2t"

	setUp = ansi.SetModeAltScreenSaveCursor + ansi.SetModeBracketedPaste + ansi.SetModeUnicodeCore +
		ansi.ResetStyle + ansi.HideCursor + ansi.KeypadNumericMode + "\x1b[0 q"
	// A terminal answers to one keyboard protocol or the other, and some take the second for a style.
	// The kitty protocol's flags are pushed once, on the alternate screen, and then changed in place.
	pushKeys                        = ansi.SetModeAltScreenSaveCursor + "\x1b[>0u"
	keysOn, keysOff                 = "\x1b[>4;2m", "\x1b[<u\x1b[>4m"
	themeReportsOn, themeReportsOff = "\x1b[?2031h", "\x1b[?2031l"
	mouseOff                        = ansi.ResetModeMouseAnyEvent + ansi.ResetModeMouseButtonEvent
	tearDown                        = ansi.ResetModeSynchronizedOutput + keysOff + themeReportsOff +
		mouseOff + ansi.ResetModeMouseExtSgr + ansi.ResetModeUnicodeCore +
		ansi.ResetModeFocusEvent + ansi.ResetModeBracketedPaste + ansi.KeypadNumericMode + ansi.SetModeAutoWrap +
		ansi.ResetStyle + "\x1b[0 q" + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor + popTitle

	// keysByName asks for what a tmux client does not. A program that wraps one looks for plain bytes.
	keysByName = keysOn + themeReportsOn + ansi.SetModeFocusEvent

	// writePatience is how long a closing window waits for a terminal that takes no output, and
	// answerPatience how long after a query for its answer, which the shell would otherwise read.
	writePatience  = 2 * time.Second
	answerPatience = time.Second

	// A serial line or a bare pty may report no size.
	assumedCols, assumedRows = 80, 24
)

// terminal is the outer terminal, on standard output. Only restore may be called outside a post.
type terminal struct {
	// keys is opened apart from standard input, which is shared with the shell and so must stay blocking.
	keys   *os.File
	cooked *term.State
	taken  atomic.Bool
	// recolored says that the cursor has a colour of a program's choosing.
	recolored atomic.Bool
	mouse     bool
	canvas    *uv.RenderBuffer
	renderer  *uv.TerminalRenderer
	set       render.Settings
	// queued says that a sequence is waiting for the next frame.
	queued bool
	out    *outbox
	// plain leaves the keyboard as it is.
	plain bool
	// answers is fed by whoever reads keys.
	answers input.Answers
	// stuck says that the terminal took no output as the window closed.
	stuck atomic.Bool
}

func openTerminal(mouse, plain bool, emptied func()) (*terminal, error) {
	t := &terminal{mouse: mouse, plain: plain}
	var opening, reading error
	t.keys, opening = os.OpenFile("/dev/tty", os.O_RDWR, 0)
	t.cooked, reading = term.GetState(int(os.Stdout.Fd()))
	if err := errors.Join(opening, reading); err != nil {
		return nil, fmt.Errorf("the window needs a terminal: %w", err)
	}
	t.out = &outbox{Outbox: nonblock.NewOutbox(t.keys, emptied)}
	t.renderer = uv.NewTerminalRenderer(t.out, os.Environ())
	t.renderer.SetColorProfile(colorprofile.Detect(os.Stdout, os.Environ()))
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
		t.queue(pushTitle + pushKeys)
	}
	t.queue(setUp + either(t.plain, "", keysByName))
	t.set = render.Settings{}
	t.queue(t.cursorColorReset())
	t.reportMouse(false)
	t.measure()
	return t.renderer.Flush()
}

func (t *terminal) restore() {
	if t.taken.Swap(false) {
		// Neither can be helped if the terminal has gone.
		_, _ = io.WriteString(t.out, t.cursorColorReset()+tearDown)
		t.stuck.Store(!t.out.Drain(writePatience))
		asked, at := t.out.Asked()
		_, _ = deadline.Poll(context.Background(), time.Until(at.Add(answerPatience)), func() bool { return t.answers.Count() >= asked })
		_ = term.Restore(int(os.Stdout.Fd()), t.cooked)
	}
}

// cursorColorReset leaves alone a colour that the person's shell has set.
func (t *terminal) cursorColorReset() string {
	return either(t.recolored.Swap(false), ansi.ResetCursorColor, "")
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
func (t *terminal) queue(sequence string) {
	_, _ = t.renderer.WriteString(sequence)
	t.queued = true
}

// reportMouse asks for hovering only while a program wants it, since each move wakes the window.
func (t *terminal) reportMouse(hover bool) {
	if t.queue(mouseOff); t.mouse {
		t.queue(ansi.SetModeMouseExtSgr + either(hover, ansi.SetModeMouseAnyEvent, ansi.SetModeMouseButtonEvent))
	}
}

// show sends what has changed on the canvas, in one write. A frame of several rows is shown at once
// and with no cursor darting about in it.
func (t *terminal) show(cursor image.Point, want render.Settings, severalRows bool) error {
	defer func() { t.queued = false }()
	if !t.taken.Load() {
		return nil
	}
	if severalRows {
		t.queue(ansi.SetModeSynchronizedOutput)
	}
	if t.set.CursorVisible && (severalRows || !want.CursorVisible) {
		t.queue(ansi.HideCursor)
		t.set.CursorVisible = false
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

func (t *terminal) apply(want render.Settings) {
	if want.Title != t.set.Title {
		t.queue(ansi.SetWindowTitle(want.Title))
	}
	if want.Shape != t.set.Shape {
		t.queue(ansi.SetCursorStyle(int(want.Shape)))
	}
	if want.CursorColor != t.set.CursorColor {
		t.queue(either(want.CursorColor == 0, ansi.ResetCursorColor, ansi.SetCursorColor(want.CursorColor.String())))
		t.recolored.Store(want.CursorColor != 0)
	}
	if want.KeyFlags != t.set.KeyFlags && !t.plain {
		t.queue(ansi.KittyKeyboard(int(want.KeyFlags), 1))
	}
	if want.Keypad != t.set.Keypad {
		t.queue(either(want.Keypad, ansi.KeypadApplicationMode, ansi.KeypadNumericMode))
	}
	if want.Hover != t.set.Hover {
		t.reportMouse(want.Hover)
	}
	if want.CursorVisible && !t.set.CursorVisible {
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
