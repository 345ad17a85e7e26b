package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"syscall"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/store"
	"tty7/messages"
)

const (
	// maxPanePorts bounds the local ports that a far pane can cause to be opened.
	maxPanePorts = 32
	// portsPause is the time between two looks at a pane's ports, since the kernel does not announce them.
	portsPause = 500 * time.Millisecond
)

// forwards are those of one link, by pane and then by port.
type forwards []*forward

// A forward with no Port stands for a pane that is followed. One with both is a port of that pane. It is
// kept while the pane does not listen there, so that a server which restarts comes back at the same URL.
type forward struct {
	store.Forward
	// listener is nil while the far port is not in use, or for a problem.
	listener *listener
	problem  string
	unfollow context.CancelFunc
}

type (
	// forwardPane is a messages.AddForward, once the pane's ports are known.
	forwardPane struct {
		Request messages.AddForward
		Ports   []messages.Port
	}
	portsChanged struct {
		Pane   uint64
		Ports  []messages.Port
		Closed bool
	}
)

func (all *forwards) closeAll() { all.remove(func(*forward) bool { return true }) }

func (all *forwards) remove(unwanted func(*forward) bool) {
	*all = slices.DeleteFunc(*all, func(f *forward) bool {
		if !unwanted(f) {
			return false
		}
		if f.listener != nil {
			f.listener.close()
		}
		if f.unfollow != nil {
			f.unfollow()
		}
		return true
	})
}

func (all forwards) find(pane uint64, port int) (at int, found bool) {
	return slices.BinarySearchFunc(all, 0, func(f *forward, _ int) int { return cmp.Or(cmp.Compare(f.Pane, pane), cmp.Compare(f.Port, port)) })
}

// at makes the forward if there is none.
func (all *forwards) at(pane uint64, port int) *forward {
	at, found := all.find(pane, port)
	if !found {
		*all = slices.Insert(*all, at, &forward{Forward: store.Forward{Pane: pane, Port: port}})
	}
	return (*all)[at]
}

func (all forwards) stored(leftOut func(*forward) bool) (rows []store.Forward) {
	for _, f := range all {
		if leftOut == nil || !leftOut(f) {
			rows = append(rows, f.Forward)
		}
	}
	return rows
}

// within tells the forwards of a target. One that names only a machine has all.
func within(target messages.ForwardTarget) func(*forward) bool {
	return func(f *forward) bool {
		return target.Pane == 0 && target.Port == 0 || f.Pane == target.Pane && (target.Port == 0 || f.Port == target.Port)
	}
}

func (l *link) rows(wanted func(*forward) bool) (list messages.Forwards) {
	for _, f := range l.forwards {
		if !wanted(f) || f.Port != 0 && f.listener == nil && f.problem == "" {
			continue
		}
		row := messages.Forward{Machine: l.label, Pane: messages.OrNull(f.Pane), Port: messages.OrNull(f.Port), Problem: f.problem}
		if f.listener != nil {
			row.Local, row.URL = new(f.Local), new(fmt.Sprint("http://localhost:", f.Local))
		}
		// A pane's first port takes the place of its row that has none.
		if last := len(list.Forwards) - 1; last >= 0 && list.Forwards[last].Port == nil && *list.Forwards[last].Pane == f.Pane {
			list.Forwards = list.Forwards[:last]
		}
		list.Forwards = append(list.Forwards, row)
	}
	return list
}

func (l *link) listForwards(messages.ListForwards) (messages.Forwards, error) {
	return l.rows(within(messages.ForwardTarget{})), nil
}

func (r *roster) listForwards(ctx context.Context, request messages.ListForwards) (all messages.Forwards, err error) {
	if request.Machine != "" {
		found, err := supervise.AskWithin[member](ctx, r.Actor, find{request.Machine})
		if err != nil {
			return all, err
		}
		return supervise.AskWithin[messages.Forwards](ctx, found.Actor, request)
	}
	now, err := supervise.AskWithin[roll](ctx, r.Actor, awaitRoll{})
	for i := 1; i < len(now.Members) && err == nil; i++ {
		var own messages.Forwards
		if own, err = supervise.AskWithin[messages.Forwards](ctx, now.Members[i].Actor, request); errors.Is(err, supervise.ErrGone) {
			err = nil
		}
		all.Forwards = append(all.Forwards, own.Forwards...)
	}
	return all, err
}

