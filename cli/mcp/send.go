package mcp

import (
	"context"
	"errors"
	"time"

	"tty7/client"
	"tty7/internal/keys"
	"tty7/messages"
)

func init() {
	register(tool{name: "send", does: runs,
		description: "Type text, then keys (escape, up, C-c...), then Enter. With paste, newlines do not submit. wait: get the answer, once input is wanted; or until regex, settled_ms. Mouse, from 0: click COL,ROW, drag COL,ROW:COL,ROW, scroll N (down)."}, send)
}

type sendInput struct {
	paneInput
	Text      string   `json:"text,omitempty"`
	Paste     bool     `json:"paste,omitempty"`
	Keys      []string `json:"keys,omitempty"`
	Enter     bool     `json:"enter,omitempty"`
	Click     string   `json:"click,omitempty"`
	Drag      string   `json:"drag,omitempty"`
	Scroll    int16    `json:"scroll,omitempty"`
	Wait      bool     `json:"wait,omitempty"`
	Regex     string   `json:"regex,omitempty"`
	SettledMs uint32   `json:"settled_ms,omitempty"`
	timeoutInput
}

type sendOutput struct {
	client.SendResult
	*client.Response
	Sent   string `json:"sent"`
	Source string `json:"source"`
}

func send(ctx context.Context, s *session, in sendInput) (out sendOutput, err error) {
	actions, err := in.mouse()
	switch {
	case err != nil:
		return out, err
	case in.Text == "" && len(in.Keys)+len(actions) == 0 && !in.Enter:
		return out, errors.New("nothing to send; give text, keys or enter")
	}
	if out.Sent, out.Source = abridge(in.Text), "argument"; in.Text == "" {
		out.Source = "none"
	}
	options := client.SendOptions{Mouse: actions, Text: in.Text, Paste: in.Paste, Keys: in.Keys, Enter: in.Enter}
	if !in.Wait && in.Regex == "" && in.SettledMs == 0 {
		out.SendResult, err = s.client.Send(ctx, in.pane(), options)
		return out, err
	}
	result, err := s.client.Step(ctx, in.pane(), client.StepOptions{
		SendOptions: options, Regex: in.Regex, Settled: time.Duration(in.SettledMs) * time.Millisecond, Timeout: in.timeout(), Limits: pageable,
	})
	result.Earlier = s.clipTo(result.Earlier, maxText/4)
	earlier, _ := encode(result.Earlier)
	result.Output = s.clipTo(result.Output, maxText-len(earlier))
	advise(&result.Advice)
	out.SendResult, out.Response = result.SendResult, &result.Response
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
