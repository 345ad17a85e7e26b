// Package link holds the links to other machines: an actor for the list of them, and under it one for each.
//
// The list is in the store, so every link is dialled again after a restart. A link's actor is the proxy of the far
// root (proxy.go), has a copy of its index (copy.go) and owns its forwards (forward.go).
package link

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/ssh"
	"tty7/internal/store"
	"tty7/messages"
)

// Links is how others reach the actors.
type Links struct {
	Actor *supervise.Ref
	index index.Client
}

// A roster is the actor for the list. A link is known by its label: its name, or else its key.
type roster struct {
	Links
	self    *supervise.Self
	store   *store.Store
	entries map[string]*entry
	changes uint64
}

type entry struct {
	member
	target ssh.Target
}

type (
	// A member is a machine as its link last reported it. This machine has no Actor.
	member struct {
		Machine  messages.Machine
		Actor    *supervise.Ref
		Identity string
	}
	// awaitRoll is answered by a roll, once its Version is not Seen. That is never 0.
	awaitRoll struct{ Seen uint64 }
	// A roll has this machine, and then the linked ones by key.
	roll struct {
		Version uint64
		Members []member
	}
	// find is answered by the member that an address names.
	find struct{ Address string }
	// dialTarget is a messages.ConnectMachine whose route has been checked.
	dialTarget struct {
		Target  ssh.Target
		Request messages.ConnectMachine
	}
	// linkFor is answered by the actor that is to dial a target, and dropUnstored ends one that has failed to.
	linkFor      struct{ Target ssh.Target }
	dropUnstored struct{ Label string }
	// add stores a link that has been dialled. It is answered by the []*supervise.Ref of any that it replaces.
	add struct {
		Target ssh.Target
		Actor  *supervise.Ref
	}
	reported    member
	reportAgain struct{}
)

var rosterKind = supervise.NewKind("links",
	supervise.Task((*roster).resolve),
	supervise.Subscription((*roster).disconnect),
	supervise.Request(func(r *roster, _ messages.ListMachines) (messages.Machines, error) {
		return messages.Machines{Machines: r.roll().machines()}, nil
	}),
	supervise.Task((*roster).listEverywhere),
	supervise.Task((*roster).followMachines),
	supervise.Task((*roster).listForwards),
	toLink(func(r relay) string { return r.Hello.Machine }),
	toLink(func(r messages.AddForward) string { return r.Target.Machine }),
	toLink(func(r messages.RemoveForward) string { return r.Target.Machine }),

	// What the links of other machines ask of this one.
	supervise.Task((*roster).watchIndex),
	supervise.Task((*roster).watchPorts),

	// What its jobs and its links ask and say.
	supervise.Subscription((*roster).dialTarget),
	supervise.Request((*roster).linkFor),
	supervise.Note((*roster).dropUnstored),
	supervise.Subscription((*roster).add),
	supervise.Request(func(r *roster, request find) (member, error) { return r.find(request.Address) }),
	supervise.Subscription((*roster).awaitRoll),
	supervise.Note((*roster).reported),

	supervise.Note((*roster).load),
)

// toLink is the row for a request that is forwarded to the link of the machine that it names.
func toLink[Request any](machine func(Request) string) supervise.Handler[roster] {
	return supervise.Subscription(func(r *roster, request Request, caller *supervise.Caller) {
		if found, err := r.find(machine(request)); err != nil {
			caller.Fail(err)
		} else {
			caller.Forward(found.Actor, request)
		}
	})
}

// Spawn starts the actors, which dial the stored links.
func Spawn(root index.Client, db *store.Store) *Links {
	return &Links{index: root, Actor: rosterKind.Spawn(root.Root, "", func(self *supervise.Self) *roster {
		return &roster{Links: Links{self.Ref, root}, self: self, store: db, entries: map[string]*entry{}}
	})}
}

