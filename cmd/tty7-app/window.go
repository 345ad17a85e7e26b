package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"runtime"

	"tty7/cli/window"
	"tty7/client"
	"tty7/internal/config"
	"tty7/internal/host"
)

func runWindow(args []string) error {
	var options window.Options
	flags := flag.NewFlagSet("tty7-app window", flag.ExitOnError)
	machine := flags.String("machine", "", "a linked machine")
	flags.StringVar(&options.Workspace, "workspace", "", "the workspace to show")
	flags.Uint64Var(&options.Pane, "pane", 0, "a pane to show alone")
	flags.StringVar(&options.Path, "path", "", "the directory of a new tab")
	flags.BoolVar(&options.ReadOnly, "read-only", false, "only watch")
	flags.BoolVar(&options.Share, "share", false, "join without taking over")
	flags.Func("tmux", "stand for a tmux client with these settings, as JSON", func(settings string) error {
		return json.Unmarshal([]byte(settings), &options.Tmux)
	})
	_ = flags.Parse(args) // it exits on an error

	// One loop does nearly all the work. A second processor only adds wake-ups to each key's echo.
	runtime.GOMAXPROCS(1)
	server, err := client.New(*machine)
	if err == nil {
		host.OfferSSHAgent(server.Dir, os.Getenv(host.SSHAgentVariable))
	}
	if err != nil {
		return err
	}
	settings, err := config.Load(server.Dir.Config())
	if err != nil {
		return err
	}
	options.Config = settings.Window
	reason, err := window.Run(server, options)
	if reason != "" {
		fmt.Printf("[%s]\n", reason)
	}
	return err
}
