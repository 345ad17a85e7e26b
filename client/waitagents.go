package client

import (
	"cmp"
	"context"
	"slices"
	"time"

	"tty7/internal/wire"
	"tty7/messages"
)

// relinkPause is how often a machine that does not answer is tried again.
const relinkPause = 2 * time.Second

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
// An agent that leaves its pane drops out. Without All there is one result, which on a timeout has no pane.
func (c *Client) WaitAgents(ctx context.Context, options WaitAgentsOptions) ([]WaitResult, error) {
	request, err := options.request()
	if err != nil {
		return nil, err
	}
	ctx = wire.Within(ctx, options.Timeout)
	machines := []*Client{c}
	if options.Everywhere {
		if machines, err = c.everyMachine(ctx); err != nil {
			return nil, err
		}
	}
	w := agentWait{
		WaitAgentsOptions: options, request: request, unlisted: len(machines),
		panes: map[Target]*watchedAgent{}, down: map[*Client]bool{}, news: make(chan agentNews), answers: make(chan answer),
	}
	others, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, machine := range machines {
		go w.follow(others, machine)
	}
	if err := w.run(others); err != nil {
		return nil, err
	}
	return w.finish(ctx)
}

func (c *Client) everyMachine(ctx context.Context) (machines []*Client, _ error) {
	linked, err := c.On("").Machines(ctx)
	for _, machine := range linked.Machines {
		machines = append(machines, c.On(machine.Label()))
	}
	return machines, err
}

// agentNews is what one machine says of where its agents are.
type agentNews struct {
	machine    *Client
	came, left []uint64
	// first is set once for each machine, on its first list or failure.
	first bool
	err   error
}

type watchedAgent struct {
	present, watching bool
	// again says that an agent was seen there after the watch began, which may have given up on an earlier one.
	again  bool
	answer *answer
}

// An agentWait is run by one goroutine, to which the others send news and answers.
type agentWait struct {
	WaitAgentsOptions
	request  messages.Wait
	news     chan agentNews
	answers  chan answer
	panes    map[Target]*watchedAgent
	down     map[*Client]bool
	unlisted int
	late     bool
}

// follow lists a machine's agents, and then tells of each that comes or goes.
func (w *agentWait) follow(ctx context.Context, machine *Client) {
	first := true
	tell := func(news agentNews) {
		news.machine, news.first, first = machine, first, false
		select {
		case w.news <- news:
		case <-ctx.Done():
		}
	}
	list := func() {
		listed, err := machine.Agents(ctx)
		news := agentNews{err: err}
		for _, row := range listed.Agents {
			news.came = append(news.came, row.PaneID)
		}
		for _, silent := range listed.Diagnostics {
			news.came = append(news.came, silent.Panes...)
		}
		tell(news)
	}
	for ; ctx.Err() == nil; wire.Pause(ctx, relinkPause) {
		for event, err := range machine.Events(ctx, EventsOptions{Subscribed: list}) {
			switch facts := event.Facts(); {
			case err != nil:
				tell(agentNews{err: err})
			case event.Resync != nil:
				list()
			case facts == nil || !facts.Pane.Live:
			case facts.Pane.Agent != nil:
				tell(agentNews{came: []uint64{facts.Pane.ID}})
			default:
				tell(agentNews{left: []uint64{facts.Pane.ID}})
			}
		}
	}
}

func (w *agentWait) run(ctx context.Context) (err error) {
	var due <-chan time.Time
	if left := wire.TimeLeft(ctx); left != nil {
		due = time.After(*left)
	}
	for err == nil && !w.over() {
		select {
		case news := <-w.news:
			err = w.heard(ctx, news)
		case next := <-w.answers:
			err = w.answered(ctx, next)
		case <-due:
			w.late = true
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	return err
}

func (w *agentWait) heard(ctx context.Context, news agentNews) error {
	if news.first {
		w.unlisted--
	}
	if news.err != nil {
		return w.lost(news.machine, news.err)
	}
	delete(w.down, news.machine)
	own, _ := ParsePane(wire.Here(news.machine, PaneVariable))
	for _, id := range news.came {
		target := Target{Client: news.machine, ID: id}
		if id == own || w.late && !news.first {
			continue
		}
		if w.panes[target] == nil {
			w.panes[target] = &watchedAgent{}
		}
		w.panes[target].present = true
		w.watch(ctx, target)
	}
	for _, id := range news.left {
		if pane := w.panes[Target{Client: news.machine, ID: id}]; pane != nil {
			pane.present = false
		}
	}
	return nil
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

func (w *agentWait) answered(ctx context.Context, next answer) error {
	pane := w.panes[next.target]
	pane.watching = false
	switch report := next.Report; {
	case next.err != nil && messages.CauseOf(next.err) != messages.CauseNoPane:
		return w.lost(next.target.Client, next.err)
	case report.Matched && (pane.present || report.Status != messages.StateExit), report.TimedOut && pane.present:
		pane.answer = &next
	case pane.again && pane.present:
		w.watch(ctx, next.target)
	default:
		pane.present = false
	}
	return nil
}

// lost ends the wait with a machine's error, unless that is one linked machine of several.
func (w *agentWait) lost(machine *Client, err error) error {
	if !w.Everywhere || machine.Machine == "" {
		return err
	}
	if !w.down[machine] && w.Unreachable != nil {
		w.Unreachable(machine.Machine, err)
	}
	w.down[machine] = true
	return nil
}

func (w *agentWait) over() bool {
	matched, awaited, watching := 0, 0, 0
	for _, pane := range w.panes {
		if pane.answer != nil && pane.answer.Report.Matched {
			matched++
		} else if pane.present {
			awaited++
		}
		if pane.watching {
			watching++
		}
	}
	if matched > 0 && (!w.All || w.unlisted == 0 && awaited == 0) {
		return true
	}
	// A timeout counts only when every pane has had its say, as with a timeout of 0.
	return w.late && w.unlisted == 0 && watching == 0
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
