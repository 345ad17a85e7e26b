package mcp

import (
	"context"
	"errors"

	"tty7/client"
	"tty7/messages"
)

func init() {
	register(tool{name: "list_agents", does: reads, description: "List coding agents and their status."}, listAgents)
	register(tool{name: "prompt", does: runs,
		description: "Message a pane's agent; wait awaits its turn, reply also returns its answer, queue returns at once, attach sends files."}, prompt)
	register(tool{name: "answer", does: runs,
		description: "Answer an agent's question by its id: choice (yes, no, an option's n) or text."}, answer)
	register(tool{name: "reply", does: reads, description: "Read the whole answer of an agent's last turn, or of turn n."}, reply)
}

func listAgents(ctx context.Context, s *session, _ struct{}) (messages.Agents, error) {
	return s.client.Agents(ctx)
}

type promptInput struct {
	paneInput
	Text   string   `json:"text,omitempty"`
	Queue  bool     `json:"queue,omitempty"`
	Cancel string   `json:"cancel,omitempty"`
	Wait   bool     `json:"wait,omitempty"`
	Reply  bool     `json:"reply,omitempty"`
	Attach []string `json:"attach,omitempty"`
	timeoutInput
}

// prompt gives what its verb does: the reply, or else the end of the turn, or else how far the message got.
func prompt(ctx context.Context, s *session, in promptInput) (any, error) {
	if in.Cancel != "" && in.Text != "" {
		return nil, errors.New("give text or cancel, not both")
	}
	if in.Cancel != "" {
		return s.client.CancelMessage(ctx, in.pane(), in.Cancel)
	}
	result, err := s.client.Prompt(ctx, in.pane(), in.Text, client.PromptOptions{Queue: in.Queue, Wait: in.Wait, Reply: in.Reply, Files: in.Attach, Timeout: in.timeout()})
	switch {
	case result.Problem != "":
		return nil, errors.New(result.Problem)
	case result.Reply != nil:
		return s.replied(*result.Reply), err
	case result.Turn != nil:
		return waited(*result.Turn), err
	}
	return result, err
}

type answerInput struct {
	paneInput
	ID     string  `json:"id,omitempty"`
	Choice string  `json:"choice,omitempty"`
	Text   *string `json:"text,omitempty"`
	Wait   bool    `json:"wait,omitempty"`
	timeoutInput
}

func answer(ctx context.Context, s *session, in answerInput) (any, error) {
	if in.ID == "" && in.Choice == "" && in.Text == nil {
		return s.client.Question(ctx, in.pane())
	}
	result, err := s.client.Answer(ctx, in.pane(), in.ID, client.AnswerOptions{Choice: in.Choice, Text: in.Text, Wait: in.Wait, Timeout: in.timeout()})
	if result.Turn != nil {
		return waited(*result.Turn), err
	}
	return result, err
}

type replyInput struct {
	paneInput
	Turn uint32 `json:"turn,omitempty"`
}

type replyOutput struct {
	client.ReplyResult
	Why string `json:"problem,omitempty"`
}

func (s *session) replied(result client.ReplyResult) replyOutput {
	result.Text = s.clip(result.Text)
	return replyOutput{result, result.Problem}
}

func reply(ctx context.Context, s *session, in replyInput) (replyOutput, error) {
	result, err := s.client.Reply(ctx, in.pane(), client.ReplyOptions{Turn: int(in.Turn)})
	return s.replied(result), err
}
