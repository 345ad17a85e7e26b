package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tty7/internal/wire"
	"tty7/messages"
)

// WaitOptions are the conditions of a wait, of which one must hold. With none it waits until an
// agent is waiting or done, or the pane exits.
type WaitOptions struct {
	Until []messages.State
	// Changed wants a state that was entered since the last send, exec, prompt or matched wait.
	Changed bool
	// Since wants it after this cursor instead, and leaves the pane's mark alone.
	Since *int64
	// Text and Regex want a line that holds or matches them.
	Text, Regex string
	// Screen wants that line on the visible screen, whenever it was drawn, and Gone wants none there.
	Screen, Gone bool
	// Settled wants no input or output for this long.
	Settled time.Duration
	// Port wants a process of the pane to listen on this TCP port, or on messages.AnyPort.
	Port int
	// Timeout of 0 only looks. Nil means none.
	Timeout *time.Duration

	turn int
}

func (o WaitOptions) request() (messages.Wait, error) {
	for _, state := range o.Until {
		if !slices.Contains(messages.States(), state) {
			return messages.Wait{}, usagef("%q is not a state; they are %s", state, strings.Trim(fmt.Sprint(messages.States()), "[]"))
		}
	}
	if o.Changed && o.Since != nil {
		return messages.Wait{}, usagef("give --changed or --since, not both")
	}
	switch {
	case o.Gone && !o.Screen:
		return messages.Wait{}, usagef("--gone goes with --screen, since a line that was printed stays printed")
	case o.Screen && o.Text == "" && o.Regex == "":
		return messages.Wait{}, usagef("--screen needs --text or --regex")
	case o.Screen && len(o.Until) == 0 && (o.Changed || o.Since != nil):
		return messages.Wait{}, usagef("--screen takes the screen whenever it was drawn, so --changed and --since mean nothing to it")
	}
	return messages.Wait{Turn: o.turn, Screen: o.Screen, Gone: o.Gone, Since: o.Since, Until: o.Until, Changed: o.Changed, Text: o.Text, Regex: o.Regex, Settled: o.Settled, Port: o.Port}, nil
}

// WaitResult is the pane as the wait found it. Unless it Matched, Problem says why not.
type WaitResult struct {
	messages.WaitReport
	// Machine is set when the wait was over several, or an address named one.
	Machine string          `json:"machine,omitempty"`
	Problem string          `json:"problem,omitempty"`
	Advice  messages.Advice `json:"advice,omitempty"`
}

// Wait waits on one pane, and on a match moves its mark.
func (c *Client) Wait(ctx context.Context, pane Address, options WaitOptions) (WaitResult, error) {
	return c.WaitAny(ctx, []Address{pane}, options)
}

// WaitAny answers for the first of the panes whose wait ends, and moves only that pane's mark.
func (c *Client) WaitAny(ctx context.Context, panes []Address, options WaitOptions) (WaitResult, error) {
	ctx = wire.Within(ctx, options.Timeout)
	others, cancel := context.WithCancel(ctx)
	defer cancel()
	answers, err := c.watchEach(others, panes, options)
	if err != nil {
		return WaitResult{}, err
	}
	var first answer
	for range cap(answers) {
		// A timeout counts only when every pane has had its say, as with a timeout of 0.
		next := <-answers
		if next.err != nil {
			return WaitResult{}, next.err
		}
		if !next.Report.TimedOut {
			return next.result(), next.commit(ctx)
		}
		if next.index == 0 {
			first = next
		}
	}
	return first.result(), nil
}

// WaitAll answers for every pane, in order. Marks move only if no wait timed out.
func (c *Client) WaitAll(ctx context.Context, panes []Address, options WaitOptions) ([]WaitResult, error) {
	ctx = wire.Within(ctx, options.Timeout)
	others, cancel := context.WithCancel(ctx)
	defer cancel()
	answers, err := c.watchEach(others, panes, options)
	if err != nil {
		return nil, err
	}
	all, timedOut := make([]answer, cap(answers)), false
	for range all {
		next := <-answers
		if next.err != nil {
			return nil, next.err
		}
		all[next.index] = next
		timedOut = timedOut || next.Report.TimedOut
	}
	results := make([]WaitResult, len(all))
	for i, one := range all {
		results[i] = one.result()
		if timedOut {
			continue
		}
		if err := one.commit(ctx); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// An answer is the end of the wait on one of several panes.
type answer struct {
	messages.Waited
	target Target
	index  int
	// machine is set if the wait says on which each pane is.
	machine string
	err     error
}

func (a answer) result() WaitResult {
	return WaitResult{WaitReport: a.Report, Machine: a.machine, Problem: a.Problem, Advice: a.Advice}
}

// watchEach gives one answer for each pane. The channel's capacity is their number.
func (c *Client) watchEach(ctx context.Context, panes []Address, options WaitOptions) (<-chan answer, error) {
	request, err := options.request()
	if err != nil {
		return nil, err
	}
	targets, err := c.resolveAll(ctx, panes)
	if err != nil {
		return nil, err
	}
	if request.Since != nil && len(targets) > 1 {
		return nil, usagef("a cursor belongs to one pane, so --since takes only one")
	}
	answers := make(chan answer, len(targets))
	far := slices.ContainsFunc(panes, func(pane Address) bool { machine, _ := pane.Split(); return machine != "" })
	for index, target := range targets {
		var machine string
		if far {
			machine = cmp.Or(target.Client.Machine, messages.MachineLocal)
		}
		watch := func() {
			reply, err := target.watch(ctx, request)
			answers <- answer{reply, target, index, machine, err}
		}
		if len(targets) == 1 {
			watch() // A second thread would have to be woken for the answer.
		} else {
			go watch()
		}
	}
	return answers, nil
}

func (t Target) watch(ctx context.Context, request messages.Wait) (reply messages.Waited, err error) {
	request.Pane = t.ID
	err = wire.Resume(ctx, t.Client, func() error {
		request.Timeout = wire.TimeLeft(ctx)
		reply, err = wire.Call(ctx, t.Client, request)
		return err
	})
	err = naming(t.ID, err)
	if messages.CauseOf(err) == messages.CauseTimeout {
		report := messages.WaitReport{Pane: t.ID, Status: messages.StateUnknown, Stale: true, TimedOut: true}
		return messages.Waited{Report: report, Problem: err.Error()}, nil
	}
	return reply, err
}

// commit is a step of its own so that an answer lost on the way, or not chosen, moves no mark.
func (a answer) commit(ctx context.Context) error {
	if a.Mark == 0 {
		return nil
	}
	return a.target.moveMark(ctx, messages.MoveMark{To: a.Mark})
}

func (t Target) moveMark(ctx context.Context, move messages.MoveMark) error {
	move.Pane = t.ID
	err := t.Client.insist(ctx, move)
	if messages.CauseOf(err) == messages.CauseNoPane {
		return nil
	}
	return err
}

// insist is Ask for a step of a run or a wait, which is as patient as they are.
func (c *Client) insist(ctx context.Context, request messages.Request[messages.Done]) error {
	return wire.Resume(wire.Underway(ctx), c, func() error {
		_, err := wire.Call(ctx, c, request)
		return err
	})
}
