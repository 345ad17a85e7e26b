package ssh

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/google/renameio/v2"

	"tty7/internal/host"
)

const (
	// exitGrace is how long a carrier that has hung up gets to say why.
	exitGrace = time.Second
	// maxComplaint holds the longest thing that ssh says, its warning of a changed host key.
	maxComplaint = 4 << 10
)

// carrierCommand gives the command that runs sh on the far machine.
func (t Target) carrierCommand() (argv []string, err error) {
	if t.Via != "" {
		return []string{"/bin/sh", "-c", strings.TrimSpace(t.Via) + " sh"}, nil
	}
	where, err := parseDestination(t.Destination)
	// Of two values for an option ssh takes the first, so the user's override only our defaults.
	required := []string{"ssh", "-o", "BatchMode=yes", "-o", "RemoteCommand=none"}
	defaults := []string{
		"-o", "ConnectTimeout=10",
		"-o", "ServerAliveInterval=15", // Ends an ssh that has outlived its server.
		"-o", "ControlMaster=no", // Shares the user's master, but dropping a link never ends one.
		"-o", "ForwardAgent=no",
		"-o", "ForwardX11=no",
	}
	// That option would also clear the forwards that the user asks for here.
	if !slices.ContainsFunc(t.SSHArgs, asksForForward) {
		defaults = append(defaults, "-o", "ClearAllForwardings=yes")
	}
	return slices.Concat(required, where.arguments(), t.SSHArgs, defaults, []string{"-T", "--", where.host, "sh"}), err
}

func asksForForward(argument string) bool {
	forwards, _ := regexp.MatchString(`^-[46AaCfGgKkMNnqsTtVvXxYy]*[LRD]|^(-o ?)?(?i:local|remote|dynamic)(?i:forward)`, argument)
	return forwards
}

// jumpScript stands in for the ssh that ssh itself runs to reach a jump host, which inherits none of
// our options. As a master, that one would take the user's own sessions down with the link.
const jumpScript = "#!/bin/sh\nexec \"$TTY7_SSH\" -o ControlMaster=no \"$@\"\n"

// withJumpScript puts jumpScript first on the PATH of an ssh, which is still the one that the caller's PATH has.
func withJumpScript(env host.Env) (host.Env, error) {
	dir, err := host.FindDir()
	if err != nil {
		return nil, err
	}
	scripts := filepath.Join(dir.Private(), "jump")
	if err := os.Mkdir(scripts, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	env.Set("TTY7_SSH", env.Which("ssh"))
	env.Set("PATH", scripts+":"+env.Get("PATH"))
	return env, renameio.WriteFile(filepath.Join(scripts, "ssh"), []byte(jumpScript), 0o700)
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

// startCarrier runs a command with no terminal and no askpass, so that nothing can prompt: not
// even the ssh to a jump host, which inherits none of our options.
func startCarrier(dir string, env host.Env, argv []string) (_ *carrier, err error) {
	if env = slices.Clone(env); len(env) == 0 {
		env = os.Environ()
	}
	env.Set("SSH_ASKPASS_REQUIRE", "never")
	program := argv[0]
	if program == "ssh" {
		if program = env.Which("ssh"); !filepath.IsAbs(program) {
			return nil, refusef("ssh is not on PATH; install the OpenSSH client, or link with --via")
		}
	}
	if onlyAsks := slices.Contains(argv[:2], "-G"); argv[0] == "ssh" && !onlyAsks {
		if env, err = withJumpScript(env); err != nil {
			return nil, err
		}
	}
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
	command := exec.CommandContext(ctx, program)
	command.Args, command.Env = argv, env // ssh looks for the jump's ssh by its own first argument.
	command.Stdin, command.Stdout, command.Stderr = theirIn, theirOut, &c.stderr
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = exitGrace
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
func output(ctx context.Context, target Target, env, argv []string) (string, error) {
	c, err := startCarrier(target.Dir, env, argv)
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
