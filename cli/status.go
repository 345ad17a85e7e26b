package cli

import (
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("status", newStatus) }

func newStatus(a *app) *cobra.Command {
	return reusable(&cobra.Command{
		Use:     "status",
		Short:   "Show the server's pid, uptime, pane count, build and socket",
		Example: "  tty7 status -q && echo running",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			return list(a, (*client.Client).Status, statusTable)
		},
	})
}

func statusTable(status messages.Status) table {
	var t table
	t.add("pid", strconv.Itoa(status.Pid))
	t.add("keeper", strconv.Itoa(status.KeeperPid))
	t.add("uptime", (time.Duration(status.UptimeSecs) * time.Second).String())
	t.add("panes", strconv.Itoa(status.Panes))
	t.add("dialect", dialectOf(status))
	t.add("build", status.Build)
	t.add("socket", status.Socket)
	for _, notice := range status.Notices {
		t.add("notice", notice)
	}
	return t
}

func dialectOf(status messages.Status) string {
	return fmt.Sprintf("control v%d, protocol v%d", status.ControlVersion, status.ProtocolVersion)
}
