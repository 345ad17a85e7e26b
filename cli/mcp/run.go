package mcp

import (
	"context"
	"strings"

	"tty7/client"
)

func init() {
	register(tool{name: "run", does: runs,
		description: "Run an argv in a throwaway terminal; get its output and exit code. A timeout kills it."}, run)
}

type runInput struct {
	Command []string `json:"command"`
	Stdin   *string  `json:"stdin,omitempty"`
	launchInput
	timeoutInput
}

// runOutput has its output even if that is empty.
type runOutput struct {
	client.RunResult
	Output string `json:"output"`
}

func run(ctx context.Context, s *session, in runInput) (runOutput, error) {
	var printed output
	options := client.RunOptions{Launch: in.launch(in.Command), Timeout: in.timeout(), HangUp: true, Plain: true, Output: &printed}
	if in.Stdin != nil {
		options.Stdin = strings.NewReader(*in.Stdin)
	}
	result, err := s.client.Run(ctx, options)
	result.Newline = &printed.newline
	advise(&result.Advice)
	return runOutput{result, s.clip(printed.String())}, err
}
