package actors

import (
	"io"

	"tty7/internal/host/daemon"
	"tty7/messages"
)

func init() {
	handle(func(c *call, request messages.ConnectMachine) (messages.Machine, error) {
		return c.links.Connect(c.ctx, request)
	})
	handle(func(c *call, request messages.DisconnectMachine) (messages.Machine, error) {
		return c.links.Disconnect(request.Name)
	})
	handle(func(c *call, _ messages.ListMachines) (messages.Machines, error) { return c.links.List() })

	// A caller on this machine does these without a server.
	handle(func(*call, messages.StartServer) (messages.ServerStarted, error) {
		return messages.ServerStarted{}, nil
	})
	handle(func(c *call, _ messages.GetLogTail) (messages.LogTail, error) { return daemon.LogTail(c.Dir) })
	handle(func(c *call, _ messages.CheckConfig) (messages.ConfigChecked, error) {
		return daemon.CheckConfig(c.Dir), nil
	})
}

// relay lets the machine that the Hello names serve the connection.
func (p *peer) relay() error {
	hello := p.hello
	if !p.Config.Guard {
		hello.Origin = "" // Its only use over a link is to keep the guard on one that leads back here.
	}
	return p.links.Relay(hello, struct {
		io.Reader
		io.WriteCloser
	}{p.frames, p.conn})
}
