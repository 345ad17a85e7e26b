// Package mcp serves tty7's verbs as Model Context Protocol tools.
//
// Each call has a connection of its own, so calls run side by side and cancelling
// one ends its request. Every call ends in bounded time with bounded output. A
// command that fails, or a wait that times out, is a result and not a tool error.
package mcp

import (
	"context"
	"fmt"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tty7/client"
	"tty7/internal/host/build"
)

const (
	// defaultTimeout is under the minute after which many clients abandon a call.
	defaultTimeout = 50 * time.Second
	maxTimeout     = 24 * time.Hour
	// maxOutput is about 8,000 tokens, which every client passes on whole.
	maxOutput = 32 << 10
)

const instructions = `tty7 keeps real terminals, called panes, that outlive a tool call. Use them for servers, ` +
	`interactive programs and other coding agents. The panes that you did not create are the user's: read them if you ` +
	`need to, but never type into or close them. Close yours when you are done. Call wait instead of sleeping or polling. ` +
	`If no server is running, tell the user; do not start one.`

// Serve answers on standard input and output until the client hangs up. machine is as for -m.
func Serve(ctx context.Context, machine string) error {
	c, err := client.New(machine)
	if err != nil {
		return err
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "tty7", Version: build.Version()}, &sdk.ServerOptions{Instructions: instructions})
	t := toolbox{server, c}
	addPaneTools(t)
	addAgentTools(t)
	return server.Run(ctx, &sdk.StdioTransport{})
}

type toolbox struct {
	server *sdk.Server
	client *client.Client
}

// effect is what a client may want to confirm with its user.
type effect int

const (
	reads effect = iota
	adds
	alters
)

func add[In, Out any](t toolbox, name string, does effect, description string, run func(context.Context, *client.Client, In) (Out, error)) {
	tool := &sdk.Tool{Name: name, Description: description,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: does == reads, DestructiveHint: new(does == alters)}}
	sdk.AddTool(t.server, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Out, error) {
		out, err := run(ctx, t.client, in)
		return nil, out, err
	})
}

// paneInput is the input that names a pane.
type paneInput struct {
	Pane uint64 `json:"pane" jsonschema:"the pane's id"`
}

// timeoutInput is the input of a tool that waits.
type timeoutInput struct {
	Seconds *float64 `json:"timeout_seconds,omitempty" jsonschema:"give up after this long; 50 by default"`
}

func (t timeoutInput) timeout() *time.Duration {
	if t.Seconds == nil {
		return new(defaultTimeout)
	}
	return new(time.Duration(max(0, min(*t.Seconds, maxTimeout.Seconds())) * float64(time.Second)))
}

// tail keeps the end of what is written to it, where a command's verdict is.
type tail struct {
	kept    []byte
	written int
}

func (t *tail) Write(data []byte) (int, error) {
	t.written += len(data)
	if t.kept = append(t.kept, data...); len(t.kept) > 2*maxOutput {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-maxOutput:]...)
	}
	return len(data), nil
}

func (t *tail) String() string {
	text := string(t.kept[max(0, len(t.kept)-maxOutput):])
	if len(text) < t.written {
		if _, whole, _ := strings.Cut(text, "\n"); whole != "" {
			text = whole
		}
		text = fmt.Sprintf("[%d earlier bytes left out]\n%s", t.written-len(text), text)
	}
	return strings.ToValidUTF8(strings.TrimSuffix(text, "\n"), "")
}
