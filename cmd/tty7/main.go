// Command tty7 is the command line of the tty7 terminal server.
package main

import (
	"os"

	"tty7/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
