package terminal

import (
	"context"
	"time"

	"tty7/messages"
)

// GetResumption is answered by Resumption, once the pane's shell can be given its line.
type GetResumption struct{ Since time.Time }

// A Resumption is the line that reopens a pane's conversation.
type Resumption struct {
	Line  string
	Offer messages.ResumeOffer
}

// Resume types the command that reopens the pane's last conversation.
func (p Pane) Resume(ctx context.Context) (messages.AgentResumed, error) {
	found, err := await[Resumption](ctx, p, GetResumption{time.Now()})
	if err == nil {
		_, err = await[messages.Sent](ctx, p, messages.Send{Pane: p.ID, Text: []byte(found.Line), Enter: true})
	}
	return messages.AgentResumed{Pane: p.ID, ResumeOffer: found.Offer}, err
}
