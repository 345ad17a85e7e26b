package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"tty7/internal/wire"
	"tty7/messages"
)

const (
	// feedSize is how much standard input travels in one request.
	feedSize = 32 << 10
	// cleanUpTimeout keeps a stuck server or link from holding up a run that must end.
	cleanUpTimeout = 10 * time.Second
	// foregroundTime is how long the question of what a run was doing may put off its closing.
	foregroundTime = 400 * time.Millisecond
	// timeoutCode is the exit code of a run whose time ran out, as in timeout(1).
	timeoutCode = 124
)

// ErrLeftRunning matches the error of a run whose pane should have been closed, and could not be.
var ErrLeftRunning = errors.New("may still be running")

// RunOptions are the arguments of run. Argv is required, and the directory is by default the caller's.
type RunOptions struct {
	Launch
	// Keep keeps the pane afterwards, as a new tab of Workspace.
	Keep bool
	// Workspace is by default the caller's.
	Workspace string
	// Stdin, if set, is forwarded, and then its end. A read that blocks may outlast the call.
	Stdin io.Reader
	// Timeout counts from the call. Then the pane is closed. Nil means none.
	Timeout *time.Duration
	// Plain gives the text that the output draws, as Exec does, in place of its bytes.
	Plain bool
	// HangUp closes the pane if the context ends first. Otherwise the command goes on, as an orphan.
	HangUp bool
	// Started, if set, is called once with the pane, before any output.
	Started func(pane uint64)
	// Output, if set, receives every byte as it comes, in place of the result. If it fails the pane is closed.
	Output io.Writer
}

// RunResult tells how a run ended. With an error it still has the Pane, if one was started.
type RunResult struct {
	messages.Exited
	// ExitCode is Exit if that is the command's own, and otherwise nil.
	ExitCode *int   `json:"exit_code"`
	TimedOut bool   `json:"timed_out,omitempty"`
	Output   string `json:"output,omitempty"`
	Exact
	// Problem says why, unless Exit is the command's own.
	Problem string          `json:"problem,omitempty"`
	Advice  messages.Advice `json:"advice,omitempty"`
}

// Run runs a command, with no shell, in a new pane, and returns when it has ended.
func (c *Client) Run(ctx context.Context, options RunOptions) (RunResult, error) {
	ctx = wire.Within(ctx, options.Timeout)
	request := messages.Run{Key: wire.NewKey(), Keep: options.Keep, Workspace: options.Workspace}
	if request.Workspace == "" {
		request.Workspace, _ = c.OwnWorkspace(ctx)
	}
	if request.Keep && request.Workspace == "" {
		return RunResult{}, c.outside("a workspace for --keep with --ws")
	}
	var err error
	if request.Launch, err = c.launch(options.Launch, "."); err != nil {
		return RunResult{}, err
	}
	r := running{Client: c, options: options, sink: newSink(options.Output)}
	if options.Plain {
		r.plain = &plainOutput{out: r.sink.out, eager: options.Output != nil}
		r.sink.out = r.plain
	}
	result, err := r.supervise(ctx, request)
	if options.Plain {
		err = cmp.Or(err, r.plain.close())
	}
	if result.ExitCodeKnown {
		result.ExitCode = new(result.Exit)
	}
	result.Pane, result.Output, result.Exact = r.pane, r.sink.text(options.Plain), r.sink.exact(options.Plain)
	return result, err
}

// running is one run, from its request to its result.
type running struct {
	*Client
	options RunOptions
	sink    *outputSink
	plain   *plainOutput
	pane    uint64 // 0 until the server has said
}

// followed is how a run's stream ended. unwritten says that the fault was the output's.
type followed struct {
	exited    messages.Exited
	err       error
	unwritten bool
}

// supervise streams on another goroutine, so that a blocked output does not keep the command alive.
func (r *running) supervise(ctx context.Context, request messages.Run) (RunResult, error) {
	streaming, stop := context.WithCancel(context.WithoutCancel(ctx))
	started, ended, unfed := make(chan uint64, 1), make(chan followed, 1), make(chan error, 1)
	var follower sync.WaitGroup
	follower.Go(func() { ended <- r.follow(streaming, request, started) })
	defer follower.Wait()
	defer stop()

	// Until the pane is known, the server and wire.MaxSilence keep the timeout.
	var expired <-chan time.Time
	for {
		select {
		case r.pane = <-started:
			if left := wire.TimeLeft(ctx); left != nil {
				expired = time.After(*left)
			}
			if r.options.Stdin != nil {
				go r.feed(streaming, r.pane, unfed)
			}
		case end := <-ended:
			r.pane = end.exited.Pane
			return r.finish(ctx, end)
		case err := <-unfed:
			return RunResult{}, r.withoutInput(ctx, err)
		case <-expired:
			return r.expire(ctx), nil
		case <-ctx.Done():
			return RunResult{}, r.abandon(ctx, started, ended)
		}
	}
}

// follow starts the command and writes its output. The pane is in the result whatever happens.
func (r *running) follow(ctx context.Context, request messages.Run, started chan<- uint64) (end followed) {
	take := func(message messages.Message) error {
		made, isMade := message.(messages.PaneMade)
		if !isMade {
			err := r.sink.take(message)
			end.unwritten = err != nil
			return err
		}
		if request.Pane == 0 {
			request.Pane = made.Pane
			started <- made.Pane
			if r.options.Started != nil {
				r.options.Started(made.Pane)
			}
		}
		if r.plain != nil && r.plain.text == nil {
			row, err := wire.Ask(ctx, r.Client, messages.GetPane(made))
			if err != nil {
				return err
			}
			r.plain.begin(row.Cols, row.Rows)
		}
		return nil
	}
	end.err = wire.Resume(ctx, r, func() (err error) {
		if err := wire.Reach(ctx, r); err != nil {
			return err
		}
		request.From, request.StartWithin = r.sink.written, wire.TimeLeft(ctx)
		end.exited, err = wire.Stream(ctx, r.Client, request, take)
		return err
	})
	end.exited.Pane, end.err = request.Pane, naming(request.Pane, end.err)
	return end
}

