package client

import (
	"path/filepath"

	"tty7/internal/host"
	"tty7/internal/wire"
	"tty7/messages"
)

// A Client reaches one machine's server. The zero value finds this machine's by the environment, as
// the command line does.
//
// Its field Machine is a linked machine's name, or empty for this one. Its field Environ, a
// func() []string, may be set before its first use to give new panes another environment than os.Environ.
type Client struct{ endpoint }

type endpoint = wire.Endpoint

// New finds the server by the environment, and reports it at once if that names none.
func New(machine string) (*Client, error) {
	dir, err := host.FindDir()
	return (&Client{endpoint{Dir: dir}}).On(machine), err
}

// At is a client of the server whose config directory is dir, whatever the environment says.
func At(dir string) (*Client, error) {
	absolute, err := filepath.Abs(dir)
	return &Client{endpoint{Dir: host.Dir(absolute)}}, err
}

// On is a client of a linked machine, or with "" or "local" of this one. It shares c's connections.
func (c *Client) On(machine string) *Client {
	if machine == messages.MachineLocal {
		machine = ""
	}
	if machine == c.Machine {
		return c
	}
	return &Client{wire.Beside(c, machine)}
}

// Close drops the connections that are not in use. Requests go on, and the client stays usable.
func (c *Client) Close() { wire.Close(c) }