// loadForwards listens again on each port. Those of a pane wait until it has said which are in use.
func (l *link) loadForwards() {
	rows, err := l.store.Forwards(l.label)
	if err != nil {
		panic(err)
	}
	for _, row := range rows {
		f := l.forwards.at(row.Pane, row.Port)
		switch f.Forward = row; {
		case row.Port == 0:
			l.followPane(f)
		case row.Pane == 0:
			l.open(f, "")
		}
	}
	l.saveIfChanged(rows)
}

// saveIfChanged is for changes that nobody asked for. If it fails, a port may have another number after a restart.
func (l *link) saveIfChanged(before []store.Forward) {
	if now := l.forwards.stored(nil); !slices.Equal(before, now) {
		if err := l.store.SetForwards(l.label, now); err != nil {
			l.self.Log().Error("cannot store the forwards", "machine", l.label, "error", err)
		}
	}
}

// open listens on the number that the forward had, or else the far port's, or else any.
func (l *link) open(f *forward, bound string) {
	numbers := []int{f.Local}
	if !f.Fixed {
		// On the far port's own number, a forward to this very machine would lead to itself.
		if numbers = slices.DeleteFunc(numbers, func(port int) bool { return port == 0 }); l.session != nil && !l.session.SharesLoopback() {
			numbers = append(numbers, f.Port)
		}
		numbers = append(numbers, 0)
	}
	for _, port := range numbers {
		opened, err := listen(port)
		if err == nil {
			f.listener, f.Local, f.problem = opened, opened.port, ""
			opened.serve(l.self.Incarnation(), l.self.Ref, messages.OpenPort{Port: f.Port, Addr: bound})
			return
		}
		if f.problem = fmt.Sprintf("cannot listen on local port %d: %v", port, err); errors.Is(err, syscall.EADDRINUSE) {
			f.problem = fmt.Sprintf("local port %d is in use; choose another with --to", port)
		}
	}
}

// move puts a forward on the local port that the user has chosen, if any. After an error it is as it was.
func (l *link) move(f *forward, local int, bound string) error {
	if f.listener != nil && (local == 0 || local == f.Local) {
		f.Fixed = f.Fixed || local != 0
		return nil
	}
	if local == f.Port && l.session != nil && l.session.SharesLoopback() {
		return messages.Failf("%s has the ports of this machine, so port %d would lead to itself; choose another with --to", l.label, local)
	}
	next := *f
	if next.listener = nil; local != 0 {
		next.Local, next.Fixed = local, true
	}
	if l.open(&next, bound); next.listener == nil {
		return messages.Failf("%s", next.problem)
	}
	if f.listener != nil {
		f.listener.close()
	}
	*f = next
	return nil
}

func (l *link) addForward(request messages.AddForward, caller *supervise.Caller) {
	target := request.Target
	switch self := l.self.Ref; {
	case (target.Pane == 0) == (target.Port == 0), min(target.Port, request.Local) < 0, max(target.Port, request.Local) > math.MaxUint16:
		caller.Fail(messages.CauseUsage.Failf("a forward leads to a pane, or to a port from 1 to 65535"))
	case target.Pane != 0:
		self.Serve(caller, func(ctx context.Context) (any, error) {
			found, err := ask(ctx, self, untilDialled, messages.ListProcesses{Pane: target.Pane})
			if err != nil {
				return nil, err
			}
			return supervise.AskWithin[messages.Forwards](ctx, self, forwardPane{request, found.Ports})
		})
	case l.session == nil:
		l.serve(caller, request, untilDialled, nil) // The far side's greeting bears on the choice of a number.
	default:
		l.change(caller, target, func() error { return l.move(l.forwards.at(0, target.Port), request.Local, "") })
	}
}

func (l *link) forwardPane(p forwardPane, caller *supervise.Caller) {
	target, ports := p.Request.Target, distinct(p.Ports)
	if p.Request.Local != 0 && len(ports) != 1 {
		caller.Fail(messages.CauseUsage.Failf("--to needs one port, and %s:%%%d listens on %d; name it as %[1]s:PORT", l.label, target.Pane, len(ports)))
		return
	}
	l.change(caller, target, func() error {
		if p.Request.Local != 0 {
			if err := l.move(l.forwards.at(target.Pane, ports[0].Port), p.Request.Local, ports[0].Addr); err != nil {
				return err
			}
		}
		l.setPorts(target.Pane, ports)
		// A new watch starts from the present, so it cannot leave these ports in place of later ones.
		l.followPane(l.forwards.at(target.Pane, 0))
		return nil
	})
}

