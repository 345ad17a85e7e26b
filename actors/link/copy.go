package link

import (
	"context"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/messages"
)

// This file keeps a link's copy of the far index.
//
// The far server sends its index, and then says when that is out of date. The copy is read only while
//   - the far server has not said so,
//   - no client has heard from that server since the copy was asked for, so a caller sees its own changes, and
//   - the far side's pings come in time.
//
// Otherwise a list asks the far server.

// copyRest keeps a busy machine from spending its time on copies that nobody reads.
const copyRest = time.Second

type indexCopy struct {
	// fetch numbers the request that is open or was last. The index is nil until it has come, and once it is out of date.
	fetch   int64
	cancel  context.CancelFunc
	pending bool
	index   *messages.Index
	traffic uint64
	// problem is why the far server gave none.
	problem string
	backoff backoff
}

type (
	// getCopy is answered by a messages.Index, which is empty if the copy may be stale.
	getCopy struct{}
	refresh struct{ After int64 }
	copied  struct {
		Fetch int64
		Index messages.Index
	}
	outdated struct {
		Fetch   int64
		Failure messages.Failure
	}
)

func (l *link) getCopy(getCopy) (messages.Index, error) {
	switch {
	case l.session == nil || l.copy.pending || l.session.Quiet() || l.session.Lost():
	case l.copy.index != nil && l.copy.traffic == l.session.Traffic():
		return *l.copy.index, nil
	default:
		l.fetch()
	}
	return messages.Index{}, nil
}

func (l *link) dropCopy() {
	if l.copy.cancel != nil {
		l.copy.cancel()
	}
	l.copy = indexCopy{}
}

func (l *link) refresh(due refresh) {
	if due.After == l.copy.fetch && l.session != nil {
		l.fetch()
	}
}

// relayEnded looks again at a server that did not answer, since the client may have started or upgraded it.
func (l *link) relayEnded(relayEnded) {
	if l.copy.problem != "" && l.session != nil {
		l.fetch()
	}
}

func (l *link) fetch() {
	if l.copy.cancel != nil {
		l.copy.cancel()
	}
	self, session, label, id := l.self.Ref, l.session, l.label, l.number()
	ctx, cancel := context.WithCancel(l.self.Incarnation())
	l.copy.fetch, l.copy.cancel, l.copy.pending, l.copy.index, l.copy.traffic = id, cancel, true, nil, session.Traffic()
	self.Job(func(context.Context) {
		defer cancel()
		_, err := session.Call(ctx, messages.WatchIndex{}, func(message messages.Message) error {
			if far, is := message.(messages.Index); is {
				self.Tell(copied{id, far})
			}
			return nil
		})
		end := outdated{Fetch: id}
		if err != nil {
			end.Failure = messages.FailureOf(explain(ctx, label, err))
		}
		self.Tell(end)
	})
}

func (l *link) copied(c copied) {
	if c.Fetch == l.copy.fetch {
		l.copy.index, l.copy.pending, l.copy.problem, l.copy.backoff = &c.Index, false, "", backoff{}
		l.self.Wake()
	}
}

func (l *link) outdated(end outdated) {
	if end.Fetch != l.copy.fetch {
		return
	}
	pause := copyRest
	if end.Failure.Message != "" {
		pause = l.copy.backoff.next(0, end.Failure)
	}
	// A server that is cut off is most likely restarting, and the next request queues for it.
	if end.Failure.Cause != messages.CauseInterrupted {
		l.copy.problem = end.Failure.Message
	}
	l.copy.index, l.copy.pending = nil, false
	l.self.TellAfter(pause, refresh{end.Fetch})
}

// watchIndex is the far side of a fetch.
func (r *roster) watchIndex(ctx context.Context, _ messages.WatchIndex) (done messages.Done, err error) {
	seen, err := r.index.AwaitChange(ctx, 0)
	if err != nil {
		return done, err
	}
	workspaces, err := index.Do(ctx, r.index, messages.ListWorkspaces{})
	if err != nil {
		return done, err
	}
	agents, err := index.Do(ctx, r.index, messages.ListAgents{})
	if err != nil {
		return done, err
	}
	whole := messages.Index{Workspaces: &workspaces, Agents: &agents}
	if len(agents.Diagnostics) > 0 {
		whole.Agents = nil // Those tell of the agents' settings, which change unseen.
	}
	if err = supervise.OriginOf(ctx).Stream.Send(whole); err == nil {
		_, err = r.index.AwaitChange(ctx, seen)
	}
	return done, err
}
