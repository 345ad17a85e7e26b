package client

import (
	"tty7/internal/host/environment"
	"tty7/internal/host/sshagent"
)

// OfferSSHAgent gives the caller's ssh agent to this machine's panes whose own has died.
func (c *Client) OfferSSHAgent() {
	sshagent.Offer(c.Dir, environment.Environment(c.Env()).Get(sshagent.Variable))
}
