package mcp

import (
	"context"
	"errors"

	"tty7/client"
	"tty7/messages"
)

func init() {
	register(tool{name: "exec", verbs: []string{"exec"}, does: runs,
		description: "Run a command or script at a pane's shell prompt; get its output and exit code. cd and variables persist. On a timeout, or with stop_at_input, it keeps running."}, exec)
}

type execInput struct {
	paneInput
	Command     string `json:"command"`
	StopAtInput bool   `json:"stop_at_input,omitempty"`
	timeoutInput
}

type execOutput struct {
	Output   string          `json:"output"`
	ExitCode *int            `json:"exit_code"`
	Ending   messages.Ending `json:"ending"`
	Problem  problem         `json:"problem,omitempty"`
	// Dropped counts the bytes at the start that the pane no longer had.
	Dropped int64 `json:"dropped,omitempty"`
}

func exec(ctx context.Context, s *session, in execInput) (execOutput, error) {
	var printed output
	result, err := s.client.Exec(ctx, in.pane(), in.Command, client.ExecOptions{StopAtInput: in.StopAtInput, Timeout: in.timeout(), Output: &printed})
	if err == nil && result.Ending == messages.EndingRefused {
		err = errors.New(result.Problem)
	}
	return execOutput{s.clip(printed.String()), result.Exit, result.Ending, problem(result.Problem), result.Dropped}, err
}
