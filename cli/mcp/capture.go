package mcp

import (
	"context"

	"tty7/client"
	"tty7/messages"
)

func init() {
	register(tool{name: "capture", does: reads,
		description: "Read a pane's text: all, the visible screen, the last tail lines, what is new since a cursor, or command n of history."}, capture)
	register(tool{name: "history", does: reads, description: "List a pane's commands with exit codes."}, history)
}

type captureInput struct {
	paneInput
	Screen  bool   `json:"screen,omitempty"`
	Tail    uint16 `json:"tail,omitempty"`
	Since   *int64 `json:"since,omitempty"`
	Command int32  `json:"command,omitempty"`
}

// maxSpans is the room for a screen's styles, which matter less than its text.
const maxSpans = 2 << 10

type captureOutput struct {
	client.CaptureResult
	OmittedSpans int `json:"omitted_spans,omitempty"`
}

func capture(ctx context.Context, s *session, in captureInput) (captureOutput, error) {
	result, err := s.client.Capture(ctx, in.pane(), client.CaptureOptions{
		Plain: true, Screen: in.Screen, Styled: true, Tail: int(in.Tail), Since: in.Since, Command: int(in.Command), MaxBytes: pageable.MaxBytes,
	})
	result.Text = s.clip(result.Text)
	out := captureOutput{CaptureResult: result}
	if screen := result.Screen; screen != nil {
		screen.Spans, out.OmittedSpans = lastWithin(screen.Spans, maxSpans)
	}
	return out, err
}

// historyOutput has the last commands that fit, and counts the earlier ones.
type historyOutput struct {
	messages.History
	Omitted int `json:"omitted,omitempty"`
}

func history(ctx context.Context, s *session, in paneInput) (historyOutput, error) {
	all, err := s.client.History(ctx, in.pane())
	kept, omitted := lastThatFit(all.Commands)
	return historyOutput{messages.History{Commands: kept}, omitted}, err
}
