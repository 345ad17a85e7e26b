package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tty7/internal/agent"
	"tty7/internal/wire"
	"tty7/messages"
)

// WaitAgentsOptions are the flags of wait --agents.
type WaitAgentsOptions struct {
	WaitOptions
	// All waits until every agent has matched, and not only the first.
	All bool
	// Everywhere takes in the linked machines, and has each result name its own.
	Everywhere bool
	// Unreachable, if set, is told when one of those stops answering. The wait goes on, and takes it in again later.
	Unreachable func(machine string, err error)
}

// WaitAgents is WaitAny or WaitAll over every pane that has an agent, now or later, except the caller's own.
// An agent that leaves its pane drops out, but with All one that does so in its turn is a result that has not Matched.
// Without All there is one result, which on a timeout has no pane.
func (c *Client) WaitAgents(ctx context.Context, options WaitAgentsOptions) ([]WaitResult, error) {
	request, err := options.request()
	if err != nil {
		return nil, err
	}
	if ctx = wire.Within(ctx, options.Timeout); options.Everywhere {
		c = c.On("")
	}
	w := agentWait{WaitAgentsOptions: options, client: c, request: request, panes: map[Target]*watchedAgent{}, answers: make(chan answer)}
	others, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := w.run(others); err != nil {
		return nil, err
	}
	return w.finish(ctx)
}

type watchedMachine struct {
	client *Client
	// heard says that it has listed its agents, or failed to.
	heard, down bool
}

type watchedAgent struct {
	present, inTurn, watching bool
	// again says that an agent was seen there after the watch began, which may have given up on an earlier one.
	again  bool
	answer *answer
}

// An agentWait is run by one goroutine, to which the others send news and answers.
type agentWait struct {
	WaitAgentsOptions
	client  *Client
	request messages.Wait
	answers chan answer
	// machines is nil until they have been listed.
	machines map[string]*watchedMachine
	panes    map[Target]*watchedAgent
	late     bool
}

func (w *agentWait) run(ctx context.Context) (err error) {
	news, ended := make(chan messages.MachineNews), make(chan error, 1)
	go func() {
		for next, err := range w.client.FollowMachines(ctx, messages.FollowMachines{Alone: !w.Everywhere, Events: true, Agents: true}) {
			if err != nil {
				ended <- err
				return
			}
			select {
			case news <- next:
			case <-ctx.Done():
			}
		}
	}()
	var due <-chan time.Time
	if left := wire.TimeLeft(ctx); left != nil {
		due = time.After(*left)
	}
	for err == nil && !w.over() {
		select {
		case next := <-news:
			w.heard(ctx, next)
		case next := <-w.answers:
			err = w.answered(ctx, next)
		case <-due:
			w.late = true
		case err = <-ended:
			// A stream with nothing to say counts as silent soon after the timeout, and machines that are get left out.
			if w.machines != nil && messages.CauseOf(err) == messages.CauseTimeout {
				for _, machine := range w.machines {
					if !machine.heard {
						w.lost(machine, err)
					}
				}
				err = nil
			}
		}
	}
	return err
}

func (w *agentWait) heard(ctx context.Context, news messages.MachineNews) {
	switch machine := w.machines[news.Machine]; {
	case news.Machines != nil:
		w.setMachines(news.Machines)
	case machine == nil:
	case news.Problem != "":
		w.lost(machine, errors.New(news.Problem))
	case news.Agents != nil:
		w.setAgents(ctx, machine, *news.Agents)
	case news.Event != nil && news.Event.Facts() != nil:
		facts := news.Event.Facts().Pane
		target := Target{machine.client, facts.ID}
		switch {
		case !facts.Live && w.awaitsExit(): // The pane's own answer is on its way.
		case !facts.Live || facts.Agent == nil:
			w.left(target)
		case !w.late:
			w.seen(ctx, target, agent.Status(*cmp.Or(facts.Agent.Status, new(""))))
		}
	}
}

func (w *agentWait) awaitsExit() bool {
	byDefault := len(w.Until) == 0 && w.Text == "" && w.Regex == "" && w.Settled == 0 && w.Port == 0
	return byDefault || slices.Contains(w.Until, messages.StateExit)
}

func (w *agentWait) setMachines(all []messages.Machine) {
	gone := w.machines
	w.machines = make(map[string]*watchedMachine, len(all))
	for _, machine := range all {
		label := machine.Label()
		if w.machines[label] = gone[label]; gone[label] == nil && machine.Kind == messages.MachineLocal {
			w.machines[label] = &watchedMachine{client: w.client}
		} else if gone[label] == nil {
			w.machines[label] = &watchedMachine{client: w.client.On(label)}
		}
		delete(gone, label)
	}
	for label, machine := range gone {
		for target, pane := range w.panes {
			if target.Client == machine.client && pane.present {
				w.fail(target, messages.StateUnknown, "%s was disconnected before its agent in pane %%%d matched", label, target.ID)
			}
		}
	}
}

func (w *agentWait) setAgents(ctx context.Context, machine *watchedMachine, listed messages.Agents) {
	now := map[uint64]agent.Status{}
	for _, row := range listed.Agents {
		now[row.PaneID] = row.State.Status
	}
	for _, silent := range listed.Diagnostics {
		for _, id := range silent.Panes {
			now[id] = agent.Unknown
		}
	}
	for target := range w.panes {
		if _, there := now[target.ID]; target.Client == machine.client && !there {
			w.left(target)
		}
	}
	for id, status := range now {
		if !w.late || !machine.heard {
			w.seen(ctx, Target{machine.client, id}, status)
		}
	}
	machine.heard, machine.down = true, false
}

