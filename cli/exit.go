package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"tty7/client"
	"tty7/messages"
)

const (
	exitFailure       = 1
	exitUsage         = 2
	exitTimeout       = 124 // as timeout(1)
	exitNotExecutable = 126 // this and the next two as in a shell
	exitNotFound      = 127
	exitSignalled     = 128
	exitLinkLost      = 255 // as ssh
)

// exitStatus ends a verb with a chosen code. problem is the line for stderr, if there is one.
type exitStatus struct {
	code    int
	problem string
}

func (e exitStatus) Error() string { return e.problem }

// errReaderGone is for a verb that held SIGPIPE off in order to clean up first.
var errReaderGone = errors.New("standard output is closed")

func usagef(format string, args ...any) error { return messages.CauseUsage.Failf(format, args...) }

// exit reports err and gives its exit code.
func (a *app) exit(err error) int {
	if a.endLineOnTerminal(); err == nil {
		return 0
	}
	if errors.Is(err, errReaderGone) {
		dieOfBrokenPipe()
		return exitSignalled + int(syscall.SIGPIPE)
	}
	if err.Error() != "" {
		a.note("%s", failureOf(err).Message)
		a.printError(err)
	}
	return exitCode(err)
}

// printError gives a caller that asked for JSON, and has had no result, the failure as JSON.
func (a *app) printError(err error) {
	// A command line that was refused may not have been read as far as the flag.
	own := a.args
	if dash := slices.Index(own, "--"); dash >= 0 {
		own = own[:dash]
	}
	if a.json = a.json || !a.parsed && slices.Contains(own, "--json"); a.json && !a.printed {
		a.endLine()
		_ = a.print(struct {
			Error *client.Error `json:"error"`
		}{failureOf(err)}, "") // Standard error has it too.
	}
}

// failureOf describes a verb's failure for a program.
func failureOf(err error) *client.Error {
	failure := client.ErrorOf(err)
	if status, ok := errors.AsType[exitStatus](err); ok && status.code == exitTimeout {
		failure.Code = messages.CauseTimeout
	}
	failure.Message = advised(failure.Message, failure.Advice, failure.Machine, failure.Pane)
	return failure
}

func exitCode(err error) int {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return status.code
	}
	switch messages.CauseOf(err) {
	case messages.CauseUsage:
		return exitUsage
	case messages.CauseTimeout:
		return exitTimeout
	case messages.CauseLinkLost:
		return exitLinkLost
	}
	return exitFailure
}

// note writes one line to stderr.
func (a *app) note(format string, args ...any) {
	a.endLineOnTerminal()
	line := strings.ReplaceAll(strings.TrimSpace(fmt.Sprintf(format, args...)), "\n", "; ")
	fmt.Fprintln(a.stderr, "tty7:", printable(line))
}

// dieOfBrokenPipe writes to the closed stdout. Go dies of SIGPIPE for that, and not for a kill.
func dieOfBrokenPipe() {
	signal.Reset(syscall.SIGPIPE)
	_, _ = os.Stdout.WriteString("\n")
}

// endWithReader lets a verb that streams for ever end with its reader, and not at its next line.
func (a *app) endWithReader() {
	if a.job != nil {
		return
	}
	go func() {
		// macOS watches nothing unless some event is asked for. This one never comes.
		const priorityData = 0x80 // POLLRDBAND, which x/sys does not name on Linux
		stdout := []unix.PollFd{{Fd: int32(syscall.Stdout), Events: priorityData}}
		for {
			if _, err := unix.Poll(stdout, -1); !errors.Is(err, unix.EINTR) {
				break
			}
		}
		if stdout[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
			dieOfBrokenPipe()
		}
	}()
}
