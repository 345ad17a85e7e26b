package client

import (
	"context"
	"io"

	"tty7/internal/wire"
	"tty7/messages"
)

// StartRecording has a pane's output kept on disk from now on, beginning with its screen.
func (c *Client) StartRecording(ctx context.Context, pane Address) (messages.Recording, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.SetRecording { return messages.SetRecording{Pane: id, On: true} })
}

// StopRecording writes what the pane has printed so far, and records no more. The recording stays.
func (c *Client) StopRecording(ctx context.Context, pane Address) (messages.Recording, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.SetRecording { return messages.SetRecording{Pane: id} })
}

// Recordings lists them, those of closed panes too.
func (c *Client) Recordings(ctx context.Context) (messages.Recordings, error) {
	return wire.Ask(ctx, c, messages.ListRecordings{})
}

// RemoveRecording stops a pane's recording and deletes it.
func (c *Client) RemoveRecording(ctx context.Context, pane Address) (messages.RecordingRemoved, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.RemoveRecording { return messages.RemoveRecording{Pane: id} })
}

// ExportResult counts the bytes of output in an export. Cast is empty if it went to a writer.
type ExportResult struct {
	messages.Exported
	Cast string `json:"cast,omitempty"`
}

// Export gives a pane's recording as an asciicast, version 2: to output, or in the result if that is nil.
func (c *Client) Export(ctx context.Context, pane Address, output io.Writer) (ExportResult, error) {
	target, err := c.Resolve(ctx, pane)
	if err != nil {
		return ExportResult{}, err
	}
	sink := newSink(output)
	reply, err := wire.Stream(ctx, target.Client, messages.Export{Pane: target.ID}, sink.take)
	return ExportResult{reply, sink.text(false)}, err
}
