package messages

import "time"

// Version is that of the requests and their replies, and is in each request's Header.
const Version = 2

// Framing is the version of the frames and of Hello. While it stays the same a link can be made between
// any two builds, and either can tell the other to stop or restart.
const Framing = 1

// OriginVariable is set in every pane to a word that names the pane and its server.
const OriginVariable = "TTY7_ORIGIN"

// Hello opens a connection. It is answered only if it is refused, so a request follows it at once.
type Hello struct {
	// Version is the client's Framing.
	Version int
	Build   string
	// Machine names a linked machine that is to serve the connection.
	Machine string
	// Patience is how long to wait for that machine's link if it is down.
	Patience time.Duration
	// Relayed is set by the server that passes a connection over a link. Such a caller is in none
	// of this machine's panes, and may come back after its connection breaks.
	Relayed bool
	// Origin is the caller's OriginVariable. It names the caller's pane where its ancestry cannot:
	// in a job that has left its session, or over a link that leads back to the same server.
	Origin string
	// SSHAgent is the socket of the caller's agent, for a link that has been refused for want of a key.
	SSHAgent string
}

// A Header goes before a request. A server from before version 2 does not know it, and says so.
type Header struct {
	Version int
	// Key is the same each time that one Keyed request is sent, and Age is the time since the first.
	Key string        `msgpack:",omitempty"`
	Age time.Duration `msgpack:",omitempty"`
	// Timeout is how long after Sent the request may still begin. Sent is in nanoseconds since 1970,
	// and is not used over a link, since the two clocks may differ.
	Timeout *time.Duration `msgpack:",omitempty"`
	Sent    int64          `msgpack:",omitempty"`
	// NotMine says that a person wants this, so that `guard = "agents"` lets it change any pane.
	NotMine bool `msgpack:",omitempty"`
}

// Unversioned reports that a request has no Header, because every build must understand it: those by
// which an upgrade is made, and the report of a hook, which runs the new program before the restart.
func Unversioned(request Message) bool {
	switch request.(type) {
	case GetStatus, StartServer, StopServer, RestartServer, CheckConfig, GetLogTail, ReportHook:
		return true
	}
	return false
}

// Done is the reply that has nothing to tell.
type Done struct{}

func init() {
	register[Hello]()
	register[Header]()
	register[Done]()
}
