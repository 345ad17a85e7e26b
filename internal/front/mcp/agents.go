package mcp

import (
	"context"
	"errors"

	"tty7/client"
	"tty7/messages"
)

func init() {
	register(tool{name: "list_agents", verbs: []string{"agents"}, does: reads, description: "List the coding agents in panes, with their status."}, listAgents)
	register(tool{name: "prompt", verbs: []string{"prompt"}, does: runs,
		description: "Give a message to the agent in a pane you made; with wait, await its turn. Answer a dialog with send instead."}, prompt)
}

func listAgents(ctx context.Context, s *session, _ struct{}) (messages.Agents, error) {
	return s.client.Agents(ctx)
}

type promptInput struct {
	paneInput
	Text string `json:"text"`
	Wait bool   `json:"wait,omitempty"`
	timeoutInput
}

type promptOutput struct {
	Pane uint64      `json:"pane"`
	Turn *waitOutput `json:"turn,omitempty"`
}

func prompt(ctx context.Context, s *session, in promptInput) (promptOutput, error) {
	result, err := s.client.Prompt(ctx, in.pane(), in.Text, client.PromptOptions{Wait: in.Wait, Timeout: in.timeout()})
	out := promptOutput{Pane: result.Pane}
	if result.Problem != "" {
		err = errors.New(result.Problem)
	} else if result.Turn != nil {
		out.Turn = new(waited(*result.Turn))
	}
	return out, err
}
