package messages

import "time"

// Version is the wire protocol's. It changes only when old and new can no longer be mixed.
const Version = 1

// OriginVariable is set in every pane to a word that names the pane and its server.
const OriginVariable = "TTY7_ORIGIN"

// Hello opens a connection. It is answered only if it is refused, so a request follows it at once.
type Hello struct {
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
}

// Done is the reply that has nothing to tell.
type Done struct{}

func init() {
	register[Hello]()
	register[Done]()
}
