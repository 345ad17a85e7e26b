// Package ssh carries connections to another machine's server.
//
// A carrier is a local command, ssh or the user's own, that runs `sh` on the far machine. That
// shell reads a short script from its standard input, so nothing is quoted for a login shell, and
// it does not matter whether the carrier passes on arguments (docker exec) or a command line (ssh).
// The script starts the bridge, which prints a greeting and then speaks yamux. Each stream is one
// connection to the far socket, or to a far TCP port.
//
// The far side is not trusted: it can open no stream, and what it prints is bounded and cleaned.
package ssh
