// Command tty7 is the command line of the tty7 terminal server.
package main

import (
	"os"
	"path/filepath"

	"tty7/cli"
	"tty7/internal/host"
)

func main() {
	growStack(0)
	host.OwnProgram()
	if filepath.Base(os.Args[0]) == "tmux" {
		os.Exit(cli.Tmux(os.Args[1:]))
	}
	os.Exit(cli.Main(os.Args[1:]))
}

// growStack makes the stack as large as a verb needs while it is still empty. Growing it under a
// verb's frames reads their tables, which are spread over many pages that are not yet mapped.
//
//go:noinline
func growStack(index int) byte {
	var room [24 << 10]byte
	return room[index]
}
