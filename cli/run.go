package cli

import (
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
	// deliveryDelay lets a signal that this process sent itself arrive before it exits.
	deliveryDelay = 100 * time.Millisecond
)

func init() { register("run", newRun) }

func newRun(a *app) *cobra.Command {
	var options client.RunOptions
	var forwardStdin bool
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
	flags.BoolVar(&options.Keep, "keep", false, "keep the pane afterwards, as a new tab")
	flags.StringVar(&options.Workspace, "ws", "", "the workspace `WS` for --keep, if not the caller's")
	flags.BoolVar(&forwardStdin, "stdin", false, "forward standard input, and then its end")
	flags.BoolVar(&options.Plain, "plain", false, "text, without escape sequences; with --json, in the one object")
	flags.BoolVar(&options.HangUp, "hangup", false, "close the pane if run is interrupted")
	timeout := secondsFlag(cmd, "timeout", "close the pane after this long and exit 124")
	launch.addTo(cmd)
	launch.addNameTo(cmd)
	a.completeFlag(cmd, "ws", a.workspaceCandidates)
	cmd.RunE = func(_ *cobra.Command, argv []string) error {
		if err := client.CheckWorkspace(options.Workspace); err != nil && flags.Changed("ws") {
			return err
		}
		options.Launch, options.Timeout = launch.launch(dir, argv), timeout.value
		if forwardStdin {
			options.Stdin = a.stdin
		}
		return a.runCommand(options)
	}
	return cmd
}

// runCommand runs on another goroutine, so that a blocked stdout does not delay a signal.
func (a *app) runCommand(options client.RunOptions) error {
	output, started := &errorTracker{Writer: stdoutTracker{a}}, make(chan uint64, 1)
	options.Output, options.Started = output, func(pane uint64) { started <- pane }
	if options.Plain && a.json {
		options.Output = nil
	}
	signals := a.catchSignals()
	var result client.RunResult
	ended := make(chan error, 1)
	go func() {
		var err error
		result, err = a.client().Run(a.ctx, options)
		ended <- err
	}()
	select {
	case err := <-ended:
		return a.reportRun(result, err, output, options.Plain)
	case received := <-signals:
		signal.Reset() // a second one ends this process at once
		return a.interrupted(started, options.HangUp, received.(syscall.Signal))
	}
}

// catchSignals gives the signals that end a verb, and makes a closed stdout an error. Under batch it does neither.
func (a *app) catchSignals() <-chan os.Signal {
	if a.job != nil {
		return nil
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return signals
}

// plainRunReport has its output even if that is empty.
type plainRunReport struct {
	client.RunResult
	Output string `json:"output"`
}

// reportRun puts the JSON on a line of its own.
func (a *app) reportRun(result client.RunResult, err error, output *errorTracker, plain bool) error {
	switch cause := messages.CauseOf(err); {
	case cause == messages.CauseNotFound:
		return fmt.Errorf("%w%w", err, exitStatus{code: exitNotFound})
	case cause == messages.CauseNotExecutable:
		return fmt.Errorf("%w%w", err, exitStatus{code: exitNotExecutable})
	case errors.Is(output.err, syscall.EPIPE) && !errors.Is(err, client.ErrLeftRunning):
		return errReaderGone
	case err != nil:
		return err
	}
	if a.job == nil {
		signal.Reset(syscall.SIGPIPE)
		if a.json && !a.quiet {
			a.endLine()
		}
	}
	var report any = result
	if plain {
		report = plainRunReport{result, result.Output}
	}
	return a.printFailing(report, "", exitStatus{result.Exit, advised(result.Problem, result.Advice, a.machine, result.Pane)})
}

// interrupted dies of the signal, so that a shell's loop around it stops too.
func (a *app) interrupted(started <-chan uint64, hangUp bool, by syscall.Signal) error {
	var pane uint64
	select {
	case pane = <-started:
	case <-time.After(lateStart):
	}
	if pane != 0 && !hangUp {
		a.note("interrupted; the command goes on in pane %[1]s, and `tty7 pane close %[1]s` ends it", paneAddress(pane))
	} else if err := a.client().CloseRun(a.ctx, pane); err != nil {
		a.note("%v", err)
	}
	_ = syscall.Kill(os.Getpid(), by)
	time.Sleep(deliveryDelay)
	return exitStatus{code: exitSignalled + int(by)}
}

// errorTracker remembers whether the last write failed.
type errorTracker struct {
	io.Writer
	err error
}

func (t *errorTracker) Write(data []byte) (n int, err error) {
	if len(data) > 0 {
		n, t.err = t.Writer.Write(data)
	}
	return n, t.err
}
