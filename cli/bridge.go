package cli

import (
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"tty7/internal/host"
)

func init() { register("bridge", newBridge) }

func newBridge(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    "bridge",
		Short:  "Be the far end of a link, on standard input and output",
		Hidden: true,
		Args:   takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			if err := a.ownProcess("bridge"); err != nil {
				return err
			}
			program, err := host.Program("tty7-server")
			if err != nil {
				return err
			}
			return syscall.Exec(program, []string{program, "bridge"}, os.Environ())
		},
	}
}
