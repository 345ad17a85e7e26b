package link

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// sshLine goes through a shell so that ssh is looked up on the caller's PATH, not the server's.
	sshLine = `exec ssh "$@"`
	// exitGrace is how long a carrier that has hung up gets to say why.
	exitGrace = time.Second
	// maxComplaint holds the longest thing that ssh says, its warning of a changed host key.
	maxComplaint = 4 << 10
)

// carrierCommand gives the shell line, and its arguments, that run sh on the far machine.
func (t Target) carrierCommand() (line string, arguments []string, err error) {
	if t.Via != "" {
		return strings.TrimSpace(t.Via) + " sh", nil, nil
	}
	where, err := parseDestination(t.Destination)
	// Of two values for an option ssh takes the first, so the user's override only our defaults.
	required := []string{"-o", "BatchMode=yes", "-o", "RemoteCommand=none"}
	defaults := []string{
		"-o", "ConnectTimeout=10",
		"-o", "ServerAliveInterval=15", // Ends an ssh that has outlived its server.
		"-o", "ControlMaster=no", // Shares the user's master, but dropping a link never ends one.
		"-o", "ClearAllForwardings=yes",
		"-o", "ForwardAgent=no",
		"-o", "ForwardX11=no",
	}
	return sshLine, slices.Concat(required, where.arguments(), t.SSHArgs, defaults, []string{"-T", "--", where.host, "sh"}), err
}

// A carrier is a running local command, with pipes to its standard input and output.
type carrier struct {
	in, out *os.File
	stderr  tail
	kill    context.CancelFunc
	// status is set before exited is closed.
	status int
	exited chan struct{}
}

// startCarrier runs a shell line with no terminal and no askpass, so that nothing can prompt: not
// even the ssh to a jump host, which inherits none of our options.
func startCarrier(dir string, env []string, line string, arguments []string) (*carrier, error) {
	theirIn, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	out, theirOut, err := os.Pipe()
	if err != nil {
		in.Close()
		return nil, err
	}
	defer theirOut.Close()

	ctx, kill := context.WithCancel(context.Background())
	c := &carrier{in: in, out: out, kill: kill, exited: make(chan struct{})}
	command := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", line, "sh"}, arguments...)...)
	command.Stdin, command.Stdout, command.Stderr = theirIn, theirOut, &c.stderr
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = exitGrace
	if env == nil {
		env = os.Environ()
	}
	command.Env = append(slices.Clip(env), "SSH_ASKPASS_REQUIRE=never")
	// A link outlives the directory that it was made in, and few need it.
	if _, err := os.Stat(dir); err == nil {
		command.Dir = dir
	}
	if err := command.Start(); err != nil {
		c.close()
		return nil, err
	}
	go func() {
		_ = command.Wait()
		_ = command.Cancel() // For what it leaves behind, such as a ProxyCommand.
		c.status = command.ProcessState.ExitCode()
		close(c.exited)
	}()
	return c, nil
}

func (c *carrier) close() {
	c.kill()
	c.in.Close()
	c.out.Close()
}

// An ending is how a carrier ended. Status is -1 if it was killed or would not end.
type ending struct {
	status int
	stderr string
}

// finish lets the carrier end by itself, for a moment, and then ends it.
func (c *carrier) finish() ending {
	defer c.close()
	c.in.Close()
	select {
	case <-c.exited:
		return ending{c.status, c.stderr.String()}
	case <-time.After(exitGrace):
		return ending{-1, c.stderr.String()}
	}
}

// output runs a local command that needs no input and returns what it printed.
func output(ctx context.Context, target Target, env []string, line string, arguments []string) (string, error) {
	c, err := startCarrier(target.Dir, env, line, arguments)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, greetingTimeout, errSilent)
	defer cancel()
	defer context.AfterFunc(ctx, c.close)()
	text, err := io.ReadAll(io.LimitReader(c.out, maxNoise))
	if end := c.finish(); err != nil || end.status != 0 {
		return "", diagnose(target, end, errors.Join(err, context.Cause(ctx)))
	}
	return string(text), nil
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-maxComplaint):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
