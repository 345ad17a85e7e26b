// Package window is the full-screen client: it shows panes in a terminal and lets a person type.
//
// One goroutine, the loop, owns all state and never waits for the server. Every other goroutine
// reads one stream or makes requests, and posts what it learns to the loop. The window keeps its own
// emulator for each pane on show and draws from its cells, so no byte that a pane prints reaches the
// outer terminal. The layout is the server's: the window asks for a change and shows what comes back.
package window

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"tty7/client"
	"tty7/internal/front/window/input"
	"tty7/internal/front/window/tiles"
	"tty7/internal/host/bindings"
	"tty7/internal/host/config"
)

// queueLength is how far the other goroutines may get ahead of the loop, and it of the server.
const queueLength = 64

// Options say what to show first. With none of Workspace, Pane and Path it is the workspace used last.
type Options struct {
	Workspace string
	// Pane is shown alone.
	Pane uint64
	// Path is the directory of a new tab.
	Path     string
	ReadOnly bool
	Config   config.Window
}

// A farewell is an ordinary reason for the window to close.
type farewell string

func (f farewell) Error() string { return string(f) }

type window struct {
	Options
	// id tells this window from others to the server.
	id     uint64
	client *client.Client
	// ownPane is the pane that the window itself runs in, which it must not show.
	ownPane  uint64
	terminal *terminal
	prefix   string
	bindings bindings.Table
	ctx      context.Context
	quit     context.CancelCauseFunc
	posts    chan func()

	// What the server has, and the requests on their way to it.
	world   world
	jobs    chan job
	changed chan struct{}
	awaited int
	offline bool
	// linkProblem is why a link is down, once that is known.
	linkProblem string
	keyboards   map[uint64]*keyboard

	// What is on show.
	tab, lastTab      string
	inFocus, lastPane uint64
	focused           map[string]uint64
	zoomed            map[string]bool
	alone             uint64
	takenBy           string
	letGo             context.CancelFunc
	sidebar           sidebar
	layout            tiles.Layout
	views             map[uint64]*view

	// What the person is doing.
	decoder   input.Decoder
	held      []uv.Event
	mode      mode
	question  question
	helpTop   int
	drag      drag
	lastClick click
	buttons   []button
	clipboard string
	notice    string

	frames                                        frames
	flushAlarm, holdAlarm, noticeAlarm, modeAlarm alarm
}

// Run shows the window until it closes, and says why it did.
func Run(server *client.Client, options Options) (reason string, err error) {
	w := &window{
		Options: options, id: rand.Uint64(), client: server, letGo: func() {},
		posts: make(chan func(), queueLength), jobs: make(chan job, queueLength), changed: make(chan struct{}, 1),
		keyboards: map[uint64]*keyboard{}, focused: map[string]uint64{}, zoomed: map[string]bool{}, views: map[uint64]*view{},
	}
	if w.prefix, err = bindings.Spell(options.Config.Prefix); err != nil {
		return "", err
	}
	if w.bindings, err = bindings.New(options.Config.Keys); err != nil {
		return "", err
	}
	if server.Machine == "" {
		w.ownPane, _ = strconv.ParseUint(strings.TrimPrefix(os.Getenv("TTY7_PANE"), "%"), 10, 64)
	}
	w.ctx, w.quit = context.WithCancelCause(context.Background())
	defer w.quit(nil)

	if w.terminal, err = openTerminal(options.Config.Mouse); err != nil {
		return "", err
	}
	// The terminal is not taken yet, so C-c still ends a wait for a server that does not answer.
	if err := w.openFirst(); err != nil {
		return "", err
	}
	signals := make(chan os.Signal, queueLength)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGCONT, syscall.SIGTSTP,
		syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM)
	defer signal.Stop(signals)
	defer w.terminal.restore()
	w.redraw()
	w.spawn(w.readInput)
	w.spawn(w.followEvents)
	w.loop(signals)
	if reason, ordinary := errors.AsType[farewell](context.Cause(w.ctx)); ordinary {
		return string(reason), nil
	}
	return "", context.Cause(w.ctx)
}

func (w *window) loop(signals <-chan os.Signal) {
	for {
		w.takeHeldInput()
		w.paint()
		select {
		case <-w.ctx.Done():
			return
		case received := <-signals:
			w.signalled(received)
		case apply := <-w.posts:
			apply()
		}
	}
}

func (w *window) signalled(received os.Signal) {
	switch received {
	case syscall.SIGWINCH:
		w.terminal.measure()
		w.arrange()
	case syscall.SIGTSTP:
		w.terminal.restore()
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
	case syscall.SIGCONT:
		w.redraw()
	default:
		w.quit(fmt.Errorf("the window was ended by a signal (%v); its panes are still running", received))
	}
}

// redraw takes the terminal anew, whatever another program has done to it.
func (w *window) redraw() {
	if err := w.terminal.take(); err != nil {
		w.quit(err)
	}
	w.arrange()
}

// spawn starts a goroutine whose panic leaves the terminal usable, and the message readable.
func (w *window) spawn(run func()) {
	go func() {
		returned := false
		defer func() {
			if !returned {
				w.terminal.restore()
			}
		}()
		run()
		returned = true
	}()
}

// post has the loop run apply, unless ctx has ended by then.
func (w *window) post(ctx context.Context, apply func()) {
	select {
	case <-ctx.Done():
	case w.posts <- func() {
		if ctx.Err() == nil {
			apply()
		}
	}:
	}
}

// An alarm runs one function on the loop after a delay. Setting it again replaces that.
type alarm struct{ timer *time.Timer }

func (a *alarm) set(w *window, delay time.Duration, ring func()) {
	a.stop()
	var timer *time.Timer
	timer = time.AfterFunc(delay, func() {
		w.post(w.ctx, func() {
			if a.timer == timer {
				a.timer = nil
				ring()
			}
		})
	})
	a.timer = timer
}

func (a *alarm) running() bool { return a.timer != nil }

func (a *alarm) stop() {
	if a.running() {
		a.timer.Stop()
		a.timer = nil
	}
}
