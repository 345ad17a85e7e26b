// Package wire carries requests to a server: it dials, keeps connections for the next request, and sends
// again what a crash or a lost link has cut off. Package client builds the verbs on it.
package wire

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"tty7/internal/host"
)

// An Endpoint is one machine's server. The zero value is this machine's, found by the environment.
// Its fields must not change once it is in use.
type Endpoint struct {
	// Dir is the config directory of this machine's server.
	Dir host.Dir
	// Machine is a linked machine's name, or empty for this one.
	Machine string
	// Environ gives the environment that new panes on this machine inherit. By default it is os.Environ.
	Environ func() []string

	// parent is the endpoint whose pool this one uses, if any.
	parent *Endpoint
	kept   pool
}

// A Peer is an Endpoint, or a client that embeds one. So the client need not export this package's functions.
type Peer interface{ endpoint() *Endpoint }

func (c *Endpoint) endpoint() *Endpoint { return c }

// Beside is another machine's endpoint, which shares the peer's connections.
func Beside(peer Peer, machine string) Endpoint {
	c := peer.endpoint()
	return Endpoint{Dir: c.Dir, Machine: machine, Environ: c.Environ, parent: cmp.Or(c.parent, c)}
}

// Apart is the same server's endpoint, with connections of its own.
func Apart(peer Peer) *Endpoint {
	c := peer.endpoint()
	return &Endpoint{Dir: c.Dir, Machine: c.Machine, Environ: c.Environ}
}

// Close drops the connections that are not in use.
func Close(peer Peer) { peer.endpoint().pool().drop() }

// AwaitHangUp returns once the server has closed a connection that is not in use, or if there is none.
func AwaitHangUp(ctx context.Context, c *Endpoint) {
	if conn := c.pool().take(c.Machine); conn != nil {
		defer conn.Close()
		defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
		_, _ = conn.replies.ReadByte()
	}
}

func (c *Endpoint) pool() *pool { return &cmp.Or(c.parent, c).kept }

// Dir is the config directory of this machine's server.
func Dir(peer Peer) (host.Dir, error) {
	if dir := peer.endpoint().Dir; dir != "" {
		return dir, nil
	}
	return host.FindDir()
}

// Env is the environment that a new pane inherits: the caller's, or none on another machine.
func Env(peer Peer) []string {
	switch c := peer.endpoint(); {
	case c.Machine != "":
		return nil
	case c.Environ != nil:
		return host.CarryLimits(c.Environ())
	}
	return host.CarryLimits(os.Environ())
}

// Path makes a path absolute from the caller's directory. On another machine it stays as it is.
// A leading ~ is the home directory on either, since many callers have no shell to expand it.
func Path(peer Peer, path string) (string, error) {
	if peer.endpoint().Machine != "" {
		return path, nil
	}
	if path == "~" || strings.HasPrefix(path, "~/") {
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	}
	return filepath.Abs(path)
}

// Here reads one of the caller's own addresses from its variable. On another machine there is none.
func Here(peer Peer, variable string) string {
	if peer.endpoint().Machine != "" {
		return ""
	}
	return os.Getenv(variable)
}
