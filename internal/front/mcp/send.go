package mcp

import (
	"context"
	"errors"

	"tty7/client"
	"tty7/messages"
)

func init() {
	register(tool{name: "send", verbs: []string{"send"}, does: runs,
		description: "Type text, then keys (escape, tab, up, C-c...), then Enter: to start a server, or answer or interrupt a program. With paste, newlines do not submit. wait: get its answer."}, send)
}

type sendInput struct {
	paneInput
	Text  string   `json:"text,omitempty"`
	Paste bool     `json:"paste,omitempty"`
	Keys  []string `json:"keys,omitempty"`
	Enter bool     `json:"enter,omitempty"`
	Wait  bool     `json:"wait,omitempty"`
	timeoutInput
}

type sendOutput struct {
	Bytes    int            `json:"bytes"`
	Notes    []problem      `json:"notes,omitempty"`
	Output   string         `json:"output,omitempty"`
	Status   messages.State `json:"status,omitempty"`
	ExitCode *int           `json:"exit_code,omitempty"`
	Problem  problem        `json:"problem,omitempty"`
}

func send(ctx context.Context, s *session, in sendInput) (sendOutput, error) {
	if in.Text == "" && len(in.Keys) == 0 && !in.Enter {
		return sendOutput{}, errors.New("nothing to send; give text, keys or enter")
	}
	var printed output
	var result client.StepResult
	var err error
	options := client.SendOptions{Text: in.Text, Paste: in.Paste, Keys: in.Keys, Enter: in.Enter}
	if in.Wait {
		result, err = s.client.Step(ctx, in.pane(), client.StepOptions{SendOptions: options, Timeout: in.timeout(), Output: &printed})
	} else {
		result.SendResult, err = s.client.Send(ctx, in.pane(), options)
	}
	out := sendOutput{Bytes: result.Bytes, Output: s.clip(printed.String()), Status: result.Status, ExitCode: result.ExitCode, Problem: problem(result.Problem)}
	for _, note := range result.Notes {
		out.Notes = append(out.Notes, problem(note))
	}
	return out, err
}