func (r *running) finish(ctx context.Context, end followed) (RunResult, error) {
	result := RunResult{Exited: end.exited}
	timedOut := messages.CauseOf(end.err) == messages.CauseTimeout && r.options.Timeout != nil
	switch {
	case end.unwritten:
		return result, errors.Join(end.err, r.CloseRun(ctx, r.pane))
	case timedOut && r.pane != 0:
		return r.expire(ctx), nil
	case timedOut:
		return r.timedOut(fmt.Sprintf("the command was not started within %v: %v", *r.options.Timeout, end.err)), nil
	case end.err != nil:
		return result, end.err
	case !result.ExitCodeKnown && result.Signal != nil:
		result.Problem = fmt.Sprintf("pane %s was closed while the command ran", Pane(r.pane))
	case !result.ExitCodeKnown:
		result.Problem = "the command ended but its exit code was lost"
	}
	if !result.Kept {
		// A pane that cannot be closed now goes by itself, as any orphan that has ended.
		_ = r.CloseRun(ctx, r.pane)
	}
	return result, nil
}

func (r *running) timedOut(problem string) RunResult {
	return RunResult{Exited: messages.Exited{Exit: timeoutCode}, TimedOut: true, Problem: problem}
}

// expire closes the pane of a run whose time is up.
func (r *running) expire(ctx context.Context) RunResult {
	// A server that is silent gets one wire.MaxSilence for both requests. It closes the pane when it wakes.
	ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(ctx), wire.MaxSilence, wire.ErrSilent)
	defer cancel()
	asking, stopAsking := context.WithTimeout(ctx, foregroundTime)
	defer stopAsking()
	foreground, _ := wire.Ask(asking, r.Client, messages.GetForeground{Pane: r.pane})
	problem := fmt.Sprintf("timed out after %v", *r.options.Timeout)
	switch err := r.closeRun(ctx, r.pane); {
	case err != nil:
		return r.timedOut(fmt.Sprintf("%s; %v", problem, err))
	case foreground.AwaitsInput:
		result := r.timedOut(fmt.Sprintf("%s and closed pane %s; %s was waiting for input", problem, Pane(r.pane), foreground.Name))
		result.Advice = messages.AdviceGiveStdin
		return result
	}
	return r.timedOut(fmt.Sprintf("%s and closed pane %s", problem, Pane(r.pane)))
}

// abandon ends a run whose context has. One that ends early waits a moment to learn its pane.
func (r *running) abandon(ctx context.Context, started <-chan uint64, ended <-chan followed) error {
	if r.pane == 0 {
		select {
		case r.pane = <-started:
		case end := <-ended:
			r.pane = end.exited.Pane
		case <-time.After(wire.MaxSilence):
		}
	}
	if r.options.HangUp {
		return errors.Join(context.Cause(ctx), r.CloseRun(ctx, r.pane))
	}
	if r.pane != 0 {
		return fmt.Errorf("%w; the command goes on in pane %s", context.Cause(ctx), Pane(r.pane))
	}
	return context.Cause(ctx)
}

// feed reports a failure that would leave the command waiting for the rest of its input.
func (r *running) feed(ctx context.Context, pane uint64, unfed chan<- error) {
	err := r.forward(ctx, pane)
	switch messages.CauseOf(err) {
	case messages.CauseNoPane, messages.CauseNoServer, messages.CauseNoFarServer, messages.CauseTimeout:
		// The command has gone or its time is up, and supervise hears of that.
	default:
		if err != nil && ctx.Err() == nil {
			unfed <- err
		}
	}
}

var errUnreadable = errors.New("cannot read standard input")

func (r *running) forward(ctx context.Context, pane uint64) error {
	buffer := make([]byte, feedSize)
	for request := (messages.Feed{Pane: pane}); !request.End; request.Offset += int64(len(request.Data)) {
		n, err := r.options.Stdin.Read(buffer)
		request.Data, request.End = buffer[:n], errors.Is(err, io.EOF)
		if err != nil && !request.End {
			return fmt.Errorf("%w: %w", errUnreadable, err)
		}
		if err := r.insist(ctx, request); err != nil {
			return naming(request.Pane, err)
		}
	}
	return nil
}

// withoutInput closes the pane only if the input itself is at fault.
func (r *running) withoutInput(ctx context.Context, err error) error {
	if errors.Is(err, errUnreadable) || messages.CauseOf(err) == messages.CauseInputLost {
		return errors.Join(err, r.CloseRun(ctx, r.pane))
	}
	return fmt.Errorf("cannot forward standard input: %w", err)
}

// CloseRun closes a run's pane if it is still there, even if ctx has ended.
func (c *Client) CloseRun(ctx context.Context, pane uint64) error {
	if pane == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	return c.closeRun(ctx, pane)
}

func (c *Client) closeRun(ctx context.Context, pane uint64) error {
	_, err := wire.Call(wire.Underway(ctx), c, messages.ClosePanes{Panes: []uint64{pane}})
	if err != nil {
		return fmt.Errorf("pane %s %w: %w", Pane(pane), ErrLeftRunning, err)
	}
	return nil
}
