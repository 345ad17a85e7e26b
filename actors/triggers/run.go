package triggers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"tty7/internal/host"
)

// A command runs under a process of its own, `tty7-server on`, which times it. So a command that is running when
// the server stops, restarts or is killed can finish its work, and is still ended in time.

// Role is the first argument of that process. The others are the time allowed, and the command.
const Role = "on"

const (
	// runTime is how long a command may take.
	runTime = 30 * time.Second
	// lingerTime is how long a child that a command leaves behind may hold its standard error open.
	lingerTime = time.Second
	// maxComplaint is a line or two of standard error.
	maxComplaint = 300
)

// An outcome has no Failure for a success. Complaint is the start of the standard error, which may quote the
// notice and so is not for a log.
type outcome struct{ Failure, Complaint string }

// run gives a notice to a command.
func run(argv, env []string, notice Notice) (result outcome) {
	var input bytes.Buffer
	encoder := json.NewEncoder(&input)
	encoder.SetEscapeHTML(false)
	program, err := host.Program("tty7-server")
	if err = errors.Join(err, encoder.Encode(notice)); err != nil {
		return outcome{Failure: err.Error()}
	}
	timer := exec.Command(program, append([]string{Role, runTime.String()}, argv...)...)
	timer.Env, timer.Stdin, timer.SysProcAttr = slices.Concat(env, notice.variables()), &input, &syscall.SysProcAttr{Setsid: true}
	report, err := timer.Output()
	if err == nil {
		err = json.Unmarshal(report, &result)
	}
	if err != nil {
		result.Failure = err.Error()
	}
	return result
}

// Supervise is that process. It runs the command in the home directory, and reports its outcome.
func Supervise(args []string, input io.Reader, report io.Writer) error {
	if len(args) < 2 {
		return errors.New("this role is for the server's own use")
	}
	limit, err := time.ParseDuration(args[0])
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	home, _ := os.UserHomeDir()
	program := args[1]
	if rest, found := strings.CutPrefix(program, "~/"); found {
		program = home + "/" + rest
	}
	var stderr head
	command := exec.CommandContext(ctx, program, args[2:]...)
	command.Dir, command.Stdin, command.Stderr, command.WaitDelay = home, input, &stderr, lingerTime
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	var result outcome
	switch err = command.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
	case ctx.Err() != nil:
		result.Failure = fmt.Sprintf("it was killed: it took over %v", limit)
	default:
		result.Failure = err.Error()
	}
	result.Complaint = strings.ToValidUTF8(strings.TrimSpace(string(stderr)), "")
	return json.NewEncoder(report).Encode(result)
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	*h = append(*h, data[:min(len(data), maxComplaint-len(*h))]...)
	return len(data), nil
}
