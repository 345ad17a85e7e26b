package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tty7/messages"
)

// logTail is about a screenful.
const logTail = 40

func newServerLogs(a *app) *cobra.Command {
	var follow bool
	cmd := &cobra.Command{
		Use:     "logs",
		Short:   "Print the path of the server's log and its last lines",
		Example: "  tty7 server logs --follow",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			dir, err := a.localDir("logs")
			if err != nil {
				return err
			}
			if follow {
				return a.followLog(dir.Log())
			}
			return a.showLog(dir.Log())
		},
	}
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing lines as they are written")
	return cmd
}

func (a *app) showLog(path string) error {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	lines := slices.Collect(strings.Lines(string(text)))
	lines = lines[max(0, len(lines)-logTail):]
	shown := path + "\n" + strings.Join(lines, "")
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\n")
	}
	return a.print(struct {
		Path  string                `json:"path"`
		Lines messages.List[string] `json:"lines"`
	}{path, lines}, shown)
}

// followLog becomes tail, which already follows a file across its rotation.
func (a *app) followLog(path string) error {
	if a.json {
		return usagef("--follow prints lines, not JSON; leave one of them out")
	}
	tail, err := exec.LookPath("tail")
	if err != nil {
		return err
	}
	fmt.Fprintln(a.stdout, path)
	return syscall.Exec(tail, []string{"tail", "-n", strconv.Itoa(logTail), "-F", path}, os.Environ())
}
