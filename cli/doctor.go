package cli

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/host"
	"tty7/internal/wire"
	"tty7/messages"
)

// doctorTimeout lets doctor tell of a server that accepts connections and answers none.
const doctorTimeout = 5 * time.Second

func init() { register("doctor", newDoctor) }

func newDoctor(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the server, the configuration, the agents' hooks and where you are",
		Long: `Show one row for each check, with the fix for each problem.
Exit 1 if no server answers.`,
		Example: "  tty7 doctor",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			dir, err := host.FindDir()
			if err != nil {
				return err
			}
			var cancel context.CancelFunc
			a.ctx, cancel = context.WithTimeoutCause(a.ctx, doctorTimeout,
				fmt.Errorf("the server did not answer within %v; see `tty7 server logs`", doctorTimeout))
			defer cancel()
			d := doctor{app: a, rows: table{header: []string{"CHECK", "RESULT"}}}
			unreachable := d.checkServer()
			d.checkContext(dir)
			d.checkConfig()
			d.checkRoutes()
			d.checkHooks()
			return a.printFailing(d.report, d.rows.String(), unreachable)
		},
	}
}

type doctorReport struct {
	Context struct {
		ConfigDir     bool `json:"config_dir"`
		Workspace     bool `json:"workspace"`
		Pane          bool `json:"pane"`
		WorkspaceGone bool `json:"workspace_gone"`
		PaneGone      bool `json:"pane_gone"`
	} `json:"context"`
	Server struct {
		Reachable bool                            `json:"reachable"`
		DialectOK bool                            `json:"dialect_ok"`
		Build     *string                         `json:"build"`
		Status    *messages.Status                `json:"status"`
		Routes    messages.List[messages.Machine] `json:"routes"`
	} `json:"server"`
	Config messages.ConfigChecked `json:"config"`
	Hooks  hooksReport            `json:"hooks"`
}

// doctor's checks each fill in their part of the report and add their rows.
type doctor struct {
	*app
	report doctorReport
	rows   table
}

func (d *doctor) checkServer() error {
	server := &d.report.Server
	status, err := d.client().Status(d.ctx)
	if messages.CauseOf(err) == messages.CauseVersion {
		server.Reachable = true
		d.rows.add("server", "reachable")
		d.rows.add("dialect", "mismatch: "+err.Error())
		return err
	}
	if err != nil {
		d.rows.add("server", "unreachable: "+err.Error())
		return err
	}
	server.Reachable, server.DialectOK, server.Build, server.Status = true, true, &status.Build, &status
	d.rows.add("server", fmt.Sprintf("ok (pid %d, panes %d)", status.Pid, status.Panes))
	d.rows.add("dialect", "ok ("+dialectOf(status)+")")
	if status.Build == host.Version() {
		d.rows.add("build", "ok ("+status.Build+")")
	} else {
		d.rows.add("build", fmt.Sprintf("the server is %s and this is %s; `tty7 server restart` replaces it and keeps the panes",
			status.Build, host.Version()))
	}
	for _, notice := range status.Notices {
		d.rows.add("notice", notice)
	}
	return nil
}

func (d *doctor) checkContext(dir host.Dir) {
	found := &d.report.Context
	if found.ConfigDir = os.Getenv(host.DirVariable) != ""; found.ConfigDir {
		d.rows.add(host.DirVariable, "set ("+string(dir)+")")
	} else {
		d.rows.add(host.DirVariable, "not set, so "+string(dir))
	}
	found.Workspace, found.WorkspaceGone = d.checkVariable(client.WorkspaceVariable, func(string) bool {
		own, _ := d.client().OwnWorkspace(d.ctx) // A pane that has been moved may outlive the one in its variable.
		_, err := d.client().Tree(d.ctx, own)
		return messages.CauseOf(err) == messages.CauseNoWorkspace
	})
	found.Pane, found.PaneGone = d.checkVariable(client.PaneVariable, func(value string) bool {
		_, malformed := client.ParsePane(value)
		_, err := d.client().Pane(d.ctx, client.Address(value))
		return malformed != nil || messages.CauseOf(err) == messages.CauseNoPane
	})
}

func (d *doctor) checkVariable(name string, isGone func(value string) bool) (set, gone bool) {
	value := wire.Here(d.client(), name)
	switch {
	case value == "":
		d.rows.add(name, "not set, so verbs need an address")
		return false, false
	case isGone(value):
		d.rows.add(name, "set ("+value+") but that is gone; unset it, or give verbs an address")
		return true, true
	}
	d.rows.add(name, "set ("+value+")")
	return true, false
}

func (d *doctor) checkConfig() {
	checked, err := d.client().CheckConfig(d.ctx)
	switch d.report.Config = checked; {
	case err != nil:
		d.rows.add("config", "unknown without a server")
	case checked.Error != nil:
		d.rows.add("config", *checked.Error)
	default:
		d.rows.add("config", "ok ("+checked.Path+")")
	}
}

func (d *doctor) checkRoutes() {
	linked, _ := d.client().Machines(d.ctx) // checkServer tells of an error
	for _, machine := range linked.Machines {
		if machine.Kind == messages.MachineLocal {
			continue
		}
		d.report.Server.Routes = append(d.report.Server.Routes, machine)
		if machine.Reason != nil {
			d.rows.add("link "+machine.Label(), "down: "+*machine.Reason)
		} else {
			d.rows.add("link "+machine.Label(), "ok ("+machine.Kind+")")
		}
	}
}
