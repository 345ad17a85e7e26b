package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"tty7/client"
	"tty7/messages"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// progressPause is the time between two progress notifications, which keep a client from abandoning a call.
const progressPause = 2 * time.Second

// effect is what a client may want to confirm with its user.
type effect int

const (
	reads effect = iota
	// arranges changes tty7's layout and loses nothing.
	arranges
	// ends kills processes or deletes files.
	ends
	// runs starts or types a command, which can do anything.
	runs
)

// A tool is one entry of the list.
type tool struct {
	name        string
	does        effect
	description string

	schema func() *jsonschema.Schema
	call   func(context.Context, *session, json.RawMessage) (any, error)
}

var tools []*tool

// register adds a tool. Its arguments are the fields of In, and one without omitempty is required.
// Out is or embeds the client's result, or is a picture. A field that may be long goes through session.clip.
func register[In, Out any](t tool, run func(context.Context, *session, In) (Out, error)) {
	t.schema = sync.OnceValue(schemaOf[In])
	t.call = func(ctx context.Context, s *session, arguments json.RawMessage) (any, error) {
		in, err := decodeArguments[In](arguments, t.schema())
		if err != nil {
			return nil, err
		}
		// Every tool takes this and none lists it. The guard's refusal names it.
		var leave struct {
			NotMine bool `json:"not_mine"`
		}
		if _ = json.Unmarshal(arguments, &leave); leave.NotMine {
			ctx = client.NotMine(ctx)
		}
		out, err := run(ctx, s, in)
		if messages.CauseOf(err) == messages.CauseNotYours {
			err = messages.CauseNotYours.Failf("%s", strings.Replace(err.Error(), "--not-mine", "the argument not_mine: true", 1))
		}
		return out, err
	}
	tools = append(tools, &t)
}

func (t *tool) listing() *sdk.Tool {
	hints := &sdk.ToolAnnotations{ReadOnlyHint: t.does == reads, OpenWorldHint: new(t.does == runs)}
	if t.does != reads {
		hints.DestructiveHint = new(t.does != arranges)
	}
	// There is no output schema. A result's own keys describe it well enough, in none of the list's room.
	return &sdk.Tool{Name: t.name, Description: t.description, Annotations: hints, InputSchema: t.schema()}
}

func (t *tool) handler(s *session) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		defer reportProgress(ctx, request)()
		out, err := t.call(ctx, s, request.Params.Arguments)
		if err == nil {
			return s.result(out)
		}
		text := err.Error()
		if words := advices[client.ErrorOf(err).Advice]; words != "" {
			text += "; " + words
		}
		if failed, ok := errors.AsType[withOutput](err); ok && failed.output != "" {
			text += "\n" + failed.output
		}
		return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: s.clip(text)}}}, nil
	}
}

// withOutput is an error with what a program printed before it.
type withOutput struct {
	error
	output string
}

// A picture is a result that has an image besides its facts.
type picture[Facts any] struct {
	facts Facts
	png   []byte
}

func (p picture[Facts]) parts() (any, []byte) { return p.facts, p.png }

// result has the object as text too, as the protocol asks. The SDK would escape <, > and & in that.
func (s *session) result(out any) (*sdk.CallToolResult, error) {
	var png []byte
	if both, ok := out.(interface{ parts() (any, []byte) }); ok {
		out, png = both.parts()
	}
	encoded, err := encode(out)
	if len(encoded) > maxResult {
		encoded, err = encode(struct {
			JSON string `json:"json"`
		}{s.clip(string(encoded))})
	}
	result := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(encoded)}}, StructuredContent: json.RawMessage(encoded)}
	if png != nil {
		result.Content = append(result.Content, &sdk.ImageContent{Data: png, MIMEType: "image/png"})
		result.StructuredContent = nil // Codex shows its model nothing else of a result that has this.
	}
	return result, err
}

func encode(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}

// reportProgress counts the seconds of a call for a client that asked, until stop returns.
func reportProgress(ctx context.Context, request *sdk.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	done, began := make(chan struct{}), time.Now()
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for ticks := time.Tick(progressPause); ; {
			select {
			case <-done:
				return
			case <-ticks:
				elapsed := time.Since(began).Round(time.Second)
				_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
					ProgressToken: token, Progress: elapsed.Seconds(), Message: fmt.Sprintf("%s: %v so far", request.Params.Name, elapsed),
				})
			}
		}
	})
	return func() {
		close(done)
		reporter.Wait()
	}
}
