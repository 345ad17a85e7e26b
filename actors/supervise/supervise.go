// Package supervise is how tty7 uses protoactor: typed handlers, answers that survive a panic, and
// one supervision strategy.
//
// Every actor is restarted after every panic, however often, because giving up would cost a user's
// panes. A restart gives the actor fresh state, keeps its mailbox, and stops its children. The
// message that caused the panic is not delivered again, and whoever asked it gets a failure.
package supervise

import (
	"cmp"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"tty7/messages"
)

// A System is a tree of actors.
type System struct {
	Log *slog.Logger

	actors *actor.ActorSystem
	refs   sync.Map // of *Ref, to nothing
	born   atomic.Int64
}

// NewSystem has no actors yet.
func NewSystem(log *slog.Logger) *System {
	// protoactor would log undelivered messages whole, and those hold secrets and environments.
	silent := actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) })
	// An undelivered message starts a goroutine that lives for this interval, to count for that log.
	actors := actor.NewActorSystem(silent, actor.WithDeadLetterThrottleInterval(time.Millisecond))
	shrink(actors.ProcessRegistry.LocalPIDs)
	return &System{Log: log, actors: actors}
}

// shrink leaves the registry 32 of its 32,768 maps. Each keeps memory for good once an actor has
// been in it, which in a server with an actor for each connection comes to 12 MB.
func shrink(registry *actor.SliceMap) {
	first := registry.LocalPIDs[0]
	for _, bucket := range registry.LocalPIDs[1:] {
		bucket.IterCb(first.Set)
	}
	registry.LocalPIDs = slices.Clone(registry.LocalPIDs[:1])
}

// Actors lists the living actors, oldest and therefore parents first.
func (s *System) Actors() []messages.Actor {
	var refs []*Ref
	for ref := range s.refs.Range {
		refs = append(refs, ref.(*Ref))
	}
	slices.SortFunc(refs, func(a, b *Ref) int { return cmp.Compare(a.birth, b.birth) })
	rows := make([]messages.Actor, len(refs))
	for i, ref := range refs {
		rows[i] = messages.Actor{Kind: ref.kind, ID: ref.id, Restarts: int(ref.restarts.Load())}
		if ref.parent != nil {
			rows[i].Parent = new(ref.parent.String())
		}
	}
	return rows
}

// Find returns the living actor of this kind and id.
func (s *System) Find(kind, id string) (*Ref, bool) {
	for ref := range s.refs.Range {
		if ref := ref.(*Ref); ref.kind == kind && ref.id == id {
			return ref, true
		}
	}
	return nil, false
}
