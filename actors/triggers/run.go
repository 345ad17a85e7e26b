package triggers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	// RunTime is how long a command may take.
	RunTime = 30 * time.Second
	// lingerTime is how long a child that a command leaves behind may hold its standard error open.
	lingerTime = time.Second
	// maxComplaint is a line or two of standard error.
	maxComplaint = 300
)

// Run gives a notice to a command in the home directory, and kills its process group when ctx ends.
// complaint is the start of its standard error, which may quote the notice and so is not for a log.
func Run(ctx context.Context, argv, env []string, notice Notice) (complaint string, err error) {
	var input bytes.Buffer
	encoder := json.NewEncoder(&input)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(notice); err != nil {
		return "", err
	}
	home, _ := os.UserHomeDir()
	program := argv[0]
	if rest, found := strings.CutPrefix(program, "~/"); found {
		program = home + "/" + rest
	}
	var stderr head
	command := exec.CommandContext(ctx, program, argv[1:]...)
	command.Dir, command.Env = home, slices.Concat(env, notice.variables())
	command.Stdin, command.Stderr, command.WaitDelay = &input, &stderr, lingerTime
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	switch err = command.Run(); {
	case errors.Is(err, exec.ErrWaitDelay):
		err = nil
	case err != nil && ctx.Err() != nil:
		err = fmt.Errorf("it was killed: %w", context.Cause(ctx))
	}
	return strings.ToValidUTF8(strings.TrimSpace(string(stderr)), ""), err
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	*h = append(*h, data[:min(len(data), maxComplaint-len(*h))]...)
	return len(data), nil
}
