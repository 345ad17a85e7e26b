// Package host knows the machine and the account that tty7 runs under: where a server's files are,
// which build this is, and the environment and limits that a new pane gets from its caller.
package host
