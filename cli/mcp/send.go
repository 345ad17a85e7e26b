package mcp

import (
	"context"
	"errors"

	"tty7/client"
	"tty7/internal/keys"
	"tty7/messages"
)

func init() {
	register(tool{name: "send", verbs: []string{"send"}, does: runs,
		description: "Type text, then keys (escape, tab, up, C-c...), then Enter: to start a server, or answer or interrupt a program. With paste, newlines do not submit. wait: get its answer. First, from 0: click COL,ROW, drag COL,ROW:COL,ROW, scroll N (down)."}, send)
}

type sendInput struct {
	paneInput
	Text   string   `json:"text,omitempty"`
	Paste  bool     `json:"paste,omitempty"`
	Keys   []string `json:"keys,omitempty"`
	Enter  bool     `json:"enter,omitempty"`
	Click  string   `json:"click,omitempty"`
	Drag   string   `json:"drag,omitempty"`
	Scroll int16    `json:"scroll,omitempty"`
	Wait   bool     `json:"wait,omitempty"`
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
	actions, err := in.mouse()
	if err != nil {
		return sendOutput{}, err
	}
	if in.Text == "" && len(in.Keys)+len(actions) == 0 && !in.Enter {
		return sendOutput{}, errors.New("nothing to send; give text, keys or enter")
	}
	var printed output
	var result client.StepResult
	options := client.SendOptions{Mouse: actions, Text: in.Text, Paste: in.Paste, Keys: in.Keys, Enter: in.Enter}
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

func (in sendInput) mouse() (actions []messages.MouseAction, err error) {
	add := func(written string, parse func(string) (messages.MouseAction, error)) {
		if written != "" && err == nil {
			var action messages.MouseAction
			action, err = parse(written)
			actions = append(actions, action)
		}
	}
	add(in.Click, keys.ParseClick)
	add(in.Drag, keys.ParseDrag)
	if in.Scroll != 0 {
		actions = append(actions, messages.MouseAction{Scroll: int(in.Scroll)})
	}
	return actions, err
}
