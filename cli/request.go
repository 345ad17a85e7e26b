package cli

import (
	"tty7/client"
	"tty7/messages"
)

// client is the client of the server that the environment and -m choose. It dials when first used.
func (a *app) client() (*client.Client, error) {
	if a.connected == nil {
		c, err := client.New(a.machine)
		if err != nil {
			return nil, err
		}
		a.connected = c
	}
	return a.connected, nil
}

// ask makes a request, and again if a crash cuts it off and it may be repeated.
func ask[Reply any](a *app, request messages.Request[Reply]) (reply Reply, err error) {
	c, err := a.client()
	if err != nil {
		return reply, err
	}
	return client.Ask(a.ctx, c, request)
}

// change is a whole verb that has nothing to print but its JSON.
func change[Reply any](a *app, request messages.Request[Reply]) error {
	reply, err := ask(a, request)
	if err != nil {
		return err
	}
	return a.print(reply, "")
}

// list is a whole verb that reads something and shows it as JSON or as a table.
func list[Reply any](a *app, request messages.Request[Reply], tabulate func(Reply) table) error {
	if a.machine == messages.AllMachines {
		return listEverywhere(a, request, tabulate)
	}
	reply, err := ask(a, request)
	if err != nil {
		return err
	}
	return a.print(reply, tabulate(reply).String())
}
