package client

import (
	"cmp"
	"os"
	"path/filepath"

	"tty7/internal/host"
	"tty7/messages"
)

// A Client reaches one machine's server. The zero value finds this machine's by the environment, as
// the command line does. Its fields must not change once it is in use.
type Client struct {
	// Dir is the config directory of this machine's server.
	Dir host.Dir
	// Machine is a linked machine's name, or empty for this one.
	Machine string
	// Environ gives the environment that new panes on this machine inherit. By default it is os.Environ.
	Environ func() []string

	// parent is the client whose pool this one uses, if On made it.
	parent *Client
	kept   pool
}

// New finds the server by the environment, and reports it at once if that names none.
func New(machine string) (*Client, error) {
	dir, err := host.FindDir()
	return (&Client{Dir: dir}).On(machine), err
}

// At is a client of the server whose config directory is dir, whatever the environment says.
func At(dir string) (*Client, error) {
	absolute, err := filepath.Abs(dir)
	return &Client{Dir: host.Dir(absolute)}, err
}

// On is a client of a linked machine, or with "" or "local" of this one. It shares c's connections.
func (c *Client) On(machine string) *Client {
	if machine == messages.MachineLocal {
		machine = ""
	}
	if machine == c.Machine {
		return c
	}
	return &Client{Dir: c.Dir, Machine: machine, Environ: c.Environ, parent: cmp.Or(c.parent, c)}
}

// Close drops the connections that are not in use. Requests go on, and the client stays usable.
func (c *Client) Close() { c.pool().drop() }

func (c *Client) pool() *pool { return &cmp.Or(c.parent, c).kept }

func (c *Client) dir() (host.Dir, error) {
	if c.Dir != "" {
		return c.Dir, nil
	}
	return host.FindDir()
}

// Env is the environment that a new pane inherits: the caller's, or none on another machine.
func (c *Client) Env() []string {
	switch {
	case c.Machine != "":
		return nil
	case c.Environ != nil:
		return host.CarryLimits(c.Environ())
	}
	return host.CarryLimits(os.Environ())
}

// Path makes a path absolute from the caller's directory. On another machine it stays as it is.
func (c *Client) Path(path string) (string, error) {
	if c.Machine != "" {
		return path, nil
	}
	return filepath.Abs(path)
}

// apart is a client of the same server with connections of its own.
func (c *Client) apart() *Client { return &Client{Dir: c.Dir, Machine: c.Machine, Environ: c.Environ} }
