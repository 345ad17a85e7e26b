// Command tty7 is the command line of the tty7 terminal server.
package main

import (
	"os"
	"path/filepath"

	"tty7/cli"
	"tty7/internal/host/limits"
)

func main() {
	limits.OwnProgram()
	if filepath.Base(os.Args[0]) == "tmux" {
		os.Exit(cli.Tmux(os.Args[1:]))
	}
	os.Exit(cli.Main(os.Args[1:]))
}
