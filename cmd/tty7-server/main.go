// Command tty7-server is the keeper and the server. Users start it with `tty7 server start`.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"tty7/actors"
	"tty7/actors/triggers"
	"tty7/internal/host"
	"tty7/internal/ssh"
	"tty7/ptyio/keeper"
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == host.LimitsRole {
		code, err := host.ExecWithLimits(os.Args[2:])
		fmt.Fprintln(os.Stderr, "tty7:", err)
		os.Exit(code)
	}
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "tty7-server:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) > 0 && args[0] == triggers.Role {
		return triggers.Supervise(args[1:], os.Stdin, os.Stdout)
	}
	dir, err := host.FindDir()
	if err != nil {
		return err
	}
	switch strings.Join(args, " ") {
	case "keeper":
		return keeper.Main(dir)
	case "serve":
		return actors.Serve(dir)
	case "bridge":
		return ssh.Bridge(dir)
	case "check":
		formats, err := actors.Check(dir)
		return errors.Join(err, json.NewEncoder(os.Stdout).Encode(formats))
	case "--version":
		_, err := fmt.Println("tty7-server", host.Version())
		return err
	}
	return errors.New("this program is started by `tty7 server start`")
}
