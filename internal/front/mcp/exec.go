package mcp

import (
	"context"
	"errors"

	"tty7/client"
	"tty7/messages"
)

func init() {
	register(tool{name: "exec", verbs: []string{"exec"}, does: runs,
		description: "Run a command at a pane's shell prompt; get its output and exit code. cd and variables persist. On a timeout it keeps running."}, exec)
}

type execInput struct {
	paneInput
	Command string `json:"command"`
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
	result, err := s.client.Exec(ctx, in.pane(), in.Command, client.ExecOptions{Timeout: in.timeout(), Output: &printed})
	if err == nil && result.Ending == messages.EndingRefused {
		err = errors.New(result.Problem)
	}
	return execOutput{s.clip(printed.String()), result.Exit, result.Ending, problem(result.Problem), result.Dropped}, err
}
