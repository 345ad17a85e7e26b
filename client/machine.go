package client

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"sync"

	"tty7/internal/wire"
	"tty7/messages"
)

// Machines lists this machine and then the linked ones.
func (c *Client) Machines(ctx context.Context) (messages.Machines, error) {
	return wire.Ask(ctx, c, messages.ListMachines{})
}

// ConnectOptions are the arguments of machine connect. The route's Dir is by default the caller's.
type ConnectOptions struct {
	messages.Route
	// Install first copies tty7 to the machine.
	Install bool
	// Archive is the path of the build for Install to copy, for a machine of another system or architecture.
	Archive string
}

// Connect links a machine, and starts its server if none runs.
func (c *Client) Connect(ctx context.Context, options ConnectOptions) (messages.Machine, error) {
	options.Dir, _ = wire.Path(c, cmp.Or(options.Dir, ".")) // Only relative paths need it, and ssh names those.
	if options.Archive != "" && !options.Install {
		return messages.Machine{}, usagef("--archive goes with --install")
	} else if options.Archive != "" {
		options.Archive, _ = wire.Path(c, options.Archive)
	}
	return wire.Ask(ctx, c, messages.ConnectMachine{Route: options.Route, Install: options.Install, Archive: options.Archive, Env: wire.Env(c)})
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
	ctx, cancel := context.WithTimeoutCause(ctx, messages.MachineTimeout, fmt.Errorf("no answer within %v", messages.MachineTimeout))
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
			machine.Connected, machine.Stale, machine.Reason = true, false, nil
			results[i] = MachineResult[Reply]{machine, &reply}
		})
	}
	asking.Wait()
	return results, nil
}

// AgentsEverywhere is Everywhere for Agents, in one request. The links answer from their copies where those are fresh.
func (c *Client) AgentsEverywhere(ctx context.Context) ([]MachineResult[messages.Agents], error) {
	request := messages.ListEverywhere{Agents: true, Env: wire.Env(c.On(""))}
	return listEverywhere(ctx, c, request, func(index messages.Index) *messages.Agents { return index.Agents })
}

// WorkspacesEverywhere is that for Workspaces.
func (c *Client) WorkspacesEverywhere(ctx context.Context) ([]MachineResult[messages.Workspaces], error) {
	return listEverywhere(ctx, c, messages.ListEverywhere{}, func(index messages.Index) *messages.Workspaces { return index.Workspaces })
}

func listEverywhere[Reply any](ctx context.Context, c *Client, request messages.ListEverywhere, part func(messages.Index) *Reply) ([]MachineResult[Reply], error) {
	all, err := wire.Ask(ctx, c.On(""), request)
	results := make([]MachineResult[Reply], len(all.Machines))
	for i, row := range all.Machines {
		results[i] = MachineResult[Reply]{row.Machine, part(row.Index)}
	}
	return results, err
}

// FollowMachines gives the list of machines, at once and after each change in one's state, and whatever else the
// request asks for. It carries on across a restart or a lost link, and each machine's events from where they were.
func (c *Client) FollowMachines(ctx context.Context, request messages.FollowMachines) iter.Seq2[messages.MachineNews, error] {
	return sequence(func(each func(messages.MachineNews) error) error {
		since := map[string]uint64{}
		maps.Copy(since, request.Since)
		if request.Since = since; request.Agents {
			request.Env = wire.Env(c)
		}
		return wire.Resume(ctx, c, func() error {
			_, err := wire.Stream(ctx, c, request, func(message messages.Message) error {
				news, is := message.(messages.MachineNews)
				switch {
				case !is:
					return nil
				case news.Subscribed != nil:
					since[news.Machine] = news.Subscribed.Seq
				case news.Event != nil:
					since[news.Machine] = news.Event.Sequence().Seq
				}
				return each(news)
			})
			return err
		})
	})
}
