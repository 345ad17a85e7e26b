package supervise

import (
	"context"
	"fmt"
	"log/slog"
	"reflect"

	"github.com/asynkron/protoactor-go/actor"

	"tty7/messages"
)

// A Kind is a sort of actor, whose state is an A, with the table of all that it accepts.
type Kind[A any] struct {
	name     string
	inline   bool
	handlers map[reflect.Type]func(*A, any, *Caller)
}

// A Handler is one row of a kind's table.
type Handler[A any] struct {
	message reflect.Type
	handle  func(*A, any, *Caller)
}

// Lifecycle messages, which a table may have as notes.
type (
	// Started is the first message, also after a restart. Its handler rebuilds the actor's state.
	Started struct{}
	// Stopped is the last message of an actor that will not be restarted.
	Stopped struct{}
	// Handled follows each other message, for work that depends on what any of them changed.
	Handled struct{}
)

// NewKind makes a kind from its table.
func NewKind[A any](name string, table ...Handler[A]) *Kind[A] {
	k := &Kind[A]{name: name, handlers: make(map[reflect.Type]func(*A, any, *Caller), len(table))}

	for _, row := range table {
		if k.handlers[row.message] != nil {
			panic(fmt.Sprintf("%s has two handlers for %s", name, row.message))
		}
		k.handlers[row.message] = row.handle
	}
	return k
}

// Takes reports whether the table has a row for the message.
func (k *Kind[A]) Takes(message any) bool { return k.handlers[reflect.TypeOf(message)] != nil }

// Inline makes every Tell to an actor of this kind a Hand, even another actor's. It is for one whose
// handlers all take microseconds.
func (k *Kind[A]) Inline() *Kind[A] {
	k.inline = true
	return k
}

// Subscription is a request whose caller may be answered later, or passed on.
func Subscription[M, A any](handle func(*A, M, *Caller)) Handler[A] {
	return Handler[A]{reflect.TypeFor[M](), func(a *A, message any, caller *Caller) { handle(a, message.(M), caller) }}
}

// Request is a request that is answered at once.
func Request[M, A, Reply any](handle func(*A, M) (Reply, error)) Handler[A] {
	return Subscription(func(a *A, message M, caller *Caller) { caller.Answer(handle(a, message)) })
}

// Note is a message that needs no answer. Asking it waits until it has been handled.
func Note[M, A any](handle func(*A, M)) Handler[A] {
	return Subscription(func(a *A, message M, caller *Caller) {
		handle(a, message)
		caller.Reply(messages.Done{})
	})
}

// Task is a request that a job answers. The job must touch only those fields of the actor that never change.
func Task[M, A, Reply any](work func(*A, context.Context, M) (Reply, error)) Handler[A] {
	return Handler[A]{reflect.TypeFor[M](), func(a *A, message any, caller *Caller) {
		caller.holder.Serve(caller, func(ctx context.Context) (any, error) { return work(a, ctx, message.(M)) })
	}}
}

// Self is an actor's view of itself, valid only in its handlers.
type Self struct {
	*Ref
	// queue is nil until the first operation.
	queue *queue
	// parked and incarnation are nil until they are used.
	parked      map[*Caller]any
	incarnation *incarnation
}

// Log is the server's log.
func (r *Ref) Log() *slog.Logger { return r.system.Log }

// Restarts counts the actor's panics so far.
func (s *Self) Restarts() int { return int(s.restarts.Load()) }

// SpawnRoot starts the actor at the top of a system.
func (k *Kind[A]) SpawnRoot(system *System, fresh func(*Self) *A) *Ref {
	return k.spawn(&Ref{system: system}, fresh)
}

// Spawn starts a child, which stops when its parent does. fresh gives its state, and is called again
// at each restart. It must not panic: work that might belongs in the handler of Started.
func (k *Kind[A]) Spawn(parent *Ref, id string, fresh func(*Self) *A) *Ref {
	return k.spawn(&Ref{system: parent.system, parent: parent, id: id}, fresh)
}

// Child finds the parent's child of this kind and id. It is nil if there is none, or it has been told to stop.
func (k *Kind[A]) Child(parent *Ref, id string) *Ref {
	parent.lock.Lock()
	defer parent.lock.Unlock()
	return parent.children[childKey{k.name, id}]
}

// Children maps the id of each of the parent's children of this kind to its address.
func (k *Kind[A]) Children(parent *Ref) map[string]*Ref {
	parent.lock.Lock()
	defer parent.lock.Unlock()
	found := map[string]*Ref{}
	for key, child := range parent.children {
		if key.kind == k.name {
			found[key.id] = child
		}
	}
	return found
}

func (k *Kind[A]) spawn(ref *Ref, fresh func(*Self) *A) *Ref {
	life, end := context.WithCancel(context.Background())
	ref.kind, ref.table, ref.serial, ref.life = k.name, k, serials.Add(1), life
	running := &process[A]{kind: k, self: Self{Ref: ref}, fresh: fresh, end: end}
	ref.system.actors.Root.Spawn(actor.PropsFromProducer(
		func() actor.Actor { return running },
		actor.WithMailbox(func() actor.Mailbox { return newMailbox(k.inline) }),
		actor.WithGuardian(ref.system.supervisor),
		actor.WithOnInit(func(context actor.Context) { ref.register(context.Self()) })))
	return ref
}

// register makes the actor known before it has its first message.
func (r *Ref) register(pid *actor.PID) {
	r.pid = pid
	living.Store(r.serial, r)
	if r.parent == nil {
		return
	}
	r.parent.lock.Lock()
	defer r.parent.lock.Unlock()
	if r.parent.children == nil {
		r.parent.children = map[childKey]*Ref{}
	}
	r.parent.children[childKey{r.kind, r.id}] = r
}
