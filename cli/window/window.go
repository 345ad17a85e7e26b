// Package window is the full-screen client: it shows panes in a terminal and lets a person type.
//
// It joins three parts: package mirror has what the servers have, package model has the rules, and
// package render draws. This package does their input and output. Each goroutine reads one
// stream or makes requests, and posts what it learns. Posts run one at a time, under a lock that guards
// all three parts, and never wait for a server. A post runs in the goroutine that makes it, since waking
// another one would add to the time that a key takes.
package window

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"tty7/cli/mirror"
	"tty7/cli/window/input"
	"tty7/cli/window/model"
	"tty7/cli/window/render"
	"tty7/client"
	"tty7/internal/nonblock"
)

const (
	// queueLength is how many requests may be waiting for the server.
	queueLength = 64
	readSize    = 32 << 10
)

// Options say what to show first. With none of Workspace, Pane and Path it is the workspace used last.
type Options struct {
	model.Options
	Workspace string
	// Pane is shown alone.
	Pane uint64
	// Path is the directory of a new tab.
	Path string
}

// A closeReason is an ordinary reason for the window to close.
type closeReason string

func (r closeReason) Error() string { return string(r) }

type window struct {
	options  Options
	client   *client.Client
	follower *mirror.Follower
	model    *model.Model
	renderer render.Renderer
	terminal *terminal

	ctx  context.Context
	quit context.CancelCauseFunc
	jobs chan func()

	// lock is held by a post.
	lock sync.Mutex
	// showing is set while the window has the terminal and acts on what is posted.
	showing bool
	// timer posts the next step that is due, at dueAt.
	timer *time.Timer
	dueAt time.Time

	streams *mirror.Streams
	watches map[*model.View]context.CancelFunc
	popups  map[mirror.Address]popup
	// settings is the file as it was last read, and settingsProblem is told after the key that found it changed.
	settings        os.FileInfo
	settingsProblem string
	// letGo ends the hold, and stopRuns the verbs that were started with runs.
	letGo, stopRuns context.CancelFunc
	runs            context.Context

	decoder input.Decoder
	// flushAt is when the decoder stops waiting for the rest of a sequence, or zero.
	flushAt time.Time
	frames  frames
}

// Run shows the window until it closes, and says why it did.
func Run(server *client.Client, options Options) (reason string, err error) {
	options.OwnPane, _ = client.ParsePane(os.Getenv(client.PaneVariable))
	options.Dir, _ = os.Getwd() // If that is gone, the server's default will do.
	options.Home, _ = os.UserHomeDir()
	options.ID, options.Env = rand.Uint64(), os.Environ()
	w := &window{
		options: options, client: server, letGo: func() {},
		jobs:    make(chan func(), queueLength),
		watches: map[*model.View]context.CancelFunc{}, popups: map[mirror.Address]popup{},
	}
	w.settings, _ = os.Stat(server.Dir.Config())
	w.ctx, w.quit = context.WithCancelCause(client.NotMine(context.Background()))
	defer w.quit(nil)
	w.runs, w.stopRuns = context.WithCancel(w.ctx)
	if w.terminal, err = openTerminal(options.Config.Mouse, options.Tmux != nil, func() { w.post(w.ctx, func() {}) }); err != nil {
		return "", err
	}
	if w.model, err = model.New(options.Options, w.terminal.canvas.Bounds().Size()); err != nil {
		return "", err
	}
	w.renderer.Model = w.model
	w.timer = time.AfterFunc(time.Hour, func() { w.spawn(func() { w.post(w.ctx, func() { w.dueAt = time.Time{} }) }) })
	w.follower = mirror.NewFollower(w.ctx, server, func(update mirror.Update) {
		w.post(w.ctx, func() { w.model.Update(update) })
	}, w.spawn)
	w.streams = mirror.NewStreams(w.ctx, server, func(err error) {
		w.post(w.ctx, func() { w.model.Tell("%v", err) })
	}, w.spawn)

	// The terminal is not taken yet, so C-c still ends a wait for a server that does not answer.
	if err := w.openFirst(); err != nil {
		return "", errors.New(model.Printable(err.Error()))
	}
	signals := make(chan os.Signal, queueLength)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGCONT, syscall.SIGTSTP,
		syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM)
	defer signal.Stop(signals)
	defer w.terminal.restore()
	w.post(w.ctx, func() {
		w.showing = true
		w.redraw()
		if options.Tmux != nil && options.Tmux.Notice != "" {
			w.model.Tell("%s", options.Tmux.Notice)
		}
	})
	w.spawn(w.readInput)
	w.spawn(w.work)
	for w.ctx.Err() == nil {
		select {
		case <-w.ctx.Done():
		case received := <-signals:
			w.post(w.ctx, func() { w.signalled(received) })
		}
	}
	w.post(w.ctx, func() {}) // This waits for a post that is still drawing.
	for pane, p := range w.popups {
		ctx, cancel := context.WithTimeout(context.Background(), drainPatience)
		w.closePopup(ctx, pane, p)
		cancel()
	}
	if w.terminal.restore(); w.terminal.stuck.Load() {
		return "", nil // Nothing more could be printed.
	}
	// A name that is printed here comes from a script, and must not act on the terminal.
	ending := model.Printable(context.Cause(w.ctx).Error())
	if _, ordinary := errors.AsType[closeReason](context.Cause(w.ctx)); ordinary {
		return ending, nil
	}
	return "", errors.New(ending)
}

