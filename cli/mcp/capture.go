package mcp

import (
	"context"

	"tty7/client"
	"tty7/messages"
)

func init() {
	register(tool{name: "capture", verbs: []string{"capture"}, does: reads,
		description: "Read a pane's text: all, the visible screen, the last tail lines, what is new since a cursor, or command n of history."}, capture)
	register(tool{name: "history", verbs: []string{"history"}, does: reads, description: "List a pane's commands with exit codes."}, history)
}

type captureInput struct {
	paneInput
	Screen  bool   `json:"screen,omitempty"`
	Tail    uint16 `json:"tail,omitempty"`
	Since   *int64 `json:"since,omitempty"`
	Command int32  `json:"command,omitempty"`
}

type captureOutput struct {
	Text   string `json:"text"`
	Cursor int64  `json:"cursor"`
	// Dropped counts the bytes at the start that the pane no longer had.
	Dropped int64 `json:"dropped,omitempty"`
}

func capture(ctx context.Context, s *session, in captureInput) (captureOutput, error) {
	var text output
	result, err := s.client.Capture(ctx, in.pane(), client.CaptureOptions{
		Plain: true, Screen: in.Screen, Tail: int(in.Tail), Since: in.Since, Command: int(in.Command), Output: &text,
	})
	out := captureOutput{Text: s.clip(text.String()), Cursor: result.Cursor}
	if result.Dropped != nil {
		out.Dropped = *result.Dropped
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
