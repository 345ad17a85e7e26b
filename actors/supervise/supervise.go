// Package supervise is how tty7 uses protoactor: typed handlers, answers that survive a panic,
// deadlines, and jobs.
//
// Every actor is restarted after every panic, however often, because giving up would cost a user's
// panes. It comes back with fresh state, and keeps its address, mailbox, children, jobs and queue.
// The message that caused the panic is not delivered again, and whoever asked it gets a failure.
//
// A message is a plain value: exported fields of numbers, text, times, slices, maps, other plain
// values and addresses (*Ref). Its sender must not change it afterwards. See EncodeVariable.
package supervise

import (
	"cmp"
	"log/slog"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"tty7/messages"
)

// A System is a tree of actors.
type System struct {
	Log *slog.Logger

	actors *actor.ActorSystem
	// supervisor restarts every actor. In protoactor's own tree a restart would stop the actor's
	// children, so that one panic could cost every pane.
	supervisor actor.SupervisorStrategy
	encodes    bool
}

var serials atomic.Int64

// NewSystem has no actors yet.
func NewSystem(log *slog.Logger) *System {
	// protoactor would log undelivered messages whole, and those hold secrets and environments.
	silent := actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) })
	// An undelivered message starts a goroutine that lives for this interval, to count for that log.
	actors := actor.NewActorSystem(silent, actor.WithDeadLetterThrottleInterval(time.Millisecond))
	shrink(actors.ProcessRegistry.LocalPIDs)
	return &System{Log: log, actors: actors, supervisor: actor.NewRestartingStrategy(), encodes: os.Getenv(EncodeVariable) == "1"}
}

// shrink leaves the registry 32 of its 32,768 maps. Each keeps memory for good once an actor has
// been in it, which in a server with an actor for each connection comes to 12 MB. protoactor
// has no option for this, so TestTheRegistryIsAsShrinkExpects guards what it relies on.
func shrink(registry *actor.SliceMap) {
	first := registry.LocalPIDs[0]
	for _, bucket := range registry.LocalPIDs[1:] {
		bucket.IterCb(first.Set)
	}
	registry.LocalPIDs = slices.Clone(registry.LocalPIDs[:1])
}

// Actors lists the living actors, oldest and therefore parents first.
func (s *System) Actors() []messages.Actor {
	refs := slices.SortedFunc(s.refs, func(a, b *Ref) int { return cmp.Compare(a.serial, b.serial) })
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
	for ref := range s.refs {
		if ref.kind == kind && ref.id == id {
			return ref, true
		}
	}
	return nil, false
}

func (s *System) refs(yield func(*Ref) bool) {
	for _, ref := range living.Range {
		if ref := ref.(*Ref); ref.system == s && !yield(ref) {
			return
		}
	}
}
