package window

import (
	"cmp"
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
	args, err := wordsOf(run)
	if p, isPopup, misuse := popupOf(args); isPopup && misuse == nil {
		p.machine = c.Machine
		w.openPopup(p, run.Dir, run.Workspace)
		return
	} else if isPopup || err != nil {
		w.model.Arrive(model.Arrival{Err: cmp.Or(err, misuse)})
		return
	}
	if len(args) > 0 && args[0] == "run" {
		args = slices.Insert(args, 1, "--plain") // A page shows text, not escape sequences.
	}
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
		output, err := runVerb(ctx, c.Machine, run, nil, args)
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

// complete asks the program itself, as a shell's completion does.
func (w *window) complete(c *client.Client, run model.Run) {
	args, err := wordsOf(run)
	if len(args) == 0 || strings.HasSuffix(run.Line, " ") {
		args = append(args, "")
	}
	w.spawn(func() {
		ctx, cancel := context.WithTimeout(w.ctx, verbPatience)
		defer cancel()
		var words []string
		if len(args) == 1 && strings.HasPrefix("popup", args[0]) {
			words = []string{"popup"}
		}
		if output, failed := runVerb(ctx, c.Machine, run, []string{"__completeNoDesc"}, args); err == nil && failed == nil {
			listed, _, _ := strings.Cut("\n"+output, "\n:") // A directive ends the list.
			words = append(words, strings.Fields(listed)...)
		}
		words = slices.DeleteFunc(words, func(word string) bool {
			return !strings.HasPrefix(word, run.Line[strings.LastIndexAny(run.Line, " =")+1:])
		})
		w.post(w.ctx, func() { w.model.Completed(run.Line, words) })
	})
}

func ownVariables(run model.Run) []string {
	return []string{client.PaneVariable + "=" + strconv.FormatUint(run.Pane, 10), client.WorkspaceVariable + "=" + run.Workspace}
}

// wordsOf splits the line as a shell in the pane would.
func wordsOf(run model.Run) ([]string, error) {
	variables := expand.ListEnviron(append(os.Environ(), ownVariables(run)...)...)
	args, err := shell.Fields(run.Line, func(name string) string { return variables.Get(name).String() })
	if len(args) > 0 && args[0] == "tty7" {
		args = args[1:]
	}
	return args, err
}

// runVerb puts the machine's flag between first and args.
func runVerb(ctx context.Context, machine string, run model.Run, first, args []string) (output string, err error) {
	program, err := host.Program("tty7")
	if err != nil {
		return "", err
	}
	verb := exec.CommandContext(ctx, program, slices.Concat(first, []string{"--machine=" + cmp.Or(machine, messages.MachineLocal)}, args)...)
	if machine == "" {
		verb.Env = append(os.Environ(), ownVariables(run)...)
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
	return string(printed), err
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