// step carries out what the model wants and paints. It returns when the next step is due, or zero.
func (w *window) step() (next time.Time) {
	w.model.Now = time.Now()
	if !w.flushAt.IsZero() && !w.flushAt.After(w.model.Now) {
		w.flushAt = time.Time{}
		w.model.Input(w.decoder.Flush())
	}
	effects, settleAt := w.model.Settle()
	if w.settingsProblem != "" {
		w.model.TellAndKeep(w.settingsProblem)
		w.settingsProblem = ""
	}
	for _, effect := range effects {
		w.carryOut(effect)
	}
	for _, at := range [...]time.Time{settleAt, w.flushAt, w.paint()} {
		if next.IsZero() || !at.IsZero() && at.Before(next) {
			next = at
		}
	}
	return next
}

func (w *window) signalled(received os.Signal) {
	switch received {
	case syscall.SIGWINCH:
		w.terminal.measure()
		w.resized()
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
	w.model.AskColors()
	w.resized()
}

func (w *window) resized() {
	w.renderer.Canvas = w.terminal.canvas
	w.model.Resize(w.terminal.canvas.Bounds().Size())
}

func (w *window) readInput() {
	keys, buffer := nonblock.NewStream(w.terminal.keys), make([]byte, readSize)
	for {
		n, err := keys.Read(buffer)
		if err != nil {
			w.quit(fmt.Errorf("the terminal has gone: %w", err))
			return
		}
		w.terminal.answers.Feed(buffer[:n])
		w.post(w.ctx, func() {
			w.rereadSettings()
			w.model.Input(w.decoder.Feed(bytes.Clone(buffer[:n])))
			if w.flushAt = (time.Time{}); w.decoder.Patience() > 0 {
				w.flushAt = w.model.Now.Add(w.decoder.Patience())
			}
		})
	}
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

// post runs apply and then a step, unless ctx has ended. It must not be called from a post.
func (w *window) post(ctx context.Context, apply func()) {
	w.lock.Lock()
	defer w.lock.Unlock()
	if ctx.Err() != nil {
		return
	}
	w.model.Now = time.Now()
	if apply(); !w.showing {
		return
	}
	if next := w.step(); !next.IsZero() && (w.dueAt.IsZero() || next.Before(w.dueAt)) {
		w.dueAt = next
		w.timer.Reset(time.Until(next))
	}
}
