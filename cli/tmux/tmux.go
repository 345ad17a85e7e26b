// Package tmux answers tmux 3.6's command line. A session is a workspace, a window is a tab, and %N
// is the same pane in both.
//
// Whatever else tmux knows (numbers, sizes in cells, options, buffers) is kept in the server as
// labels. An invocation takes a lock, loads the layout and its labels as a model, brings that up to
// date with what has happened since, runs its commands on it, and saves the differences. It lets go
// of the lock before anything slow, so that one tmux command can wait for another.
//
// It is linked into tty7, so it has no package-level maps or other work before main.
package tmux

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"tty7/cli/tmux/syntax"
	"tty7/client"
	"tty7/internal/host"
	"tty7/internal/wire"
	"tty7/messages"
)

const version = "3.6"

const usage = `usage: tmux [-2ChlNuVv] [-c shell-command] [-f file] [-L socket-name]
            [-S socket-path] [-T features] [command [flags]]`

// A Process is what the commands have of the one that runs them.
type Process struct {
	// Client has its Dir set.
	Client         *client.Client
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Attach replaces the process with the window. It is nil if there is no terminal.
	Attach func(workspace string, readOnly bool, settings ClientSettings) error
}

// ClientSettings are what the window needs of a session's options, by the names that it has for them.
type ClientSettings struct {
	NoStatus, MovesOn bool
	Notice            string
}

// An invocation is one run of the program.
type invocation struct {
	Process
	ctx   context.Context
	flags syntax.Args
	// group stands for tmux's server, and socket is how messages and formats name it.
	group, socket string

	// model and lock are set together. printed is held until they are let go.
	*model
	lock    *os.File
	printed bytes.Buffer
	// changing says that a command has asked for a change, so a failure to save it is the command's.
	changing bool

	// started says that the group counts as running, though it may have no session yet.
	started bool
	// here is the pane in which the caller runs, and chosen the one that an earlier command selected.
	here, chosen uint64
	// depth counts the commands that are running the present one.
	depth int
	// configuring says that a configuration file is being read.
	configuring bool
	// script is the file whose commands are running.
	script  string
	control *controlClient
	// afterwards takes the process over once every command has run.
	afterwards func() error
	code       int
}

// Run runs a command line and returns the exit code.
func Run(ctx context.Context, process Process, args []string) int {
	r := &invocation{Process: process, ctx: ctx}
	if err := r.main(args); err != nil {
		r.complain(err)
	}
	return r.code
}

func (r *invocation) main(args []string) (err error) {
	r.flags, err = syntax.ParseArgs("2Cc:f:hlL:NqS:T:uvV", args)
	switch {
	case err != nil:
		return fmt.Errorf("tmux: %w\n%s", err, usage)
	case r.flags.Has('h'):
		_, err = fmt.Fprintln(r.Stdout, usage)
		return err
	case r.flags.Has('V'):
		_, err = fmt.Fprintln(r.Stdout, "tmux", version)
		return err
	case r.flags.Has('c'):
		return r.shellCommand(r.flags.Get('c'))
	}
	r.chooseGroup()
	written := syntax.Split(r.flags.Operands)
	if len(written) == 0 {
		written = []syntax.Command{{Words: []string{"new-session"}}}
	}
	if r.flags.Has('C') {
		return r.serveControl(written)
	}
	if err := r.finish(r.runAll(written)); err != nil || r.afterwards == nil {
		return err
	}
	return r.afterwards()
}

// finish saves what the commands did before they ended with err.
func (r *invocation) finish(err error) error { return cmp.Or(err, r.release()) }

func (r *invocation) complain(err error) {
	if r.code = 1; !errors.Is(err, errReported) {
		fmt.Fprintln(r.Stderr, err)
	}
}

// errReported is a failure whose message has been printed.
var errReported = errors.New("a command failed")

// chooseGroup also finds the caller's pane. The variables of a real tmux are passed over.
func (r *invocation) chooseGroup() {
	dir := r.Client.Dir
	inherited := os.Getenv("TMUX")
	for range 2 {
		inherited = inherited[:max(0, strings.LastIndexByte(inherited, ','))]
	}
	inside, ours := host.TmuxGroup(dir, inherited)
	r.group = cmp.Or(r.flags.Get('L'), host.DefaultTmuxGroup)
	if path := r.flags.Get('S'); path != "" {
		if absolute, err := filepath.Abs(path); err == nil {
			path = absolute
		}
		if named, is := host.TmuxGroup(dir, path); is {
			path = named
		}
		r.group = path
	} else if ours && !r.flags.Has('L') {
		r.group = inside
	}
	if r.socket = r.group; !filepath.IsAbs(r.group) {
		r.socket = host.TmuxSocket(dir, r.group)
	}
	if r.Client.Machine == "" {
		r.here = dir.PaneOf(os.Getenv(messages.OriginVariable))
		if pane, err := client.ParsePane(os.Getenv("TMUX_PANE")); err == nil && ours {
			r.here = pane
		}
	}
}

func (r *invocation) println(line string) {
	r.printed.WriteString(line)
	r.printed.WriteByte('\n')
}

func (r *invocation) noServer() error { return fmt.Errorf("no server running on %s", r.socket) }

// open makes sure that the model is loaded, and that the group is running or has been started.
// With a pane, only its session need be there.
func (r *invocation) open(starts bool, around uint64) error {
	if r.model == nil {
		err := r.load(around)
		if isNoServer(err) && starts && !r.flags.Has('N') {
			if _, err = r.Client.StartServer(r.ctx); err == nil {
				err = r.load(0)
			}
		}
		if isNoServer(err) {
			return r.noServer()
		} else if err != nil {
			return err
		}
	}
	switch running := len(r.sessions) > 0 || r.started || r.option("exit-empty", target{}) == "off"; {
	case running && r.shared.Started != 0:
		return nil
	case !running && (!starts || r.flags.Has('N')):
		return r.noServer()
	}
	r.begin()
	return r.open(starts, 0)
}

func isNoServer(err error) bool {
	return errors.Is(err, os.ErrNotExist) || messages.CauseOf(err) == messages.CauseNoServer
}

// release saves the model and lets other invocations have their turn.
func (r *invocation) release() (err error) {
	if r.model != nil {
		// Mere tidying may be refused, as by the guard, and the next invocation tries it again.
		if err = r.save(); !r.changing {
			err = nil
		}
		_ = r.lock.Close()
		r.model, r.lock, r.changing = nil, nil, false
	}
	_, unprinted := r.printed.WriteTo(r.Stdout)
	return cmp.Or(err, unprinted)
}

func ask[Reply any](r *invocation, request messages.Request[Reply]) (Reply, error) {
	return wire.Ask(r.ctx, r.Client, request)
}

// do is ask for a request whose reply says nothing new.
func do[Reply any](r *invocation, request messages.Request[Reply]) error {
	_, err := ask(r, request)
	return err
}

// unlessGone drops the failure for a pane or workspace that closed by itself in the meantime.
func unlessGone(err error) error {
	if cause := messages.CauseOf(err); cause == messages.CauseNoPane || cause == messages.CauseNoWorkspace {
		return nil
	}
	return err
}
