package mcp

import (
	"context"
	"strings"

	"tty7/client"
)

func init() {
	register(tool{name: "run", verbs: []string{"run"}, does: runs,
		description: "Run an argv in a throwaway terminal; get its output and exit code. A timeout kills it."}, run)
}

type runInput struct {
	Command []string `json:"command"`
	Stdin   *string  `json:"stdin,omitempty"`
	launchInput
	timeoutInput
}

type runOutput struct {
	Output string `json:"output"`
	// ExitCode is null unless it is the command's own.
	ExitCode *int    `json:"exit_code"`
	TimedOut bool    `json:"timed_out,omitempty"`
	Problem  problem `json:"problem,omitempty"`
}

func run(ctx context.Context, s *session, in runInput) (runOutput, error) {
	var printed output
	options := client.RunOptions{Launch: in.launch(in.Command), Timeout: in.timeout(), HangUp: true, Plain: true, Output: &printed}
	if in.Stdin != nil {
		options.Stdin = strings.NewReader(*in.Stdin)
	}
	result, err := s.client.Run(ctx, options)
	out := runOutput{Output: s.clip(strings.TrimSuffix(strings.ReplaceAll(printed.String(), "\r\n", "\n"), "\r")), TimedOut: result.TimedOut, Problem: problem(strings.Replace(result.Problem, "--stdin", "`stdin`", 1))}
	if result.ExitCodeKnown {
		out.ExitCode = &result.Exit
	}
	return out, err
}
