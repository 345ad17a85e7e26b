// Package client drives a tty7 server. The CLI, the window and the MCP server all go through it.
//
// A Client has a method for each verb of the command line, which behaves as that verb does, and
// whose result marshals to the verb's --json. It is safe for concurrent use: requests run side by
// side, each on a connection of its own that is kept for the next.
//
// A command that fails and a wait that times out are results. An error means that the request could
// not be served; CodeOf and ErrorOf tell why. Ending a context withdraws the request, and leaves
// running whatever it had started.
//
// A call carries on across a server's crash or a link's loss, by asking again from where it was. What it
// changes is changed once.
package client
