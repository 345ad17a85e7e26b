package messages

import "reflect"

// A Request is a message that a server answers with a Reply.
type Request[Reply any] interface{ Spec() Spec[Reply] }

// A TwoWay request is followed by more messages from its client, and is the last on its connection.
type TwoWay interface{ TwoWay() bool }

// A Spec is a request's Traits together with the type of its reply.
type Spec[Reply any] Traits

// Traits are what a client and the root need to know of a request without knowing its type.
type Traits struct {
	// Name is its kind on the wire. A released one never changes.
	Name    string
	Repeat  Repeat
	Touches Target
}

// Repeat says whether a request that was cut off may be sent again.
type Repeat uint8

const (
	// Once is for a request that streams what it finds, or that ends the server. It is not sent again.
	Once Repeat = iota
	// Keyed is for one that changes something. Sent again with the key in its Header, it is finished
	// or gives its first answer.
	Keyed
	// Repeatable is for one that does no harm twice. A server that is leaving finishes it first.
	Repeatable
	// Resumable is for one that may last for ever. Its client carries on with the next server.
	Resumable
)

// A Target is what a request names, and what it does to that.
type Target struct {
	Scope  Scope
	Access Access
	Pane   uint64
	// Address is a tab's or a workspace's, as the user wrote it.
	Address string
}

// A Scope is a kind of thing that a request can name.
type Scope uint8

const (
	// ScopeNone is for a request that names nothing, or whose work is done by further requests.
	ScopeNone Scope = iota
	ScopePane
	ScopeTab
	ScopeWorkspace
	ScopeServer
)

// Access is what a request does to its target. `guard = true` restricts the last two, and "agents" the last.
type Access uint8

const (
	Reads Access = iota
	// Adds puts something new in the target, and leaves what is there alone.
	Adds
	// Arranges moves, sizes or names the target, and leaves its processes alone.
	Arranges
	// Changes types into it, or signals, replaces or ends its processes.
	Changes
)

// OnPane is the target that is one pane.
func OnPane(pane uint64, access Access) Target {
	return Target{Scope: ScopePane, Access: access, Pane: pane}
}

// OnTab is the target that is a tab and its panes.
func OnTab(address string, access Access) Target {
	return Target{Scope: ScopeTab, Access: access, Address: address}
}

// OnWorkspace is the target that is a workspace and its panes.
func OnWorkspace(address string, access Access) Target {
	return Target{Scope: ScopeWorkspace, Access: access, Address: address}
}

var requests = make(map[reflect.Type]func(Message) Traits, 128)

func registerRequest[R Request[Reply], Reply any]() {
	var zero R
	registerAs[R](zero.Spec().Name)
	requests[reflect.TypeFor[R]()] = func(request Message) Traits { return Traits(request.(R).Spec()) }
}

// TraitsOf describes a message, if it is a request.
func TraitsOf(message Message) (Traits, bool) {
	describe, isRequest := requests[reflect.TypeOf(message)]
	if !isRequest {
		return Traits{}, false
	}
	return describe(message), true
}

// Requests has the zero value of each kind.
func Requests() (all []Message) {
	for kind := range requests {
		all = append(all, reflect.Zero(kind).Interface())
	}
	return all
}
