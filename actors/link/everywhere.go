package link

import (
	"context"
	"errors"
	"maps"
	"sync"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/messages"
)

// This file is how clients and actors learn of every machine at once.

var errNoAnswer = messages.Failf("no answer within %v", messages.MachineTimeout)

// askOf is ask for any machine. This one has no actor.
func askOf[Reply any](ctx context.Context, root index.Client, to *supervise.Ref, request messages.Request[Reply]) (*Reply, error) {
	var reply Reply
	var err error
	if to == nil {
		reply, err = index.Do(ctx, root, request)
	} else {
		reply, err = ask(ctx, to, untilDialled, request)
	}
	if err != nil {
		return nil, err
	}
	return &reply, nil
}

func (r *roster) listEverywhere(ctx context.Context, request messages.ListEverywhere) (messages.Indexes, error) {
	now, err := supervise.AskWithin[roll](ctx, r.self.Ref, awaitRoll{})
	ctx, cancel := context.WithTimeoutCause(ctx, messages.MachineTimeout, errNoAnswer)
	defer cancel()
	rows := make([]messages.MachineIndex, len(now.Members))
	var asking sync.WaitGroup
	for i, one := range now.Members {
		row := &rows[i]
		if row.Machine = one.Machine; one.Actor != nil {
			row.Index, _ = supervise.Await[messages.Index](ctx, one.Actor, getCopy{request.Agents})
		}
		if row.Index == (messages.Index{}) {
			asking.Go(func() { r.fill(ctx, row, one.Actor, request) })
		}
	}
	asking.Wait()
	return messages.Indexes{Machines: rows}, err
}

// fill asks a machine itself for its row.
func (r *roster) fill(ctx context.Context, row *messages.MachineIndex, to *supervise.Ref, request messages.ListEverywhere) {
	attempt := func() (err error) {
		if request.Agents {
			row.Index.Agents, err = askOf(ctx, r.index, to, listAgents(to, request.Env))
		} else {
			row.Index.Workspaces, err = askOf(ctx, r.index, to, messages.ListWorkspaces{})
		}
		return err
	}
	err := attempt()
	if messages.CauseOf(err) == messages.CauseInterrupted {
		err = attempt() // This one queues for the next far server, or says why the link is down.
	}
	if err != nil {
		row.Machine.Reason = new(err.Error())
	} else {
		row.Machine.Connected, row.Machine.Stale, row.Machine.Reason = true, false, nil
	}
}

// listAgents keeps the caller's environment on this machine.
func listAgents(to *supervise.Ref, env []string) messages.ListAgents {
	if to != nil {
		env = nil
	}
	return messages.ListAgents{Env: env}
}

func (r *roster) followMachines(ctx context.Context, request messages.FollowMachines) (messages.Done, error) {
	client := supervise.OriginOf(ctx).Stream
	return messages.Done{}, r.Follow(ctx, request, func(news messages.MachineNews) error { return client.Send(news) })
}

// Follow gives each piece of news to each, one at a time, until that fails or ctx ends. A machine's next event
// is not read until its last is handled, and a link that breaks loses none that the far server still has.
func (l *Links) Follow(ctx context.Context, request messages.FollowMachines, each func(messages.MachineNews) error) error {
	var jobs sync.WaitGroup
	defer jobs.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var turn sync.Mutex
	tell := func(ctx context.Context, news messages.MachineNews) error {
		turn.Lock()
		defer turn.Unlock()
		if ctx.Err() == nil {
			if err := each(news); err != nil {
				cancel(err)
			}
		}
		return ctx.Err()
	}
	since, following := maps.Clone(request.Since), map[source]context.CancelFunc{}
	for seen := uint64(0); ; {
		now, err := supervise.Await[roll](ctx, l.Actor, awaitRoll{seen})
		if err != nil {
			return err
		}
		if seen = now.Version; request.Alone {
			now.Members = now.Members[:1]
		}
		gone := maps.Clone(following)
		for _, one := range now.Members {
			delete(gone, one.source())
		}
		for old, stop := range gone {
			stop()
			delete(following, old)
		}
		_ = tell(ctx, messages.MachineNews{Machines: now.machines()})
		for _, one := range now.Members {
			if !request.Events || following[one.source()] != nil {
				continue
			}
			own, stop := context.WithCancel(ctx)
			following[one.source()] = stop
			f := &feed{member: one, root: l.index, request: request, tell: tell}
			if seq, known := since[one.Machine.Label()]; known {
				f.since = &seq
			}
			jobs.Go(func() { persist(own, func(wait patience) error { return f.follow(own, wait) }) })
		}
		clear(since) // A link that is made later may lead elsewhere.
	}
}

// A source numbers its events. A link that is connected anew to another machine is another source.
type source struct {
	actor    *supervise.Ref
	identity string
}

func (m member) source() source { return source{m.Actor, m.Identity} }

// A feed follows one machine's events for one subscriber.
type feed struct {
	member
	root    index.Client
	request messages.FollowMachines
	tell    func(context.Context, messages.MachineNews) error
	since   *uint64
}

func (f *feed) follow(ctx context.Context, wait patience) (err error) {
	request, each := messages.Subscribe{Since: f.since}, sink(func(message messages.Message) error { return f.take(ctx, message) })
	if f.Actor == nil {
		_, err = f.root.Route(into(ctx, each), request)
	} else if err = stream(ctx, f.Actor, wait, request, each); messages.CauseOf(err) == messages.CauseInterrupted {
		// A restart of the far server is no problem, so the reason is left to a second try.
		err = stream(ctx, f.Actor, untilDialled, messages.Subscribe{Since: f.since}, each)
	}
	if err != nil && !errors.Is(err, supervise.ErrGone) {
		_ = f.tell(ctx, messages.MachineNews{Machine: f.Machine.Label(), Problem: err.Error()})
	}
	return err
}

func (f *feed) take(ctx context.Context, message messages.Message) (err error) {
	news := messages.MachineNews{Machine: f.Machine.Label()}
	switch message := message.(type) {
	case messages.Subscribed:
		news.Subscribed, f.since = &message, &message.Seq
	case messages.Event:
		news.Event, f.since = &message, new(message.Sequence().Seq)
	default:
		return nil
	}
	if err = f.tell(ctx, news); err != nil || !f.request.Agents || news.Event != nil && news.Event.Resync == nil {
		return err
	}
	agents, err := askOf(ctx, f.root, f.Actor, listAgents(f.Actor, f.request.Env))
	if err != nil {
		return err
	}
	return f.tell(ctx, messages.MachineNews{Machine: news.Machine, Agents: agents})
}