// Label is the id of the actor of the link that an address names.
func (l *Links) Label(address string) (string, error) {
	found, err := supervise.Ask[member](l.Actor, find{address})
	return found.Machine.Label(), err
}

func (r *roster) load(supervise.Started) {
	stored, err := r.store.Links()
	if err != nil {
		r.self.Log().Error("cannot read the stored links", "error", err)
	}
	for _, row := range stored {
		target := ssh.Target(row)
		actor := r.child(target.Label())
		r.entries[target.Label()] = &entry{member{down(describe(target), errFirstDial.Error()), actor, target.Identity}, target}
		actor.Tell(reportAgain{})
	}
}

func down(machine messages.Machine, reason string) messages.Machine {
	machine.Connected, machine.Stale, machine.Reason = false, false, &reason
	return machine
}

func (r *roster) child(label string) *supervise.Ref {
	if running := linkKind.Child(r.self.Ref, label); running != nil {
		return running
	}
	return spawnLink(r.self.Ref, r.store, label)
}

func (r *roster) changed() {
	r.changes++
	r.self.Wake()
}

func (r *roster) reported(now reported) {
	if known := r.entries[now.Machine.Label()]; known != nil && known.Actor == now.Actor {
		known.member = member(now)
		r.changed()
	}
}

func (r *roster) version() uint64 { return uint64(r.self.Restarts())<<32 + r.changes + 1 }

func (r *roster) awaitRoll(wait awaitRoll, caller *supervise.Caller) {
	if wait.Seen == r.version() {
		r.self.Park(caller, wait)
	} else {
		caller.Reply(r.roll())
	}
}

func (r *roster) roll() roll {
	members := make([]member, 1, 1+len(r.entries))
	members[0].Machine = messages.Machine{Key: messages.MachineLocal, Kind: messages.MachineLocal, Connected: true}
	for _, e := range slices.SortedFunc(maps.Values(r.entries), byKey) {
		members = append(members, e.member)
	}
	return roll{r.version(), members}
}

func byKey(a, b *entry) int {
	return cmp.Or(cmp.Compare(a.target.Key, b.target.Key), cmp.Compare(a.target.Name, b.target.Name))
}

func (r roll) machines() []messages.Machine {
	machines := make([]messages.Machine, len(r.Members))
	for i, one := range r.Members {
		machines[i] = one.Machine
	}
	return machines
}

func (r *roster) find(address string) (member, error) {
	if found := r.entries[address]; found != nil {
		return found.member, nil
	}
	var labels []string
	for label, e := range r.entries {
		if e.target.AnswersTo(address) {
			labels = append(labels, label)
		}
	}
	switch slices.Sort(labels); len(labels) {
	case 1:
		return r.entries[labels[0]].member, nil
	case 0:
		return member{}, messages.CauseLinkDown.Failf("no machine %q is linked; `tty7 machine ls` lists them, and `tty7 machine connect` adds one", address)
	}
	return member{}, messages.Failf("machine %q is ambiguous; use one of %s", address, strings.Join(labels, ", "))
}

// receipt goes into the transaction of a change. So a request that is sent Again after a crash is given its
// answer if the change was stored, and has done nothing that counts if it was not.
func receipt(caller *supervise.Caller, reply messages.Message) []store.Receipt {
	key := supervise.OriginOf(caller.Context()).Key
	outcome, err := messages.Marshal(reply)
	if key == "" || err != nil {
		return nil
	}
	return []store.Receipt{{Key: key, Outcome: outcome}}
}

// repeatAnswer gives a request that has come Again the answer that was stored for it, if there is one.
func repeatAnswer(db *store.Store, caller *supervise.Caller) bool {
	origin := supervise.OriginOf(caller.Context())
	if !origin.Again {
		return false
	}
	outcomes, _ := db.Receipts()
	reply, err := messages.Unmarshal(outcomes[origin.Key])
	if err == nil {
		caller.Reply(reply)
	}
	return err == nil
}

