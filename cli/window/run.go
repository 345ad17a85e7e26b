package window

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/shell"

	"tty7/cli/window/model"
	"tty7/client"
	"tty7/internal/host"
	"tty7/messages"
)

const (
	// verbPatience is how long the person's next keys wait for a verb.
	verbPatience = 2 * time.Second
	// maxVerbOutput is far more than anyone pages through in a box.
	maxVerbOutput = 256 << 10
)

// run runs a verb in a process of its own, which alone can have the pane's directory and variables.
func (w *window) run(c *client.Client, run model.Run) {
	ctx, answered := w.runs, false
	slow := time.AfterFunc(verbPatience, func() {
		w.post(w.ctx, func() {
			if !answered {
				answered = true
				w.model.RunsOn(run.Line)
			}
		})
	})
	w.spawn(func() {
		args, output, err := runVerb(ctx, c.Machine, run)
		slow.Stop()
		arrival := model.Arrival{Place: model.Place{Machine: c.Machine}}
		if err == nil && len(args) > 0 && (args[0] == "split" || slices.Equal(args[:min(2, len(args))], []string{"tab", "new"})) {
			// As after the keys that do the same, the window goes to the new pane.
			arrival.Place.Pane, _ = client.ParsePane(strings.TrimSpace(output))
			arrival.Made = true
		}
		if err != nil && output == "" {
			output = run.Line + ": " + either(ctx.Err() != nil, "stopped", err.Error())
		}
		_, _ = w.follower.Sync(w.ctx, c.Machine)
		w.post(w.ctx, func() {
			if !answered {
				answered = true
				w.model.Arrive(arrival)
			}
			w.model.Ran(run.Line, output)
		})
	})
}

func runVerb(ctx context.Context, machine string, run model.Run) (args []string, output string, err error) {
	own := []string{client.PaneVariable + "=" + strconv.FormatUint(run.Pane, 10), client.WorkspaceVariable + "=" + run.Workspace}
	variables := expand.ListEnviron(append(os.Environ(), own...)...)
	if args, err = shell.Fields(run.Line, func(name string) string { return variables.Get(name).String() }); err != nil {
		return nil, "", err
	}
	if len(args) > 0 && args[0] == "tty7" {
		args = args[1:]
	}
	program, err := host.Program("tty7")
	if err != nil {
		return nil, "", err
	}
	verb := exec.CommandContext(ctx, program, append([]string{"--machine=" + either(machine == "", messages.MachineLocal, machine)}, args...)...)
	if machine == "" {
		verb.Env = append(os.Environ(), own...)
		if _, err := os.Stat(run.Dir); err == nil {
			verb.Dir, verb.Env = run.Dir, append(verb.Env, "PWD="+run.Dir)
		}
	}
	// With no terminal of its own, nothing that the verb starts can write on the window.
	verb.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	verb.Cancel = func() error { return verb.Process.Signal(os.Interrupt) }
	verb.WaitDelay = verbPatience
	var printed head
	verb.Stdout, verb.Stderr = &printed, &printed
	err = verb.Run()
	return args, string(printed), err
}

// A head keeps the start of what is written to it.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	if room := maxVerbOutput - len(*h); room >= len(data) {
		*h = append(*h, data...)
	} else if room >= 0 {
		*h = append(append(*h, data[:room]...), "\n(the rest is left out)"...)
	}
	return len(data), nil
}