// change answers with a target's forwards once an addition is stored. After an error those that it made are gone.
func (l *link) change(caller *supervise.Caller, target messages.ForwardTarget, addition func() error) {
	before := slices.Clone(l.forwards)
	err := addition()
	reply := l.rows(within(target))
	if err == nil {
		err = l.store.SetForwards(l.label, l.forwards.stored(nil), receipt(caller, reply)...)
	}
	if err != nil {
		l.forwards.remove(func(f *forward) bool { return !slices.Contains(before, f) })
	}
	caller.Answer(reply, err)
}

func (l *link) removeForward(request messages.RemoveForward, caller *supervise.Caller) {
	if repeatAnswer(l.store, caller) {
		return
	}
	target := request.Target
	reply := l.rows(within(target))
	if len(reply.Forwards) == 0 {
		caller.Fail(messages.Failf("there is no such forward to %s; `tty7 forward ls` lists them, and a pane's go by the pane", l.label))
		return
	}
	err := l.store.SetForwards(l.label, l.forwards.stored(within(target)), receipt(caller, reply)...)
	if err == nil {
		l.forwards.remove(within(target))
	}
	caller.Answer(reply, err)
}

func (l *link) followPane(f *forward) {
	if f.unfollow != nil {
		f.unfollow()
	}
	self, pane := l.self.Ref, f.Pane
	ctx, cancel := context.WithCancel(l.self.Incarnation())
	f.unfollow = cancel
	self.Job(func(context.Context) {
		persist(ctx, func(wait patience) error {
			err := stream(ctx, self, wait, messages.WatchPorts{Pane: pane}, func(message messages.Message) error {
				if now, is := message.(messages.Ports); is && ctx.Err() == nil {
					self.Tell(portsChanged{Pane: pane, Ports: now.Ports})
				}
				return nil
			})
			if messages.CauseOf(err) != messages.CauseNoPane {
				return err
			}
			self.Tell(portsChanged{Pane: pane, Closed: true})
			return nil
		})
	})
}

func (l *link) portsChanged(now portsChanged) {
	if _, followed := l.forwards.find(now.Pane, 0); !followed {
		return
	}
	defer l.saveIfChanged(l.forwards.stored(nil))
	if now.Closed {
		l.forwards.remove(within(messages.ForwardTarget{Pane: now.Pane}))
	} else {
		l.setPorts(now.Pane, distinct(now.Ports))
	}
}

// forgetPanes is for a link that now leads to another machine, whose panes have nothing to do with these.
func (l *link) forgetPanes() {
	defer l.saveIfChanged(l.forwards.stored(nil))
	l.forwards.remove(func(f *forward) bool { return f.Pane != 0 })
}

// distinct has one of each number, for a server that is bound to several addresses.
func distinct(ports []messages.Port) []messages.Port {
	ports = slices.DeleteFunc(slices.Clone(ports), func(p messages.Port) bool { return p.Port <= 0 || p.Port > math.MaxUint16 })
	ports = slices.CompactFunc(ports, func(a, b messages.Port) bool { return a.Port == b.Port })
	return ports[:min(len(ports), maxPanePorts)]
}

func (l *link) setPorts(pane uint64, ports []messages.Port) {
	unused := 0
	l.forwards.remove(func(f *forward) bool {
		at := slices.IndexFunc(ports, func(p messages.Port) bool { return p.Port == f.Port })
		if f.Pane != pane || f.Port == 0 || at >= 0 && f.listener != nil && f.listener.to.Addr == ports[at].Addr {
			return false
		}
		if f.listener != nil {
			f.listener.stopListening()
		}
		f.listener, f.problem = nil, ""
		unused++
		return unused > maxPanePorts
	})
	for _, port := range ports {
		if f := l.forwards.at(pane, port.Port); f.listener == nil {
			l.open(f, port.Addr)
		}
	}
}

// watchPorts is the far side of followPane.
func (r *roster) watchPorts(ctx context.Context, request messages.WatchPorts) (done messages.Done, err error) {
	var last *messages.Ports
	for ; err == nil; err = deadline.Sleep(ctx, time.Now().Add(portsPause)) {
		// A pane that is stopped has no ports, and may have them again.
		found, err := index.Do(ctx, r.index, messages.ListProcesses(request))
		if messages.CauseOf(err) == messages.CauseNoPane {
			return done, err
		}
		if last == nil || !slices.Equal(last.Ports, found.Ports) {
			last = &messages.Ports{Ports: found.Ports}
			if err := supervise.OriginOf(ctx).Stream.Send(*last); err != nil {
				return done, err
			}
		}
	}
	return done, err
}