// resolve is the first step of a connect, which links a machine or links it anew.
func (r *roster) resolve(ctx context.Context, request messages.ConnectMachine) (messages.Machine, error) {
	target, err := ssh.Resolve(ctx, request.Route, request.Env)
	if err != nil {
		return messages.Machine{}, err
	}
	return supervise.Await[messages.Machine](ctx, r.Actor, dialTarget{target, request})
}

// dialTarget queues behind any other connect of the same label. Nothing is stored unless the far server answers.
func (r *roster) dialTarget(d dialTarget, caller *supervise.Caller) {
	if repeatAnswer(r.store, caller) {
		return
	}
	if old, err := r.find(d.Target.Key); err == nil && d.Target.Name == "" {
		d.Target.Name = r.entries[old.Machine.Label()].target.Name // Linked anew without a name, it keeps its old one.
	}
	self := r.Actor
	r.self.Enqueue(supervise.Operation{Caller: caller, Groups: []string{d.Target.Label()}, Parallel: true, Run: func(ctx context.Context, _ supervise.Turn) (any, error) {
		actor, err := supervise.Ask[*supervise.Ref](self, linkFor{d.Target})
		if err != nil {
			return nil, err
		}
		defer self.Tell(dropUnstored{d.Target.Label()})
		if d.Request.Install {
			if err := ssh.Install(ctx, d.Target, d.Request.Env, d.Request.Archive); err != nil {
				return nil, err
			}
		}
		return supervise.Await[messages.Machine](ctx, actor, connect{d.Target, d.Request.Env})
	}})
}

func (r *roster) linkFor(request linkFor) (*supervise.Ref, error) {
	label := request.Target.Label()
	if old := r.entries[label]; old != nil && old.target.Key != request.Target.Key {
		return nil, messages.Failf("%q is already the link to %s; choose another --name, or disconnect that first", label, old.target.Key)
	}
	return r.child(label), nil
}

func (r *roster) dropUnstored(drop dropUnstored) {
	if actor := linkKind.Child(r.Actor, drop.Label); actor != nil && r.entries[drop.Label] == nil {
		actor.Stop()
	}
}

func (r *roster) add(request add, caller *supervise.Caller) {
	target, label := request.Target, request.Target.Label()
	if linkKind.Child(r.Actor, label) != request.Actor {
		caller.Fail(messages.Failf("%s was disconnected while it was being connected", label))
		return
	}
	// A link that gains a name takes the place of the one that had none.
	var replaced string
	if unnamed := r.entries[target.Key]; unnamed != nil && unnamed.target.Name == "" && label != target.Key {
		replaced = target.Key
	}
	if err := r.store.PutLink(label, store.Link(target), replaced, receipt(caller, describe(target))...); err != nil {
		caller.Fail(err)
		return
	}
	if r.entries[label] == nil {
		r.entries[label] = &entry{member: member{down(describe(target), errFirstDial.Error()), request.Actor, target.Identity}}
	}
	r.entries[label].target = target
	caller.Reply(r.remove(replaced))
}

func (r *roster) disconnect(request messages.DisconnectMachine, caller *supervise.Caller) {
	if repeatAnswer(r.store, caller) {
		return
	}
	found, err := r.find(request.Name)
	was := down(found.Machine, "it was disconnected")
	if err == nil {
		err = r.store.RemoveLink(was.Label(), receipt(caller, was)...)
	}
	if err != nil {
		caller.Fail(err)
		return
	}
	r.remove(was.Label())
	r.self.Serve(caller, func(context.Context) (any, error) {
		<-found.Actor.Gone() // Its ports are free from then on.
		return was, nil
	})
}

func (r *roster) remove(label string) (stopping []*supervise.Ref) {
	if old := r.entries[label]; old != nil {
		delete(r.entries, label)
		old.Actor.Stop()
		stopping = append(stopping, old.Actor)
	}
	r.changed()
	return stopping
}
