package mcp

import (
	"context"
	"time"

	"tty7/client"
	"tty7/messages"
)

func init() {
	register(tool{name: "wait", verbs: []string{"wait"}, does: reads,
		description: "Block until a condition holds in one of the panes; by default, until an agent needs an answer, is done or exits. " +
			"until: free (at the prompt), input, exit, idle, working, waiting, done. changed: only since the last send, prompt or wait. " +
			"text, regex: a line printed since the last send. port: listening. settled_ms: quiet."}, wait)
}

type waitInput struct {
	Panes     []address        `json:"panes"`
	Until     []messages.State `json:"until,omitempty"`
	Changed   bool             `json:"changed,omitempty"`
	Text      string           `json:"text,omitempty"`
	Regex     string           `json:"regex,omitempty"`
	Port      uint16           `json:"port,omitempty"`
	SettledMs uint32           `json:"settled_ms,omitempty"`
	timeoutInput
}

type waitOutput struct {
	client.WaitResult
	Why problem `json:"problem,omitempty"`
}

func waited(result client.WaitResult) waitOutput { return waitOutput{result, problem(result.Problem)} }

func wait(ctx context.Context, s *session, in waitInput) (waitOutput, error) {
	panes := make([]client.Address, len(in.Panes))
	for i, pane := range in.Panes {
		panes[i] = client.Address(pane)
	}
	result, err := s.client.WaitAny(ctx, panes, client.WaitOptions{
		Until: in.Until, Changed: in.Changed, Text: in.Text, Regex: in.Regex, Port: int(in.Port),
		Settled: time.Duration(in.SettledMs) * time.Millisecond, Timeout: in.timeout(),
	})
	return waited(result), err
}
