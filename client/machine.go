package client

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"tty7/internal/wire"
	"tty7/messages"
)

// machineTimeout is how long Everywhere waits for one machine, whose link may be frozen and not yet
// known to be lost.
const machineTimeout = 5 * time.Second

// Machines lists this machine and then the linked ones.
func (c *Client) Machines(ctx context.Context) (messages.Machines, error) {
	return wire.Ask(ctx, c, messages.ListMachines{})
}

// ConnectOptions are the arguments of machine connect. The route's Dir is by default the caller's.
type ConnectOptions struct {
	messages.Route
	// Install first copies tty7 to the machine.
	Install bool
}

// Connect links a machine, and starts its server if none runs.
func (c *Client) Connect(ctx context.Context, options ConnectOptions) (messages.Machine, error) {
	options.Dir, _ = wire.Path(c, cmp.Or(options.Dir, ".")) // Only relative paths need it, and ssh names those.
	return wire.Ask(ctx, c, messages.ConnectMachine{Route: options.Route, Install: options.Install, Env: wire.Env(c)})
}

// Disconnect drops a link and forgets it. The machine's panes keep running.
func (c *Client) Disconnect(ctx context.Context, machine string) (messages.Machine, error) {
	return wire.Ask(ctx, c, messages.DisconnectMachine{Name: machine})
}

// MachineResult is one machine's answer. If Result is nil, Reason says why.
type MachineResult[Reply any] struct {
	messages.Machine
	Result *Reply `json:"result"`
}

// Everywhere asks this machine and each linked one at once, as -m all does. One that does not answer
// is a row, not a failure. ask may be a method, such as (*Client).Agents.
func Everywhere[Reply any](ctx context.Context, c *Client, ask func(*Client, context.Context) (Reply, error)) ([]MachineResult[Reply], error) {
	linked, err := c.On("").Machines(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, machineTimeout, fmt.Errorf("no answer within %v", machineTimeout))
	defer cancel()
	results := make([]MachineResult[Reply], len(linked.Machines))
	var asking sync.WaitGroup
	for i, machine := range linked.Machines {
		asking.Go(func() {
			reply, err := ask(c.On(machine.Label()), ctx)
			if err != nil {
				machine.Reason = new(err.Error())
				results[i] = MachineResult[Reply]{Machine: machine}
				return
			}
			machine.Connected, machine.Reason = true, nil
			results[i] = MachineResult[Reply]{machine, &reply}
		})
	}
	asking.Wait()
	return results, nil
}
