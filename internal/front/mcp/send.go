package mcp

import (
	"context"
	"errors"

	"tty7/client"
)

func init() {
	register(tool{name: "send", verbs: []string{"send"}, does: runs,
		description: "Type text, then keys (escape, tab, up, C-c...), then Enter: to start a server, or answer or interrupt a program. With paste, newlines do not submit."}, send)
}

type sendInput struct {
	paneInput
	Text  string   `json:"text,omitempty"`
	Paste bool     `json:"paste,omitempty"`
	Keys  []string `json:"keys,omitempty"`
	Enter bool     `json:"enter,omitempty"`
}

type sendOutput struct {
	Bytes int       `json:"bytes"`
	Notes []problem `json:"notes,omitempty"`
}

func send(ctx context.Context, s *session, in sendInput) (sendOutput, error) {
	if in.Text == "" && len(in.Keys) == 0 && !in.Enter {
		return sendOutput{}, errors.New("nothing to send; give text, keys or enter")
	}
	result, err := s.client.Send(ctx, in.pane(), client.SendOptions{Text: in.Text, Paste: in.Paste, Keys: in.Keys, Enter: in.Enter})
	out := sendOutput{Bytes: result.Bytes}
	for _, note := range result.Notes {
		out.Notes = append(out.Notes, problem(note))
	}
	return out, err
}
