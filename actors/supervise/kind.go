package supervise

import (
	"context"
	"fmt"
	"log/slog"
	"reflect"
	"sync"

	"github.com/asynkron/protoactor-go/actor"

	"tty7/messages"
)

// A Kind is a sort of actor, whose state is an A. Its handlers are added by the files that hold
// them, before any actor is spawned.
type Kind[A any] struct {
	name       string
	afterPanic recovery
	inline     bool
	handlers   map[reflect.Type]func(*A, any, *Caller)
}

// A recovery is what becomes of an actor that has panicked.
type recovery int

const (
	restart recovery = iota // fresh state, and its children are stopped
	rebuild                 // fresh state, and its children go on
	resume                  // the same state, and its children go on
)

// Lifecycle messages, which a kind may handle with OnNote.
type (
	// Started is the first message, also after a restart.
	Started struct{}
	// Stopped is the last message of an actor that will not be restarted.
	Stopped struct{}
	// Handled follows each other message, for work that depends on what any of them changed.
	Handled struct{}
)

// NewKind has no handlers yet.
func NewKind[A any](name string) *Kind[A] {
	return &Kind[A]{name: name, handlers: map[reflect.Type]func(*A, any, *Caller){}}
}

// Resuming makes this kind carry on after a panic with its state as it is. It is for a parent whose
// children must not be stopped, as a restart would.
func (k *Kind[A]) Resuming() *Kind[A] {
	k.afterPanic = resume
	return k
}

// KeepingChildren makes a restart of this kind leave its children running.
func (k *Kind[A]) KeepingChildren() *Kind[A] {
	k.afterPanic = rebuild
	return k
}

// Inline lets an idle actor of this kind run in the goroutine of whoever sends it a message. It is for
// one that is on the path of every request and never waits: waking a goroutine costs more than its work.
func (k *Kind[A]) Inline() *Kind[A] {
	k.inline = true
	return k
}

func (k *Kind[A]) add(message reflect.Type, handler func(*A, any, *Caller)) {
	if k.handlers[message] != nil {
		panic(fmt.Sprintf("%s has two handlers for %s", k.name, message))
	}
	k.handlers[message] = handler
}

// OnSubscription handles a request whose caller may be answered later.
func OnSubscription[A, M any](kind *Kind[A], handle func(*A, M, *Caller)) {
	kind.add(reflect.TypeFor[M](), func(a *A, message any, caller *Caller) { handle(a, message.(M), caller) })
}

// OnRequest handles a request that is answered at once.
func OnRequest[A, M, Reply any](kind *Kind[A], handle func(*A, M) (Reply, error)) {
	OnSubscription(kind, func(a *A, message M, caller *Caller) {
		caller.Answer(handle(a, message))
	})
}

// OnNote handles a message that needs no answer. Asking it waits until it has been handled.
func OnNote[A, M any](kind *Kind[A], handle func(*A, M)) {
	OnSubscription(kind, func(a *A, message M, caller *Caller) {
		handle(a, message)
		caller.Reply(messages.Done{})
	})
}

// Self is an actor's view of itself, valid only in its handlers.
type Self struct {
	*Ref
	context actor.Context
}

// Log is the server's log.
func (s *Self) Log() *slog.Logger { return s.system.Log }

// Restarts counts the actor's panics so far.
func (s *Self) Restarts() int { return int(s.restarts.Load()) }

// SpawnRoot starts the actor at the top of a system.
func (k *Kind[A]) SpawnRoot(system *System, fresh func(*Self) *A) *Ref {
	ref, props := k.prepare(system, nil, "", fresh)
	system.actors.Root.Spawn(props.Configure(actor.WithGuardian(actor.NewRestartingStrategy())))
	return ref
}

// Spawn starts a child of the actor whose handler is running. fresh gives its state, and is called
// again at each restart. It must not panic: work that might belongs in the handler of Started.
func (k *Kind[A]) Spawn(parent *Self, id string, fresh func(*Self) *A) (ref *Ref) {
	k.SpawnAt(&ref, parent, id, fresh)
	return ref
}

// SpawnAt is Spawn for an actor that reads the variable in which its address is put.
func (k *Kind[A]) SpawnAt(ref **Ref, parent *Self, id string, fresh func(*Self) *A) {
	var props *actor.Props
	*ref, props = k.prepare(parent.system, parent.Ref, id, fresh)
	parent.context.Spawn(props)
}

// births holds, by ticket, the children that SpawnUnder is waiting to have started.
var births sync.Map

// SpawnUnder is Spawn for a job, which is in no actor's handler. fresh is how a child is given
// what no message can hold, such as a socket.
func (k *Kind[A]) SpawnUnder(parent *Ref, id string, fresh func(*Self) *A) (*Ref, error) {
	ticket := serials.Add(1)
	births.Store(ticket, func(self *Self) *Ref { return k.Spawn(self, id, fresh) })
	defer births.Delete(ticket)
	return Ask[*Ref](parent, spawnChild{ticket})
}

func (k *Kind[A]) prepare(system *System, parent *Ref, id string, fresh func(*Self) *A) (*Ref, *actor.Props) {
	ref := &Ref{system: system, parent: parent, kind: k.name, id: id, serial: serials.Add(1)}
	life, end := context.WithCancel(context.Background())
	ref.life = life
	running := &process[A]{kind: k, self: Self{Ref: ref}, fresh: fresh, end: end}
	return ref, actor.PropsFromProducer(
		func() actor.Actor { return running },
		actor.WithDispatcher(dispatcher{k.inline}),
		actor.WithSupervisor(actor.NewRestartingStrategy()),
		actor.WithOnInit(func(context actor.Context) {
			ref.pid = context.Self()
			living.Store(ref.serial, ref)
		}))
}
