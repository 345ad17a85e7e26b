package client

import (
	"context"

	"tty7/internal/hooks"
	"tty7/internal/wire"
	"tty7/messages"
)

// Agents lists the coding agents and what each is doing.
func (c *Client) Agents(ctx context.Context) (messages.Agents, error) {
	return wire.Ask(ctx, c, messages.ListAgents{Env: wire.Env(c)})
}

// Hooks installs, removes or checks the hooks of the named agents, or of those that are found.
// It needs no server for this machine's own files.
func (c *Client) Hooks(ctx context.Context, action messages.HookAction, agents ...string) (messages.Hooks, error) {
	request := messages.ManageHooks{Action: action, Agents: agents, Env: wire.Env(c)}
	if c.Machine != "" {
		return wire.Ask(ctx, c, request)
	}
	return hooks.Manage(request)
}

// NotMine lets the calls that are made with ctx change any pane under `guard = "agents"`, even if this
// program descends from a coding agent. It is for what a person has asked for.
func NotMine(ctx context.Context) context.Context { return wire.NotMine(ctx) }