func (w *agentWait) seen(ctx context.Context, target Target, status agent.Status) {
	if own, _ := ParsePane(wire.Here(target.Client, PaneVariable)); target.ID == own {
		return
	}
	if w.panes[target] == nil {
		w.panes[target] = &watchedAgent{}
	}
	w.panes[target].present, w.panes[target].inTurn = true, status == agent.Working || status == agent.Waiting
	w.watch(ctx, target)
}

func (w *agentWait) left(target Target) {
	pane := w.panes[target]
	if pane == nil || !pane.present {
		return
	}
	if pane.present = false; pane.inTurn {
		address := Pane(target.ID)
		if target.Client.Machine != "" {
			address = Address(target.Client.Machine+":") + address
		}
		w.fail(target, messages.StateNoAgent, "the agent in pane %[1]s ended in the middle of its turn; `tty7 capture %[1]s --plain` may show why", address)
	}
}

// fail is for an agent that can no longer match. A wait for the first of several goes on without it.
func (w *agentWait) fail(target Target, status messages.State, format string, args ...any) {
	pane := w.panes[target]
	if pane.present = false; w.All && pane.answer == nil {
		report := messages.WaitReport{Pane: target.ID, Status: status}
		pane.answer = &answer{target: target, Waited: messages.Waited{Report: report, Problem: fmt.Sprintf(format, args...)}}
	}
}

func (w *agentWait) watch(ctx context.Context, target Target) {
	pane := w.panes[target]
	pane.again = pane.watching
	if pane.watching || pane.answer != nil {
		return
	}
	pane.watching = true
	go func() {
		reply, err := target.watch(ctx, w.request)
		select {
		case w.answers <- answer{Waited: reply, target: target, err: err}:
		case <-ctx.Done():
		}
	}()
}

// answered leaves it to the events to say that an agent has gone, since only they tell whether it was in its turn.
func (w *agentWait) answered(ctx context.Context, next answer) error {
	pane := w.panes[next.target]
	pane.watching = false
	switch report := next.Report; {
	case messages.CauseOf(next.err) == messages.CauseNoPane:
		if w.awaitsExit() {
			w.left(next.target)
		}
	case next.err != nil && next.target.Client == w.client:
		return next.err
	case next.err != nil:
		if machine := w.machines[next.target.Client.Machine]; machine != nil {
			w.lost(machine, next.err)
		}
	case report.Matched && (pane.present || report.Status != messages.StateExit), report.TimedOut && pane.present:
		pane.answer = &next
	case pane.again && pane.present:
		w.watch(ctx, next.target)
	case report.Status == messages.StateUnknown:
		w.fail(next.target, report.Status, "%s", next.Problem)
	}
	return nil
}

func (w *agentWait) lost(machine *watchedMachine, err error) {
	if !machine.down && w.Unreachable != nil {
		w.Unreachable(cmp.Or(machine.client.Machine, messages.MachineLocal), err)
	}
	machine.heard, machine.down = true, true
}

func (w *agentWait) over() bool {
	allHeard, answered, awaited, watching := w.machines != nil, false, false, false
	for _, machine := range w.machines {
		allHeard = allHeard && machine.heard
	}
	for _, pane := range w.panes {
		final := pane.answer != nil && !pane.answer.Report.TimedOut
		answered, awaited, watching = answered || final, awaited || pane.present && !final, watching || pane.watching
	}
	if answered && (!w.All || allHeard && !awaited) {
		return true
	}
	// A timeout counts only when every pane has had its say, as with a timeout of 0.
	return w.late && allHeard && !watching
}

// finish gives the results in order. Marks move only if no wait timed out.
func (w *agentWait) finish(ctx context.Context) (results []WaitResult, _ error) {
	var all []answer
	for target, pane := range w.panes {
		switch {
		case pane.answer != nil && (w.All || pane.answer.Report.Matched):
			all = append(all, *pane.answer)
		case w.All && pane.present:
			report := messages.WaitReport{Pane: target.ID, Status: messages.StateUnknown, TimedOut: true}
			all = append(all, answer{target: target, Waited: messages.Waited{Report: report, Problem: "timed out: " + target.Client.Machine + " does not answer"}})
		}
	}
	if len(all) == 0 {
		none := WaitResult{WaitReport: messages.WaitReport{Status: messages.StateNoAgent, TimedOut: true}, Problem: "timed out: no agent matched; `tty7 agents` lists them"}
		return []WaitResult{none}, nil
	}
	slices.SortFunc(all, func(a, b answer) int {
		return cmp.Or(cmp.Compare(a.target.Client.Machine, b.target.Client.Machine), cmp.Compare(a.target.ID, b.target.ID))
	})
	timedOut := slices.ContainsFunc(all, func(a answer) bool { return a.Report.TimedOut })
	for _, one := range all {
		result := one.result()
		if w.Everywhere {
			result.Machine = cmp.Or(one.target.Client.Machine, messages.MachineLocal)
		}
		results = append(results, result)
		if timedOut {
			continue
		}
		if err := one.commit(ctx); err != nil {
			return nil, err
		}
	}
	return results, nil
}
