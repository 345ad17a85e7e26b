package client

import (
	"tty7/internal/host"
)

// OfferSSHAgent gives the caller's ssh agent to this machine's panes whose own has died.
func (c *Client) OfferSSHAgent() {
	host.OfferSSHAgent(c.Dir, host.Env(c.Env()).Get(host.SSHAgentVariable))
}
