package mcp

import (
	"context"
	"errors"
	"time"

	"tty7/client"
	"tty7/messages"
)

func init() {
	register(tool{name: "wait", does: reads,
		description: "Block until a condition holds in one of the panes, or of the agents; by default waiting, done or exit. " +
			"until: free (at the prompt), input, exit, idle, working, waiting, done. changed: only since the last send, prompt or wait. " +
			"text, regex: a line printed since the last send, or with screen one on show, or gone from it. port: listening. settled_ms: quiet."}, wait)
}

type waitInput struct {
	Panes     []address        `json:"panes,omitempty"`
	Agents    bool             `json:"agents,omitempty"`
	Until     []messages.State `json:"until,omitempty"`
	Changed   bool             `json:"changed,omitempty"`
	Since     *int64           `json:"since,omitempty"`
	Text      string           `json:"text,omitempty"`
	Regex     string           `json:"regex,omitempty"`
	Screen    bool             `json:"screen,omitempty"`
	Gone      bool             `json:"gone,omitempty"`
	Port      uint16           `json:"port,omitempty"`
	SettledMs uint32           `json:"settled_ms,omitempty"`
	timeoutInput
}

func waited(result client.WaitResult) client.WaitResult {
	advise(&result.Advice)
	return result
}

func wait(ctx context.Context, s *session, in waitInput) (client.WaitResult, error) {
	panes := make([]client.Address, len(in.Panes))
	for i, pane := range in.Panes {
		panes[i] = client.Address(pane)
	}
	options := client.WaitOptions{
		Until: in.Until, Changed: in.Changed, Since: in.Since, Text: in.Text, Regex: in.Regex, Screen: in.Screen, Gone: in.Gone, Port: int(in.Port),
		Settled: time.Duration(in.SettledMs) * time.Millisecond, Timeout: in.timeout(),
	}
	if !in.Agents {
		result, err := s.client.WaitAny(ctx, panes, options)
		return waited(result), err
	}
	if len(panes) > 0 {
		return client.WaitResult{}, errors.New("give panes or agents, not both")
	}
	results, err := s.client.WaitAgents(ctx, client.WaitAgentsOptions{WaitOptions: options})
	if err != nil {
		return client.WaitResult{}, err
	}
	return waited(results[0]), nil
}
