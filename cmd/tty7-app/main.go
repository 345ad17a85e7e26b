// Command tty7-app holds the long-lived clients, whose libraries would slow every start of tty7.
// Users type tty7, which replaces itself with this program.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"tty7/cli/mcp"
	"tty7/internal/host"
)

func main() {
	host.OwnProgram()
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "tty7:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) > 0 && args[0] == "window" {
		return runWindow(args[1:])
	}
	if len(args) > 0 && args[0] == "web" {
		return runWeb(args[1:])
	}
	if len(args) == 2 && args[0] == "mcp" {
		return mcp.Serve(context.Background(), args[1])
	}
	if len(args) == 2 && args[0] == "picture" {
		return runPicture(args[1])
	}
	return errors.New("tty7-app is started by tty7; run `tty7` or `tty7 mcp`")
}
