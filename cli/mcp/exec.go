package mcp

import (
	"context"

	"tty7/client"
	"tty7/messages"
)

func init() {
	register(tool{name: "exec", does: runs,
		description: "Run a command or script in a pane's shell; get its output and exit code. On a timeout, or with stop_at_input, it keeps running."}, exec)
}

type execInput struct {
	paneInput
	Command     string `json:"command"`
	StopAtInput bool   `json:"stop_at_input,omitempty"`
	timeoutInput
}

func exec(ctx context.Context, s *session, in execInput) (client.ExecResult, error) {
	result, err := s.client.Exec(ctx, in.pane(), in.Command, client.ExecOptions{StopAtInput: in.StopAtInput, Timeout: in.timeout(), Limits: pageable})
	if err == nil && result.Ending == messages.EndingRefused {
		err = messages.Failf("%s", result.Problem).Advise(result.Advice, result.Pane)
	}
	result.Command, result.Output = abridge(result.Command), s.clip(result.Output)
	advise(&result.Advice)
	return result, err
}
