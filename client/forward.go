package client

import (
	"context"
	"strconv"
	"strings"

	"tty7/internal/wire"
	"tty7/messages"
)

// Forward opens local ports that lead to a linked machine. target is one port, as "devbox:3000", or a pane, as
// "devbox:%7", whose ports are then followed. The client of a linked machine also takes "3000" and "%7".
// local is the port to listen on, or 0 for the same number if that is free. Asking twice gives the same forward.
func (c *Client) Forward(ctx context.Context, target string, local int) (messages.Forwards, error) {
	to, err := c.forwardTarget(ctx, target)
	if err != nil {
		return messages.Forwards{}, err
	}
	return wire.Ask(ctx, c.On(""), messages.AddForward{Target: to, Local: local})
}

// Forwards lists those to the client's machine or, for this one, to all.
func (c *Client) Forwards(ctx context.Context) (messages.Forwards, error) {
	return wire.Ask(ctx, c.On(""), messages.ListForwards{Machine: c.Machine})
}

// RemoveForward ends what Forward began for the target, and its connections. A machine's name alone ends all of its.
func (c *Client) RemoveForward(ctx context.Context, target string) (messages.Forwards, error) {
	to, err := messages.ForwardTarget{Machine: target}, error(nil)
	if _, notPort := strconv.Atoi(target); strings.Contains(target, ":") || strings.HasPrefix(target, "%") || notPort == nil {
		to, err = c.forwardTarget(ctx, target)
	}
	if err != nil {
		return messages.Forwards{}, err
	}
	return wire.Ask(ctx, c.On(""), messages.RemoveForward{Target: to})
}

func (c *Client) forwardTarget(ctx context.Context, word string) (to messages.ForwardTarget, err error) {
	machine, pane := Address(word).Split()
	colon := strings.LastIndexByte(word, ':')
	if machine == "" && colon > 0 {
		machine = word[:colon]
	}
	if machine != "" {
		c = c.On(machine)
	}
	if to.Machine = c.Machine; to.Machine == "" || to.Machine == messages.AllMachines {
		return to, usagef("a forward leads to one linked machine; write MACHINE:%%PANE or MACHINE:PORT")
	}
	if strings.HasPrefix(string(pane), "%") {
		found, err := c.Resolve(ctx, pane)
		to.Pane = found.ID
		return to, err
	}
	port, err := strconv.ParseUint(word[colon+1:], 10, 16)
	if to.Port = int(port); err != nil || port == 0 {
		return to, usagef("%q is neither a pane, such as %%7, nor a port from 1 to 65535", word[colon+1:])
	}
	return to, nil
}
