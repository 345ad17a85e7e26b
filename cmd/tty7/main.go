// Command tty7 is the command line of the tty7 terminal server.
package main

import (
	"os"
	"path/filepath"

	"tty7/cli"
)

func main() {
	if filepath.Base(os.Args[0]) == "tmux" {
		os.Exit(cli.Tmux(os.Args[1:]))
	}
	os.Exit(cli.Main(os.Args[1:]))
}
