package client

import (
	"context"
	"iter"
	"maps"
	"strings"
	"time"

	"tty7/internal/wire"
	"tty7/messages"
)

// Split parts an address such as devbox:%7 into its machine, if it names one, and the rest.
func (a Address) Split() (machine string, pane Address) {
	at := strings.LastIndex(string(a), ":%")
	if at <= 0 {
		return "", a
	}
	return string(a[:at]), a[at+1:]
}

// Beside is the address of another pane on the machine that this one names.
func (a Address) Beside(id uint64) Address {
	if machine, _ := a.Split(); machine != "" {
		return Address(machine+":") + Pane(id)
	}
	return Pane(id)
}

// isFarPane says whether the lone argument of a send is a pane on a linked machine, and not text.
// With keys it refuses an unknown machine while any is linked, as IsNamedPane does a name.
func (c *Client) isFarPane(ctx context.Context, word Address, withKeys bool) (bool, error) {
	machine, pane := word.Split()
	if _, notID := ParsePane(string(pane)); strings.ContainsRune(machine, ' ') || notID != nil && NameOf(pane) == "" {
		return false, nil
	}
	linked, err := c.On("").Machines(ctx)
	if err != nil || len(linked.Machines) == 1 && machine != messages.MachineLocal {
		return false, err
	}
	// Only the server knows every name that a link answers to.
	_, err = wire.Call(ctx, c.On(machine), messages.GetStatus{})
	if unknown := err != nil && strings.HasPrefix(err.Error(), "no machine "); unknown && !withKeys {
		return false, nil
	}
	return err == nil, err
}

// A MachineEvent is an event with the machine on which it happened. Each machine numbers its own.
type MachineEvent struct {
	Machine string `json:"machine"`
	messages.Event
}

// EventsEverywhere merges the events of this machine and of each that is linked now or later, as
// -m all events does. A machine that is out of reach carries on from where it was once it is back.
func (c *Client) EventsEverywhere(ctx context.Context, options EventsOptions) iter.Seq2[MachineEvent, error] {
	return sequence(func(each func(MachineEvent) error) error {
		if options.Since != nil || len(options.Panes) > 0 {
			return usagef("each machine numbers its own events and panes, so --since and --pane need one machine")
		}
		if _, _, err := c.eventFilter(ctx, options); err != nil {
			return err
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		merged, following := make(chan MachineEvent), map[string]context.CancelFunc{}
		for relink := time.After(0); ; {
			var err error
			select {
			case <-ctx.Done():
				err = context.Cause(ctx)
			case event := <-merged:
				err = each(event)
			case <-relink:
				err, relink = c.followLinked(ctx, options, following, merged), time.After(relinkPause)
			}
			if err != nil {
				return err
			}
		}
	})
}

// followLinked starts to follow each machine that is new, and stops following those that have gone.
func (c *Client) followLinked(ctx context.Context, options EventsOptions, following map[string]context.CancelFunc, merged chan<- MachineEvent) error {
	linked, err := c.On("").Machines(ctx)
	gone := maps.Clone(following)
	for _, machine := range linked.Machines {
		name := machine.Label()
		if delete(gone, name); following[name] == nil {
			own, stop := context.WithCancel(ctx)
			following[name] = stop
			go c.On(name).followEvents(own, name, options, merged)
		}
	}
	for name, stop := range gone {
		stop()
		delete(following, name)
	}
	return err
}

func (c *Client) followEvents(ctx context.Context, name string, options EventsOptions, merged chan<- MachineEvent) {
	for since := options.Since; ctx.Err() == nil; wire.Pause(ctx, relinkPause) {
		_ = c.streamEvents(ctx, &since, messages.EventFilter{Kinds: options.Kinds}, options.Subscribed, func(event messages.Event) error {
			select {
			case merged <- MachineEvent{name, event}:
			case <-ctx.Done():
			}
			return ctx.Err()
		})
	}
}
