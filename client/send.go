package client

import (
	"context"
	"time"

	"tty7/internal/keys"
	"tty7/internal/wire"
	"tty7/messages"
)

// SendOptions say what to do: Mouse, then Text, then Keys, then Enter.
type SendOptions struct {
	// Mouse is refused unless the pane's program has asked for the mouse.
	Mouse []messages.MouseAction
	Text  string
	// Paste keeps the text's line breaks from submitting it.
	Paste bool
	// Keys are names such as escape and C-c.
	Keys  []string
	Enter bool
	// Gap is the pause before each key. Nil leaves it to the server.
	Gap *time.Duration
}

// SendResult says what the terminal took. Keys has each key's usual name.
type SendResult struct {
	Pane               uint64                `json:"pane"`
	Bytes              int                   `json:"bytes"`
	Paste              bool                  `json:"paste"`
	Bracketed          bool                  `json:"bracketed"`
	BracketedPasteMode bool                  `json:"bracketed_paste_mode"`
	Enter              bool                  `json:"enter"`
	Keys               messages.List[string] `json:"keys"`
	// Notes are warnings, one line each.
	Notes []string `json:"notes,omitempty"`

	cursor int64
}

// Send types into a pane. Success means that the terminal took every byte.
func (c *Client) Send(ctx context.Context, pane Address, options SendOptions) (SendResult, error) {
	request := messages.Send{Mouse: options.Mouse, Text: []byte(options.Text), Paste: options.Paste, Enter: options.Enter, Gap: options.Gap}
	for _, name := range options.Keys {
		key, err := keys.Parse(name)
		if err != nil {
			return SendResult{}, usagef("%v", err)
		}
		request.Keys = append(request.Keys, key.String())
	}
	target, err := c.Resolve(ctx, pane)
	if err != nil {
		return SendResult{}, err
	}
	request.Pane = target.ID
	reply, err := wire.Call(ctx, target.Client, request)
	return SendResult{
		Pane: target.ID, Bytes: len(options.Text), Paste: options.Paste, Enter: options.Enter, Keys: request.Keys,
		Bracketed: reply.Bracketed, BracketedPasteMode: reply.BracketedPasteMode, Notes: reply.Notes, cursor: reply.Cursor,
	}, err
}
