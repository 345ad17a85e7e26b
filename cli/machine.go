package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("machine", newMachine) }

func newMachine(a *app) *cobra.Command {
	return group("machine", "Link other machines, on which -m then runs any verb",
		"  tty7 machine connect me@devbox --install\n  tty7 -m devbox run -- make test",
		newMachineConnect(a), newMachineDisconnect(a), newMachineLs(a))
}

func newMachineConnect(a *app) *cobra.Command {
	var options client.ConnectOptions
	cmd := &cobra.Command{
		Use:   "connect [USER@]HOST[:PORT] [-- SSH_OPTIONS...]",
		Short: "Link a machine, and start its server if none runs",
		Long: `Link a machine, and start its server if none runs.

The link goes through your ssh, so its aliases, keys, known hosts and jump hosts
apply. It cannot ask for a password or accept a new host key. --via takes the
place of ssh with any command that runs what is appended to it.

The link is stored, and is dialled again whenever it is lost.`,
		Example: `  tty7 machine connect me@devbox --install
  tty7 machine connect gpu7 --name gpu -- -J bastion
  tty7 machine connect --name box --via 'docker exec -i box'`,
		Args:              mayTakeCommand(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			own, sshArgs := atDash(cmd, args)
			if len(own) > 0 {
				options.Destination = own[0]
			}
			options.SSHArgs = sshArgs
			machine, err := a.client().Connect(a.ctx, options)
			if err != nil {
				return err
			}
			return a.print(machine, fmt.Sprintf("connected to %s", printable(machine.Key)))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Name, "name", "", "also answer to -m `NAME`")
	flags.StringVar(&options.Via, "via", "", "link through the shell `COMMAND` in place of ssh")
	flags.StringVar(&options.RemoteBin, "remote-bin", "", "the `PATH` of tty7 on the machine")
	flags.BoolVar(&options.Install, "install", false, "first copy tty7 there, to ~/.local/bin or to --remote-bin")
	flags.StringVar(&options.Archive, "archive", "", "with --install, copy the build in this .tar.gz `FILE`, for another system or architecture")
	return cmd
}

func newMachineDisconnect(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "disconnect NAME",
		Short:             "Drop a link and forget it; the machine's panes keep running",
		Example:           "  tty7 machine disconnect devbox",
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeFirst(a.linkCandidates),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.done(a.client().Disconnect(a.ctx, args[0]))
		},
	}
}

func newMachineLs(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "ls",
		Short:   "List this machine and the linked ones",
		Example: `  tty7 machine ls --json | jq -r '.machines[] | select(.connected | not) | .reason'`,
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			return list(a, (*client.Client).Machines, machineTable)
		},
	}
}

func machineTable(reply messages.Machines) table {
	t := table{header: []string{"MACHINE", "KIND", "CONNECTED"}}
	for _, machine := range reply.Machines {
		label, connected := machine.Key, yesNo(machine.Connected)
		if machine.Label() != machine.Key {
			label += " (" + machine.Label() + ")"
		}
		if machine.Stale {
			connected = "stale"
		}
		if machine.Reason != nil {
			connected += ": " + *machine.Reason
		}
		t.add(label, machine.Kind, connected)
	}
	return t
}

func (a *app) linkCandidates(string) (words []cobra.Completion) {
	reply, _ := a.client().Machines(a.ctx)
	for _, machine := range reply.Machines {
		if machine.Kind != messages.MachineLocal {
			words = append(words, described(machine.Label(), machine.Kind))
		}
	}
	return words
}

// machineCandidates are the values of -m.
func (a *app) machineCandidates(typed string) []cobra.Completion {
	a.machine = ""
	return append(a.linkCandidates(typed), described(messages.AllMachines, "every machine"))
}
