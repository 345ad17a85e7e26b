package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

const (
	// lateStart is how long an early signal waits to learn which pane it leaves behind.
	lateStart = time.Second
	// cleanUpTimeout keeps a stuck server or link from holding up a run that must end.
	cleanUpTimeout = 10 * time.Second
	// deliveryDelay lets a signal that this process sent itself arrive before it exits.
	deliveryDelay = 100 * time.Millisecond
)

func init() { register("run", newRun) }

func newRun(a *app) *cobra.Command {
	r := running{app: a}
	var dir string
	var launch launchFlags
	cmd := &cobra.Command{
		Use:   "run -- CMD...",
		Short: "Run a command in a terminal of its own and give its output and exit code",
		Long: `Run a command, with no shell, in a new pane. run streams every byte that it writes
and exits with its code. With --json the object is on the last line.

If run is interrupted the command goes on, in a pane that pane ls --all lists as
an orphan, unless --hangup is given.`,
		Example: `  tty7 run -- cargo test
  tty7 run --cwd ~/src/api --timeout 10m -- make
  tty7 run --keep --ws api -- cargo build`,
		Args: takesCommand(0),
	}
	flags := cmd.Flags()
	flags.StringVar(&dir, "cwd", "", "run in `DIR`, not in the current directory")
	flags.BoolVar(&r.request.Keep, "keep", false, "keep the pane afterwards, as a new tab")
	flags.StringVar(&r.request.Workspace, "ws", "", "the workspace `WS` for --keep, if not the caller's")
	flags.BoolVar(&r.forwardStdin, "stdin", false, "forward standard input, and then its end")
	flags.BoolVar(&r.hangUp, "hangup", false, "close the pane if run is interrupted")
	timeout := secondsFlag(cmd, "timeout", "close the pane after this long and exit 124")
	launch.addTo(cmd)
	a.completeFlag(cmd, "ws", a.workspaceCandidates)
	cmd.RunE = func(_ *cobra.Command, argv []string) (err error) {
		switch {
		case flags.Changed("ws"):
			_, err = a.workspace([]string{r.request.Workspace})
		case r.request.Keep:
			if r.request.Workspace = a.here(workspaceVariable); r.request.Workspace == "" {
				err = a.noAddress("a workspace for --keep with --ws")
			}
		default:
			r.request.Workspace = a.here(workspaceVariable)
		}
		if err != nil {
			return err
		}
		if r.request.Launch, err = launch.launch(a, cmp.Or(dir, "."), argv); err != nil {
			return err
		}
		r.timeout = timeout.value
		return r.follow(a.connected)
	}
	return cmd
}

// running is one run, from its request to its exit code.
type running struct {
	*app
	request              messages.Run
	forwardStdin, hangUp bool
	timeout              *time.Duration

	pane   uint64 // 0 until the server has said
	output lineTracker
}

type runReport struct {
	messages.Exited
	TimedOut bool `json:"timed_out,omitempty"`
}

type runResult struct {
	exited messages.Exited
	err    error
}

// follow streams on another goroutine, so that a blocked stdout delays neither a signal nor the timeout.
func (r *running) follow(c *client.Client) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // makes a closed stdout an error

	ctx, stopStreaming := context.WithCancel(r.ctx)
	defer stopStreaming()
	started, ended, unfed := make(chan uint64, 1), make(chan runResult, 1), make(chan error, 1)
	r.output.Writer = r.stdout
	go func() {
		exited, err := c.Run(ctx, r.request, func(pane uint64) { started <- pane }, &r.output)
		ended <- runResult{exited, err}
	}()

	var expired <-chan time.Time
	for {
		select {
		case r.pane = <-started:
			if r.timeout != nil {
				expired = time.After(*r.timeout)
			}
			if r.forwardStdin {
				go r.feed(ctx, c.Another(), unfed)
			}
		case result := <-ended:
			return r.finish(c, result)
		case err := <-unfed:
			return r.withoutInput(c, err)
		case <-expired:
			problem, err := r.timeoutProblem(c), r.closePane(c)
			stopStreaming()
			<-ended
			if err != nil {
				problem = fmt.Sprintf("timed out after %v; %v", *r.timeout, err)
			}
			report := runReport{messages.Exited{Pane: r.pane, Exit: exitTimeout}, true}
			return cmp.Or(r.report(report), error(exitStatus{exitTimeout, problem}))
		case received := <-signals:
			signal.Reset() // a second one ends this process at once
			r.awaitPane(started)
			return r.interrupted(c, received.(syscall.Signal))
		}
	}
}

