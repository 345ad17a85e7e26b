package supervise

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

// ErrGone says that an actor stopped before it answered a request.
var ErrGone = errors.New("the actor has stopped")

// A Ref is an actor's address. It stays the same across restarts, and may be part of a message.
type Ref struct {
	system   *System
	parent   *Ref
	kind, id string
	// serial is the address as msgpack carries it. No two actors of a process share one.
	serial   int64
	restarts atomic.Int64
	// life ends when the actor has stopped.
	life  context.Context
	pid   *actor.PID
	table interface{ Takes(message any) bool }

	lock     sync.Mutex
	children map[childKey]*Ref
}

type childKey struct{ kind, id string }

// Takes reports whether the actor has a handler for the message. A nil Ref takes none.
func (r *Ref) Takes(message any) bool {
	return r != nil && r.table != nil && r.table.Takes(message)
}

func (r *Ref) String() string {
	if r.id == "" {
		return r.kind
	}
	return r.kind + "/" + r.id
}

// Tell sends a message and waits for nothing.
func (r *Ref) Tell(message any) { r.post(r.system.carry(message)) }

// Hand is Tell for a job. If the actor is idle, the job's own goroutine runs the handler.
func (r *Ref) Hand(message any) { r.post(handed{r.system.carry(message)}) }

func (r *Ref) post(envelope any) {
	if r.life.Err() == nil {
		r.system.actors.Root.Send(r.pid, envelope)
	}
}

// TellAfter sends a message later, unless the timer is stopped.
func (r *Ref) TellAfter(delay time.Duration, message any) *time.Timer {
	return time.AfterFunc(delay, func() { r.Tell(message) })
}

// Stop ends the actor and its children, ahead of what is in their mailboxes.
func (r *Ref) Stop() {
	if parent, key := r.parent, (childKey{r.kind, r.id}); parent != nil {
		parent.lock.Lock()
		if parent.children[key] == r {
			delete(parent.children, key)
		}
		parent.lock.Unlock()
	}
	if r.life.Err() == nil {
		r.system.actors.Root.Stop(r.pid)
	}
}

func (r *Ref) stopChildren() {
	r.lock.Lock()
	children := slices.Collect(maps.Values(r.children))
	r.lock.Unlock()
	for _, child := range children {
		child.Stop()
	}
	for _, child := range children {
		<-child.Gone()
	}
}

// Gone is closed once the actor has stopped.
func (r *Ref) Gone() <-chan struct{} { return r.life.Done() }

// OnStop has then called once the actor has stopped, unless cancel is called first.
func (r *Ref) OnStop(then func()) (cancel func() bool) { return context.AfterFunc(r.life, then) }

// Crash makes the actor panic, and returns once it is back.
func (r *Ref) Crash() error {
	r.Tell(crash{})
	_, err := Ask[any](r, ping{})
	return err
}
