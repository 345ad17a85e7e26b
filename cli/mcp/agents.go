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
		description: "Give a message to the agent in a pane you made; wait awaits its turn, reply also returns its answer. Answer a dialog with send instead."}, prompt)
	register(tool{name: "reply", verbs: []string{"reply"}, does: reads, description: "Read the whole answer of an agent's last turn, or of turn n."}, reply)
}

func listAgents(ctx context.Context, s *session, _ struct{}) (messages.Agents, error) {
	return s.client.Agents(ctx)
}

type promptInput struct {
	paneInput
	Text  string `json:"text"`
	Wait  bool   `json:"wait,omitempty"`
	Reply bool   `json:"reply,omitempty"`
	timeoutInput
}

type promptOutput struct {
	Pane  uint64       `json:"pane"`
	Turn  *waitOutput  `json:"turn,omitempty"`
	Reply *replyOutput `json:"reply,omitempty"`
}

func prompt(ctx context.Context, s *session, in promptInput) (promptOutput, error) {
	result, err := s.client.Prompt(ctx, in.pane(), in.Text, client.PromptOptions{Wait: in.Wait, Reply: in.Reply, Timeout: in.timeout()})
	out := promptOutput{Pane: result.Pane}
	if result.Problem != "" {
		err = errors.New(result.Problem)
	} else if result.Turn != nil {
		out.Turn = new(waited(*result.Turn))
	}
	if result.Reply != nil {
		out.Reply = new(s.replied(*result.Reply))
	}
	return out, err
}

type replyInput struct {
	paneInput
	Turn uint32 `json:"turn,omitempty"`
}

type replyOutput struct {
	client.ReplyResult
	Why problem `json:"problem,omitempty"`
}

func (s *session) replied(result client.ReplyResult) replyOutput {
	result.Text = s.clip(result.Text)
	return replyOutput{result, problem(result.Problem)}
}

func reply(ctx context.Context, s *session, in replyInput) (replyOutput, error) {
	result, err := s.client.Reply(ctx, in.pane(), client.ReplyOptions{Turn: int(in.Turn)})
	return s.replied(result), err
}