// feed reports a failure that would leave the command waiting for the rest of its input.
func (r *running) feed(ctx context.Context, c *client.Client, unfed chan<- error) {
	err := c.Feed(ctx, r.pane, r.stdin)
	switch messages.CauseOf(err) {
	case messages.CauseNoPane, messages.CauseNoServer, messages.CauseNoFarServer:
		// The command has gone, and the stream tells how.
	default:
		if err != nil && ctx.Err() == nil {
			unfed <- err
		}
	}
}

// withoutInput closes the pane only if the input itself is at fault.
func (r *running) withoutInput(c *client.Client, err error) error {
	if _, unreadable := errors.AsType[*os.PathError](err); unreadable || messages.CauseOf(err) == messages.CauseInputLost {
		return errors.Join(err, r.closePane(c))
	}
	return fmt.Errorf("cannot forward standard input: %w", err)
}

func (r *running) finish(c *client.Client, result runResult) error {
	r.pane = result.exited.Pane
	switch cause := messages.CauseOf(result.err); {
	case cause == messages.CauseNotFound:
		return exitStatus{exitNotFound, result.err.Error()}
	case cause == messages.CauseNotExecutable:
		return exitStatus{exitNotExecutable, result.err.Error()}
	case errors.Is(r.output.err, syscall.EPIPE):
		return cmp.Or(r.closePane(c), errReaderGone)
	case r.output.err != nil:
		return errors.Join(r.output.err, r.closePane(c))
	case result.err != nil:
		return result.err
	}
	status := exitStatus{code: result.exited.Exit}
	if exited := result.exited; !exited.ExitCodeKnown && exited.Signal != nil {
		status.problem = "pane " + paneAddress(r.pane) + " was closed while the command ran"
	} else if !exited.ExitCodeKnown {
		status.problem = "the command ended but its exit code was lost"
	}
	return cmp.Or(r.report(runReport{Exited: result.exited}), error(status))
}

// report puts the JSON on a line of its own.
func (r *running) report(report runReport) error {
	signal.Reset(syscall.SIGPIPE)
	if r.json && !r.quiet && r.output.midLine {
		if _, err := io.WriteString(r.stdout, "\n"); err != nil {
			return err
		}
	}
	return r.print(report, "")
}

func (r *running) awaitPane(started <-chan uint64) {
	if r.pane == 0 {
		select {
		case r.pane = <-started:
		case <-time.After(lateStart):
		}
	}
}

// interrupted dies of the signal, so that a shell's loop around it stops too.
func (r *running) interrupted(c *client.Client, by syscall.Signal) error {
	if r.pane != 0 && !r.hangUp {
		r.note("interrupted; the command goes on in pane %[1]s, and `tty7 pane close %[1]s` ends it", paneAddress(r.pane))
	} else if err := r.closePane(c); err != nil {
		r.note("%v", err)
	}
	_ = syscall.Kill(os.Getpid(), by)
	time.Sleep(deliveryDelay)
	return exitStatus{code: exitSignalled + int(by)}
}

func (r *running) timeoutProblem(c *client.Client) string {
	problem := fmt.Sprintf("timed out after %v and closed pane %s", *r.timeout, paneAddress(r.pane))
	foreground, err := askAside(r.ctx, c, messages.GetForeground{Pane: r.pane})
	if err == nil && foreground.AwaitsInput {
		return fmt.Sprintf("%s; %s was waiting for input, which --stdin forwards", problem, foreground.Name)
	}
	return problem
}

func (r *running) closePane(c *client.Client) error {
	if r.pane == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(r.ctx, cleanUpTimeout)
	defer cancel()
	aside := c.Another()
	defer aside.Close()
	if err := aside.CloseRun(ctx, r.pane); err != nil {
		return fmt.Errorf("pane %s may still be running: %w", paneAddress(r.pane), err)
	}
	return nil
}

// askAside makes a request while c is busy with the stream.
func askAside[Reply any](ctx context.Context, c *client.Client, request messages.Request[Reply]) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, cleanUpTimeout)
	defer cancel()
	aside := c.Another()
	defer aside.Close()
	return client.Ask(ctx, aside, request)
}

// lineTracker remembers how the output ended: in the middle of a line, or with an error.
type lineTracker struct {
	io.Writer
	midLine bool
	err     error
}

func (t *lineTracker) Write(data []byte) (n int, err error) {
	if len(data) > 0 {
		t.midLine = data[len(data)-1] != '\n'
		n, t.err = t.Writer.Write(data)
	}
	return n, t.err
}
