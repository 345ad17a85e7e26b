package web

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"

	"tty7/cli/mirror"
	"tty7/client"
)

const (
	// maxRemembered is how many pages are kept for their next connection. The one unused longest goes first.
	maxRemembered = 8 * maxPages
	// maxJobs is how many verbs of a page, and how many reads of a connection, run at once.
	maxJobs = 64
)

var (
	errReadOnly = errors.New("this page is read-only")
	errBusy     = errors.New("not done: too many requests are unanswered")
)

// pages has those that may connect again, the one that connected last at the end.
type pages struct {
	lock sync.Mutex
	all  []*page
}

// find makes a new page if there is none with that id.
func (ps *pages) find(ctx context.Context, s *Server, id string) *page {
	ps.lock.Lock()
	defer ps.lock.Unlock()
	var p *page
	if at := slices.IndexFunc(ps.all, func(p *page) bool { return p.id == id }); at >= 0 {
		p = ps.all[at]
		ps.all = slices.Delete(ps.all, at, at+1)
	} else {
		p = &page{id: rand.Text(), server: s}
		p.ctx, p.forget = context.WithCancel(ctx)
		p.streams = mirror.NewStreams(p.ctx, s.client, p.report, func(work func()) { go work() })
	}
	if len(ps.all) >= maxRemembered {
		// At most maxPages are connected, so there is one.
		at := slices.IndexFunc(ps.all, (*page).away)
		ps.all[at].forget()
		ps.all = slices.Delete(ps.all, at, at+1)
	}
	ps.all = append(ps.all, p)
	return p
}

// A page makes one browser tab's changes, each once, whichever connection brings them.
type page struct {
	id      string
	server  *Server
	ctx     context.Context
	forget  context.CancelFunc
	streams *mirror.Streams

	lock       sync.Mutex
	connection *connection
	taken      uint64
	jobs       int
	// results stay until the browser has acknowledged the update that carried them. The first
	// `sent` of them are on their way.
	results []result
	sent    int
}

func (p *page) away() bool {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.connection == nil || p.connection.ctx.Err() != nil
}

// attach ends the last connection, which may not know yet that it is dead.
func (p *page) attach(c *connection) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.connection != nil {
		p.connection.end()
	}
	p.connection, p.sent = c, 0
}

// detach lets go of the connection's mirror and screens.
func (p *page) detach(c *connection) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.connection == c {
		p.connection = nil
	}
}

// news is what the connection has yet to send.
func (p *page) news(c *connection) (taken uint64, results []result) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.connection == c {
		results, p.sent = slices.Clone(p.results[p.sent:]), len(p.results)
	}
	return p.taken, results
}

// heard drops the oldest results, which the browser now has.
func (p *page) heard(c *connection, count int) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.connection == c {
		p.results, p.sent = p.results[count:], p.sent-count
	}
}

// tell needs the lock. A page that never listens does not get to fill the memory.
func (p *page) tell(r result) {
	if len(p.results) < 4*maxJobs {
		p.results = append(p.results, r)
	}
	if p.connection != nil {
		p.connection.wake()
	}
}

// take starts a change, unless it has been taken before. It never waits.
func (p *page) take(c *connection, id uint64, ch change) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if id <= p.taken || p.connection != c {
		return
	}
	p.taken = id
	machine, err := p.server.on(ch.Machine)
	switch {
	case err != nil:
	case p.server.readOnly:
		err = errReadOnly
	case ch.Input != nil:
		err = p.press(machine, ch.Pane, *ch.Input)
	case p.jobs >= maxJobs:
		err = errBusy
	default:
		p.jobs++
		go func() {
			done, err := ch.act(p.ctx, machine)
			p.lock.Lock()
			defer p.lock.Unlock()
			p.jobs--
			p.tell(done.answering(id, err))
			if done.Merged != nil && p.connection != nil {
				// Every other worktree now stands differently against the target, and no event says so.
				go p.connection.follower.Refresh()
			}
		}()
	}
	if ch.Input != nil {
		id = 0
	}
	if err != nil {
		p.tell(result{}.answering(id, err))
	}
}

func (p *page) press(machine *client.Client, pane uint64, input typed) error {
	data, err := input.bytes()
	if len(data) > 0 {
		p.streams.Type(mirror.Address{Machine: machine.Machine, Pane: pane}, data)
	}
	return err
}

// report tells of input that was not typed.
func (p *page) report(err error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.tell(result{Error: err.Error()})
}
