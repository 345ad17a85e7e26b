package client

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"tty7/internal/wire"
	"tty7/messages"
)

// The variables by which a pane knows where it is.
const (
	PaneVariable      = "TTY7_PANE"
	WorkspaceVariable = "TTY7_WS"
)

// An Address names a pane as the command line does: "%42" or "42" by its id, or "%web" by its name.
// "devbox:%7" and "devbox:%web" are on a linked machine, and "local:%7" is on this one.
type Address string

// Pane is the address of the pane with this id, on the machine of the client that is given it.
func Pane(id uint64) Address { return Address("%" + strconv.FormatUint(id, 10)) }

// A Target is a pane with the client of its machine.
type Target struct {
	Client *Client
	ID     uint64
}

// Resolve finds the pane that an address names. Every method takes its addresses through here.
func (c *Client) Resolve(ctx context.Context, address Address) (Target, error) {
	if machine, pane := address.Split(); machine != "" {
		c, address = c.On(machine), pane
	}
	if name := NameOf(address); name != "" {
		id, err := c.named(ctx, name)
		return Target{c, id}, err
	}
	id, err := ParsePane(string(address))
	return Target{c, id}, err
}

// resolveAll is Resolve for at least one address. A pane that is named twice counts once.
func (c *Client) resolveAll(ctx context.Context, addresses []Address) ([]Target, error) {
	if len(addresses) == 0 {
		return nil, usagef("name at least one pane")
	}
	type key struct {
		machine string
		id      uint64
	}
	var targets []Target
	seen := map[key]bool{}
	for _, address := range addresses {
		target, err := c.Resolve(ctx, address)
		if err != nil {
			return nil, err
		}
		if k := (key{target.Client.Machine, target.ID}); !seen[k] {
			targets, seen[k] = append(targets, target), true
		}
	}
	return targets, nil
}

// askPane is Ask for a request about the pane at an address.
func askPane[R messages.Request[Reply], Reply any](ctx context.Context, c *Client, address Address, request func(id uint64) R) (reply Reply, err error) {
	target, err := c.Resolve(ctx, address)
	if err != nil {
		return reply, err
	}
	return wire.Ask(ctx, target.Client, request(target.ID))
}

// ParsePane reads a pane's id, written as %42 or 42.
func ParsePane(address string) (uint64, error) {
	pane, err := strconv.ParseUint(strings.TrimPrefix(address, "%"), 10, 63)
	if err != nil || pane == 0 {
		return 0, fmt.Errorf("%q is not a pane address; write one as %%42 or %%NAME (`tty7 pane ls` lists them)", address)
	}
	return pane, nil
}

// OwnPane is the pane in which the caller runs.
func (c *Client) OwnPane() (Address, error) {
	own := wire.Here(c, PaneVariable)
	if own == "" {
		return "", c.outside("a pane, such as %42 (`tty7 pane ls` lists them)")
	}
	id, err := ParsePane(own)
	if err != nil {
		return "", fmt.Errorf("$%s: %w", PaneVariable, err)
	}
	return Pane(id), nil
}

// OwnWorkspace is the workspace in which the caller runs, also after its pane has been moved.
func (c *Client) OwnWorkspace(ctx context.Context) (string, error) {
	if own := c.followPane(ctx, wire.Here(c, WorkspaceVariable)); own != "" {
		return own, nil
	}
	return "", c.outside("a workspace (`tty7 ls` lists them)")
}

func (c *Client) outside(wanted string) error {
	if c.Machine != "" {
		return fmt.Errorf("not inside a tty7 shell on %s; name %s", c.Machine, wanted)
	}
	return fmt.Errorf("not inside a tty7 shell; name %s", wanted)
}

// CheckWorkspace refuses an empty address: an unset variable must not match a workspace by its empty prefix.
func CheckWorkspace(address string) error {
	if address == "" {
		return errors.New("the workspace address is empty; `tty7 ls` lists workspaces")
	}
	return nil
}

// askWorkspace is Ask for a request that names a workspace.
func askWorkspace[Reply any](ctx context.Context, c *Client, request messages.Request[Reply]) (reply Reply, err error) {
	if err := CheckWorkspace(request.Spec().Touches.Address); err != nil {
		return reply, err
	}
	return wire.Ask(ctx, c, request)
}

// askTab is Ask for a request about the tab at an address.
func askTab[R messages.Request[Reply], Reply any](ctx context.Context, c *Client, address string, request func(tab string) R) (reply Reply, err error) {
	tab, err := parseTab(address)
	if err != nil {
		return reply, err
	}
	return wire.Ask(ctx, c, request(tab))
}

// parseTab reads an ordinal or a UUID, with or without the @, into the form that requests take.
func parseTab(address string) (string, error) {
	tab := strings.ToLower(strings.TrimPrefix(address, "@"))
	if ordinal, err := strconv.ParseUint(tab, 10, 63); err == nil && ordinal > 0 {
		return strconv.FormatUint(ordinal, 10), nil
	}
	if isUUID(tab) {
		return tab, nil
	}
	return "", fmt.Errorf("%q is not a tab address; write @7 or the tab's whole id (`tty7 tab ls` lists them)", address)
}

// isUUID stands in for a library whose imports would slow every start.
func isUUID(text string) bool {
	shape := strings.Map(func(r rune) rune {
		if strings.ContainsRune("0123456789abcdef", r) {
			return '0'
		}
		return r
	}, text)
	return shape == "00000000-0000-0000-0000-000000000000"
}
