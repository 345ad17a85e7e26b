package client

import (
	"context"
	"iter"
	"strings"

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
		filter := messages.EventFilter{Kinds: options.Kinds}
		for news, err := range c.On("").FollowMachines(ctx, messages.FollowMachines{Events: true}) {
			if news.Subscribed != nil && options.Subscribed != nil {
				options.Subscribed()
			}
			if news.Event != nil && filter.Keeps(*news.Event) {
				err = each(MachineEvent{news.Machine, *news.Event})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
