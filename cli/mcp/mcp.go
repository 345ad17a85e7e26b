// Package mcp serves tty7's verbs as Model Context Protocol tools.
//
// A tool is a call of register from init. Calls run side by side, and cancelling one ends its
// request. Every result is a JSON object of bounded size. A command that fails, or a wait that times
// out, is a result and not a tool error.
//
// The list of tools is part of every request that an agent makes to its model, so descriptions are
// terse, and an argument whose name says enough has none.
package mcp

import (
	"context"
	"os"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tty7/client"
	"tty7/internal/host"
)

const instructions = `tty7 keeps real terminals, called panes, that outlive a tool call. Use them for servers, ` +
	`interactive programs and other coding agents. A pane is "%7", or "%web" by name. The panes that you did not create are the user's: ` +
	`read them if you need to, but never type into or close them. Close yours when you are done. Call wait instead of ` +
	`sleeping or polling. timeout_seconds is 50 by default. Where an error names a tty7 command, use its tool, or verb. ` +
	`If no server is running, tell the user; do not start one.`

// A session is one client's connection, and what its calls share.
type session struct {
	client *client.Client
	// lasting ends when the client hangs up, and not with any one call.
	lasting context.Context

	pages  pages
	setups setups
	// made holds the id of each pane that this session made.
	made sync.Map
}

// Serve answers on standard input and output until the client hangs up. machine is as for -m.
func Serve(ctx context.Context, machine string) error {
	local := &client.Client{}
	local.Environ = sync.OnceValue(workerEnvironment)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return newServer(&session{client: local.On(machine), lasting: ctx}).Run(ctx, &sdk.IOTransport{Reader: wellFormed(os.Stdin, os.Stdout), Writer: os.Stdout, MaxLineLength: -1})
}

func newServer(s *session) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "tty7", Version: host.Version()}, &sdk.ServerOptions{Instructions: instructions})
	for _, t := range tools {
		server.AddTool(t.listing(), t.handler(s))
	}
	return server
}

// workerEnvironment is the client's. Some clients strip that, and mean to keep keys from the commands
// that they run. So the account's login environment fills in only PATH and the locale, except in an
// agent's own pane, which needs its keys and proxies.
func workerEnvironment() []string {
	var env host.Env
	for _, entry := range host.LoginEnv() {
		name, _, _ := strings.Cut(entry, "=")
		if _, given := os.LookupEnv(name); given {
			continue
		}
		if name != "PATH" && name != "LANG" && name != "LANGUAGE" && !strings.HasPrefix(name, "LC_") {
			entry = host.AgentOnly + entry
		}
		env = append(env, entry)
	}
	return append(env, os.Environ()...)
}
