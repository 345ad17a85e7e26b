package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tty7/client"
)

const (
	// exitCancelled is what a shell gives for a command that was interrupted.
	exitCancelled = exitSignalled + int(syscall.SIGINT)
	// maxBatchStderr is how much of the end of a verb's stderr its answer has.
	maxBatchStderr = 64 << 10
)

// A batchJob is one request of batch. What its verb prints becomes the request's events and answer.
type batchJob struct {
	batch *batch
	id    json.RawMessage

	result any
	stderr lastBytes
}

// outputEvent is a piece of what a verb wrote as it went, such as the bytes of a run.
type outputEvent struct {
	Output string `json:"output"`
	// Base64 is set if the bytes are not UTF-8.
	Base64 []byte `json:"base64,omitempty"`
}

func (j *batchJob) run(ctx context.Context, request batchRequest) batchLine {
	stdout := &pieceWriter{emit: func(data []byte) error { return j.event(outputEvent{string(data), unlessUTF8(data)}) }}
	err := j.execute(request.Args, func(a *app) {
		a.ctx, a.local, a.job = ctx, j.batch.parent.local, j
		a.stdin, a.stdout, a.stderr = strings.NewReader(request.Stdin+string(request.StdinBase64)), stdout, &j.stderr
	})
	_ = stdout.flush() // The answer meets the same error.
	answer := batchLine{ID: j.id, Exit: new(0), Result: j.result, Stderr: string(j.stderr)}
	if err == nil {
		return answer
	}
	*answer.Exit = exitCode(err)
	if err.Error() == "" {
		return answer // The exit code is the command's own.
	}
	answer.Error = failureOf(err)
	if answer.Error.Code == client.CodeCancelled {
		*answer.Exit, answer.Error.Message = exitCancelled, strings.Replace(err.Error(), context.Canceled.Error(), "cancelled", 1)
	}
	return answer
}

// execute keeps one verb's panic from ending the others.
func (j *batchJob) execute(args []string, setUp func(*app)) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("a bug in tty7: %v", problem)
		}
	}()
	return j.batch.parsers.execute(args, setUp)
}

// accept sets the global flags of a command line that has been parsed. batch's own -m is the default.
func (j *batchJob) accept(a *app, cmd *cobra.Command) {
	a.json = true
	if !cmd.Flags().Changed("machine") {
		a.machine = j.batch.parent.machine
	}
}

func (j *batchJob) event(value any) error { return j.batch.write(batchLine{ID: j.id, Event: value}) }

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (l *lastBytes) Write(data []byte) (int, error) {
	*l = append(*l, data...)
	*l = (*l)[max(0, len(*l)-maxBatchStderr):]
	return len(data), nil
}
