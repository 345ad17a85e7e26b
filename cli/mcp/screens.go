package mcp

import (
	"context"

	"tty7/client"
)

// maxMatches is about as many lines as fit in a result.
const maxMatches = 200

func init() {
	register(tool{name: "screenshot", does: reads,
		description: "See a pane's screen as an image, now or at a cursor."}, screenshot)
	register(tool{name: "grep", does: reads,
		description: "Search the lines of all panes and recordings, or of one pane, by regex."}, grep)
}

type screenshotInput struct {
	paneInput
	At *int64 `json:"at,omitempty"`
}

func screenshot(ctx context.Context, s *session, in screenshotInput) (picture[client.ScreenshotResult], error) {
	result, err := s.client.Screenshot(ctx, in.pane(), client.ScreenshotOptions{At: in.At})
	png := result.Data
	result.Data = nil
	return picture[client.ScreenshotResult]{result, png}, err
}

type grepInput struct {
	Pattern string  `json:"pattern"`
	Pane    address `json:"pane,omitempty"`
	Context uint8   `json:"context,omitempty"`
}

// grepOutput has the last matches that fit, and counts the earlier ones.
type grepOutput struct {
	client.GrepResult
	Omitted int `json:"omitted,omitempty"`
}

func grep(ctx context.Context, s *session, in grepInput) (grepOutput, error) {
	var last []client.Match
	options := client.GrepOptions{Context: int(in.Context), Each: func(match client.Match) error {
		last = append(last[max(0, len(last)-maxMatches):], match)
		return nil
	}}
	if in.Pane != "" {
		options.Panes = []client.Address{client.Address(in.Pane)}
	}
	result, err := s.client.Grep(ctx, in.Pattern, options)
	result.Matches, _ = lastThatFit(last)
	return grepOutput{result, result.Count - len(result.Matches)}, err
}
