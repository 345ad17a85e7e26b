// Package mirror is a front end's copy of what the servers have: the layout, panes and agents of this
// machine and of the linked ones, and the screens of the panes that it watches.
//
// A Follower does the talking, in goroutines of its own, and posts Updates. The front end gives each to
// Mirror.Apply, in order, on the one goroutine that reads the Mirror. A server's events are applied as
// they come. What an event leaves out is listed afterwards, and only that part.
package mirror

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"tty7/messages"
)

// A Mirror is every machine's state. The zero value is empty and ready.
type Mirror struct {
	machines map[string]*Machine
	// Agents has those of all machines, in the inbox's order.
	Agents []Agent
}

// An Update is news of one machine. Its parts are applied in the order in which they are declared.
type Update struct {
	// Machine is a link's name, or empty for this machine.
	Machine string
	// Problem says why the machine cannot be followed now. Any later update but one of Work ends that.
	Problem error
	// Unlinked says that the machine is to be forgotten.
	Unlinked bool

	Events []messages.Event

	Workspaces *messages.Workspaces
	Trees      []messages.Tree
	// AllPanes replaces every row, Panes replaces some, and Gone removes some.
	AllPanes *messages.Panes
	Panes    []messages.Pane
	Gone     []uint64
	Agents   *messages.Agents
	Work     *WorkNews
}

// Machine is empty, and not nil, for one of which nothing is known yet.
func (m *Mirror) Machine(name string) *Machine {
	if m.machines[name] == nil {
		if m.machines == nil {
			m.machines = map[string]*Machine{}
		}
		m.machines[name] = &Machine{
			Name: name, Trees: map[string]messages.Tree{}, Panes: map[uint64]messages.Pane{},
			checkouts: map[string]messages.Checkout{}, checkoutAt: map[string]string{}, ports: map[uint64][]int{},
		}
	}
	return m.machines[name]
}

// Machines has this one first, and then the linked ones by name.
func (m *Mirror) Machines() []*Machine {
	return slices.SortedFunc(maps.Values(m.machines), func(a, b *Machine) int { return cmp.Compare(a.Name, b.Name) })
}

// Apply takes an update, and returns the agents that have just started to wait or finished a turn.
func (m *Mirror) Apply(update Update) (news []Agent) {
	machine := m.Machine(update.Machine)
	before, known := machine.agents, machine.agentsListed
	machine.apply(update)
	if update.Unlinked {
		machine.agents = nil
		delete(m.machines, update.Machine)
	}
	if reflect.DeepEqual(before, machine.agents) {
		return nil
	}
	for _, agent := range machine.agents {
		same := func(old Agent) bool {
			return old.Pane == agent.Pane && old.Status == agent.Status && old.Since == agent.Since
		}
		if known && agent.Offline == "" && (agent.Waiting() || agent.Status == messages.StateDone) && !slices.ContainsFunc(before, same) {
			news = append(news, agent)
		}
	}
	others := slices.DeleteFunc(slices.Clone(m.Agents), func(agent Agent) bool { return agent.Machine == update.Machine })
	m.Agents = append(others, machine.agents...)
	slices.SortFunc(m.Agents, ByUrgency)
	return news
}

// Text is what the pointer holds, or empty.
func Text(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
