package messages

import (
	"reflect"
	"slices"
	"strings"
)

// A Happening is a change that someone may want to be called for. `[[on]]` and `events --kind` name them.
type Happening string

// The happenings.
const (
	AgentWaiting  Happening = "agent.waiting"
	AgentDone     Happening = "agent.done"
	CommandFailed Happening = "command.failed"
	PaneExited    Happening = "pane.exited"
	PaneBell      Happening = "pane.bell"
)

// Happenings lists them all.
func Happenings() []Happening {
	return []Happening{AgentWaiting, AgentDone, CommandFailed, PaneExited, PaneBell}
}

// Happened lists what the event tells of.
func (e Event) Happened() []Happening {
	if facts := e.Facts(); facts != nil && facts.Happened != "" {
		return []Happening{facts.Happened}
	}
	if e.Command != nil && e.Command.Exit != nil && *e.Command.Exit != 0 {
		return []Happening{CommandFailed}
	}
	return nil
}

// Facts is the event's change in a pane's facts, if it is one.
func (e Event) Facts() *PaneFactsChanged {
	if e.Layout == nil {
		return nil
	}
	return e.Layout.Delta.PaneFacts
}

// An EventFilter keeps the events that are about one of Panes and of one of Kinds. An empty list keeps all.
type EventFilter struct {
	Panes []uint64
	Kinds []string
}

// Keeps is always true of layout_resync, since what was missed may have been wanted.
func (f EventFilter) Keeps(e Event) bool {
	return e.Resync != nil || len(f.Panes)+len(f.Kinds) == 0 || overlap(f.Panes, e.panes()) && overlap(f.Kinds, e.kinds())
}

func overlap[T comparable](wanted, have []T) bool {
	return len(wanted) == 0 || slices.ContainsFunc(have, func(value T) bool { return slices.Contains(wanted, value) })
}

func (e Event) panes() []uint64 {
	switch {
	case e.Command != nil:
		return []uint64{e.Command.Pane}
	case e.Layout == nil:
	case e.Facts() != nil:
		return []uint64{e.Facts().Pane.ID}
	case e.Layout.Delta.TabCreated != nil:
		return e.Layout.Delta.TabCreated.Tab.Root.Panes()
	case e.Layout.Delta.TabRestructured != nil:
		return e.Layout.Delta.TabRestructured.Tab.Root.Panes()
	}
	return nil
}

// EventKinds lists what an EventFilter may name: the keys of an event and of its delta in JSON, and the happenings.
func EventKinds() (kinds []string) {
	for _, key := range (Event{}).keys() {
		kinds = append(kinds, key.name)
	}
	for _, happening := range Happenings() {
		kinds = append(kinds, string(happening))
	}
	return kinds
}

func (e Event) kinds() (kinds []string) {
	for _, key := range e.keys() {
		if key.set {
			kinds = append(kinds, key.name)
		}
	}
	for _, happening := range e.Happened() {
		kinds = append(kinds, string(happening))
	}
	return kinds
}

type eventKey struct {
	name string
	set  bool
}

// keys reads the names from the types, so that a new event or delta can be filtered without more ado.
func (e Event) keys() (keys []eventKey) {
	var delta Delta
	if e.Layout != nil {
		delta = e.Layout.Delta
	}
	for _, union := range []reflect.Value{reflect.ValueOf(e), reflect.ValueOf(delta)} {
		for field, value := range union.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			keys = append(keys, eventKey{name, !value.IsZero()})
		}
	}
	return keys
}
