package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("procs", newProcs) }

func newProcs(a *app) *cobra.Command {
	return a.onPane(reusable(&cobra.Command{
		Use:     "procs [%PANE]",
		Short:   "Show a pane's processes and the ports they listen on",
		Example: "  tty7 procs %83\n  tty7 procs %83 --json | jq '.ports[].port'",
	}), func(pane client.Address) error {
		reply, err := a.client().Processes(a.ctx, pane)
		if err != nil {
			return err
		}
		return a.print(reply, processTables(reply))
	})
}

func processTables(reply messages.Processes) string {
	processes := table{header: []string{"PID", "NAME", "FG"}, whenEmpty: "nothing running in this pane"}
	for _, process := range reply.Procs {
		foreground := ""
		if process.Foreground {
			foreground = "*"
		}
		processes.add(strconv.Itoa(process.Pid), strings.Repeat("  ", process.Depth)+process.Name, foreground)
	}
	if len(reply.Ports) == 0 {
		return processes.String()
	}
	ports := table{header: []string{"PORT", "PID", "NAME"}}
	for _, port := range reply.Ports {
		ports.add(strconv.Itoa(port.Port), strconv.Itoa(port.Pid), port.Name)
	}
	return processes.String() + "\n" + ports.String()
}
