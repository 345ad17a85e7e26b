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

const (
	// A copy that is out of date is fetched again after copyRest, or after idleRest if nobody has asked for it.
	// So a busy machine does not spend its time on copies.
	copyRest, idleRest = time.Second, 30 * time.Second
	// agentsLife is how long a list that has agents is good. Their rows tell of checkouts, which change unseen.
	agentsLife = 5 * time.Second
)

type indexCopy struct {
	// fetch numbers the request that is open or was last. The index is nil until it has come, and once it is out of date.
	fetch   int64
	cancel  context.CancelFunc
	pending bool
	index   *messages.Index
	traffic uint64
	fetched time.Time
	wanted  bool
	// problem is why the far server gave none.
	problem string
	backoff backoff
}

type (
	// getCopy is answered by a messages.Index of only the Agents or the Workspaces, which is empty if the copy may be stale.
	getCopy struct{ Agents bool }
	refresh struct{ After int64 }
	copied  struct {
		Fetch int64
		Index messages.Index
	}
	unwatched struct {
		Fetch   int64
		Failure messages.Failure
	}
)

func (l *link) getCopy(get getCopy) (messages.Index, error) {
	l.copy.wanted = true
	switch far := l.copy.index; {
	case l.session == nil || l.copy.pending || !l.session.Current():
	case far == nil || l.copy.traffic != l.session.Traffic():
		l.fetch()
	case !get.Agents:
		return messages.Index{Workspaces: far.Workspaces}, nil
	case far.Agents != nil && len(far.Agents.Agents) > 0 && time.Since(l.copy.fetched) > agentsLife:
		l.fetch()
	default:
		return messages.Index{Agents: far.Agents}, nil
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
	l.copy.fetched = time.Now()
	self.Job(func(context.Context) {
		defer cancel()
		_, err := session.Call(ctx, messages.WatchIndex{}, func(message messages.Message) error {
			if far, is := message.(messages.Index); is {
				self.Tell(copied{id, far})
			}
			return nil
		})
		end := unwatched{Fetch: id}
		if err != nil {
			end.Failure = messages.FailureOf(explain(ctx, label, err))
		}
		self.Tell(end)
	})
}

func (l *link) copied(c copied) {
	switch {
	case c.Fetch != l.copy.fetch:
	case c.Index != messages.Index{}:
		l.copy.index, l.copy.pending, l.copy.problem, l.copy.backoff = &c.Index, false, "", backoff{}
		l.self.Wake()
	case l.copy.wanted:
		l.copy.index, l.copy.wanted = nil, false
		l.self.TellAfter(copyRest, refresh{c.Fetch})
	default:
		l.copy.index = nil
		l.self.TellAfter(idleRest, refresh{c.Fetch})
	}
}

func (l *link) unwatched(end unwatched) {
	if end.Fetch != l.copy.fetch {
		return
	}
	// A server that is cut off is most likely restarting, and the next request queues for it.
	if end.Failure.Cause != messages.CauseInterrupted {
		l.copy.problem = end.Failure.Message
	}
	l.copy.index, l.copy.pending = nil, false
	l.self.TellAfter(l.copy.backoff.next(0, end.Failure), refresh{end.Fetch})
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
	far := supervise.OriginOf(ctx).Stream
	if err = far.Send(whole); err == nil {
		_, err = r.index.AwaitChange(ctx, seen)
	}
	if err == nil && far.Send(messages.Index{}) == nil {
		<-ctx.Done() // While the stream is open the link knows that this server runs.
	}
	return done, err
}
