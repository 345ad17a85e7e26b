// Package links holds the links to other machines: an actor for the list, and under it one a link.
//
// The list is in the store, so a restart of the server dials every link again.
// A link's actor is the proxy of the far server: others ask, watch and subscribe through it (proxy.go).
// Only a client's own connection passes by it, as bytes under the link's flow control.
package link

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"tty7/actors/supervise"
	"tty7/internal/ssh"
	"tty7/internal/store"
	"tty7/messages"
)

// Links is how others reach the actors.
type Links struct{ Actor *supervise.Ref }

type (
	everyLink struct{}
	find      struct{ Address string }
	// admit asks whether a target may be added, before the work of dialling it.
	admit struct{ Target ssh.Target }
	add   struct{ Route route }
)

// An entry is a link's actor and the names that it answers to.
type entry struct {
	Target ssh.Target
	Actor  *supervise.Ref
}

// roster is the actor for the list. A link is known by its label: its name, or else its key.
type roster struct {
	self    *supervise.Self
	store   *store.Store
	entries map[string]entry
	// subscribers get the events of every link, also of those that are added later.
	subscribers *[]Subscribe
}

var rosterKind = supervise.NewKind("links",
	supervise.Task(func(r *roster, ctx context.Context, request messages.ConnectMachine) (messages.Machine, error) {
		return (&Links{r.self.Ref}).Connect(ctx, request)
	}),
	supervise.Task(func(r *roster, _ context.Context, _ messages.ListMachines) (messages.Machines, error) {
		return (&Links{r.self.Ref}).List()
	}),
	supervise.Request((*roster).remove),
	supervise.Request(func(r *roster, _ everyLink) ([]entry, error) { return r.sorted(), nil }),
	supervise.Request((*roster).find),
	supervise.Request((*roster).admit),
	supervise.Request((*roster).add),
	supervise.Note((*roster).subscribe),
	supervise.Note((*roster).load),
)

// Spawn starts the actors, which dial the stored links.
func Spawn(parent *supervise.Ref, db *store.Store) *Links {
	subscribers := new([]Subscribe)
	return &Links{rosterKind.Spawn(parent, "", func(self *supervise.Self) *roster {
		return &roster{self: self, store: db, entries: map[string]entry{}, subscribers: subscribers}
	})}
}

func (r *roster) subscribe(s Subscribe) {
	*r.subscribers = append(*r.subscribers, s)
	for _, e := range r.entries {
		e.Actor.Tell(s)
	}
}

func (r *roster) load(supervise.Started) {
	stored, err := r.store.Links()
	if err != nil {
		r.self.Log().Error("cannot read the stored links", "error", err)
	}
	for _, row := range stored {
		target := ssh.Target(row)
		if running := linkKind.Child(r.self.Ref, target.Label()); running != nil {
			r.entries[target.Label()] = entry{target, running}
		} else {
			r.start(route{Target: target})
		}
	}
}

func (r *roster) start(first route) {
	ref := spawnLink(r.self.Ref, first)
	r.entries[first.Target.Label()] = entry{first.Target, ref}
	for _, s := range *r.subscribers {
		ref.Tell(s)
	}
}

func (r *roster) sorted() []entry {
	return slices.SortedFunc(maps.Values(r.entries), func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Target.Key, b.Target.Key), cmp.Compare(a.Target.Name, b.Target.Name))
	})
}

func (r *roster) find(request find) (entry, error) {
	if found, ok := r.entries[request.Address]; ok {
		return found, nil
	}
	found := slices.DeleteFunc(r.sorted(), func(e entry) bool { return !e.Target.AnswersTo(request.Address) })
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		return entry{}, messages.CauseLinkDown.Failf("no machine %q is linked; `tty7 machine ls` lists them, and `tty7 machine connect` adds one", request.Address)
	}
	var labels []string
	for _, e := range found {
		labels = append(labels, e.Target.Label())
	}
	return entry{}, messages.Failf("machine %q is ambiguous; use one of %s", request.Address, strings.Join(labels, ", "))
}

// admit returns the target as it will be stored: linked anew without a name, it keeps its old one.
func (r *roster) admit(request admit) (ssh.Target, error) {
	target := request.Target
	if old, err := r.find(find{target.Key}); err == nil && target.Name == "" {
		target.Name = old.Target.Name
	}
	if old, taken := r.entries[target.Label()]; taken && old.Target.Key != target.Key {
		return target, messages.Failf("%q is already the link to %s; choose another --name, or disconnect that first", target.Label(), old.Target.Key)
	}
	return target, nil
}

func (r *roster) add(request add) (messages.Machine, error) {
	target, err := r.admit(admit{request.Route.Target})
	if err != nil {
		return messages.Machine{}, err
	}
	request.Route.Target = target
	// A link that gains a name takes the place of the one that had none.
	var replaced string
	if unnamed, ok := r.entries[target.Key]; ok && unnamed.Target.Name == "" && target.Label() != target.Key {
		replaced = target.Key
	}
	if err := r.store.PutLink(target.Label(), store.Link(target), replaced); err != nil {
		return messages.Machine{}, err
	}
	r.stop(replaced)
	if old, ok := r.entries[target.Label()]; ok {
		old.Actor.Tell(request.Route)
	} else {
		r.start(request.Route)
	}
	return describe(target, nil), nil
}

func (r *roster) remove(request messages.DisconnectMachine) (messages.Machine, error) {
	found, err := r.find(find{request.Name})
	if err == nil {
		err = r.store.RemoveLink(found.Target.Label())
	}
	if err != nil {
		return messages.Machine{}, err
	}
	r.stop(found.Target.Label())
	return describe(found.Target, errDisconnected), nil
}

func (r *roster) stop(label string) {
	if old, ok := r.entries[label]; ok {
		delete(r.entries, label)
		old.Actor.Stop()
	}
}

func describe(target ssh.Target, down error) messages.Machine {
	machine := messages.Machine{Key: target.Key, Kind: target.Kind(), Connected: down == nil, Name: messages.OrNull(target.Name)}
	if down != nil {
		machine.Reason = new(down.Error())
	}
	return machine
}
