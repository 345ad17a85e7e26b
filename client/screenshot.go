package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"strings"

	"tty7/internal/host"
	"tty7/internal/wire"
	"tty7/messages"
)

// A Format is a kind of screenshot.
type Format string

// The formats. ANSI is text with the escape sequences of its styles.
const (
	FormatPNG  Format = "png"
	FormatSVG  Format = "svg"
	FormatANSI Format = "ansi"
)

// ScreenshotOptions are the flags of screenshot.
type ScreenshotOptions struct {
	// Format is PNG by default.
	Format Format
	// At is the cursor of a capture, a wait or a match. Nil is now.
	At *int64
}

// ScreenshotResult is a picture of a screen.
type ScreenshotResult struct {
	Pane   uint64 `json:"pane"`
	Format Format `json:"format"`
	Cols   int    `json:"cols"`
	Rows   int    `json:"rows"`
	Cursor int64  `json:"cursor"`
	// Missing are the characters that a PNG shows as boxes, since no font on this machine has them.
	Missing messages.List[string] `json:"missing"`
	Data    []byte                `json:"data,omitempty"`
}

// Screenshot draws a pane's screen. The drawing is done on this machine by tty7-app, so that the
// fonts do not weigh on every program that uses this package.
func (c *Client) Screenshot(ctx context.Context, pane Address, options ScreenshotOptions) (ScreenshotResult, error) {
	format := cmp.Or(options.Format, FormatPNG)
	if format != FormatPNG && format != FormatSVG && format != FormatANSI {
		return ScreenshotResult{}, usagef("no format %q; use png, svg or ansi", format)
	}
	target, err := c.Resolve(ctx, pane)
	if err != nil {
		return ScreenshotResult{}, err
	}
	var snapshot bytes.Buffer
	var sent messages.ScreenSent
	err = wire.Retry(ctx, target.Client, func() error {
		snapshot.Reset()
		sent, err = wire.Stream(ctx, target.Client, messages.GetScreen{Pane: target.ID, At: options.At}, newSink(&snapshot).take)
		return err
	})
	if err != nil {
		return ScreenshotResult{}, err
	}
	result := ScreenshotResult{Pane: target.ID, Format: format, Cols: sent.Cols, Rows: sent.Rows, Cursor: sent.Cursor}
	result.Data, result.Missing, err = draw(ctx, &snapshot, format)
	return result, err
}

// draw runs `tty7-app picture`. On standard error that gives its failure, or else each missing character on a line.
func draw(ctx context.Context, snapshot io.Reader, format Format) (picture []byte, missing []string, err error) {
	program, err := host.Program("tty7-app")
	if err != nil {
		return nil, nil, err
	}
	var said strings.Builder
	app := exec.CommandContext(ctx, program, "picture", string(format))
	app.Stdin, app.Stderr = snapshot, &said
	if picture, err = app.Output(); err != nil && said.Len() > 0 {
		return nil, nil, errors.New(strings.TrimPrefix(strings.TrimSpace(said.String()), "tty7: "))
	}
	return picture, strings.FieldsFunc(said.String(), func(r rune) bool { return r == '\n' }), err
}
