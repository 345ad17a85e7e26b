// Package cli is the tty7 command: it parses a verb, calls its method of client and prints the result.
//
// A verb is a file that calls register from init. Only the verb that was asked
// for is built, and nothing else may do work before main, because a script pays
// for it on every call.
//
// batch runs many verbs at once in one process. So a verb keeps its state in its own closure, and uses
// the app's context and streams, never the process's. One that needs the process calls ownProcess.
package cli

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/host"
	"tty7/messages"
)

// app is one invocation: its global flags and its streams.
type app struct {
	json, quiet, notMine bool
	machine              string
	// ws is the --ws of a verb that also takes its workspace as an argument.
	ws *string

	args           []string // the whole command line
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer

	// local is the client of this machine, which batch shares between invocations.
	local *client.Client
	// job is the request of batch that this invocation serves, if any.
	job *batchJob
	// printed says that stdout has had some of a result.
	printed bool
	// midLine says that stdout ends within a line. A run writes it from another goroutine.
	midLine atomic.Bool
	parsed  bool // the command line was accepted, so a later error is not one of usage
}

type verb struct {
	name  string
	build func(*app) *cobra.Command
}

var verbs = make([]verb, 0, 32)

// register adds a top-level verb. name is the first word of its Use.
func register(name string, build func(*app) *cobra.Command) {
	verbs = append(verbs, verb{name, build})
}

// Main runs one command line and returns the exit code.
func Main(args []string) int {
	isHook := len(args) > 0 && args[0] == hookVerb
	if isHook || os.Getenv("GEMINI_CLI") != "" {
		host.RestoreFromGemini()
	}
	if isHook {
		agentHook(args[1:])
		return 0
	}
	a := &app{ctx: context.Background(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, local: new(client.Client)}
	return a.run(args)
}

// Command is the whole tree of verbs, for generating manual pages.
func Command() *cobra.Command { return new(app).root(verbs) }

// client is the client of the machine that -m chooses.
func (a *app) client() *client.Client { return a.local.On(a.machine) }

// ownProcess refuses, under batch, what would take over the process or its terminal.
func (a *app) ownProcess(what string) error {
	if a.job != nil {
		return usagef("%s needs a process of its own, so batch cannot run it", what)
	}
	return nil
}

func (a *app) run(args []string) int { return a.exit(a.execute(args)) }

func (a *app) execute(args []string) error {
	_, err := a.executeOn(a.root(verbsFor(args)), args)
	return err
}

// executeOn also returns the command that args named.
func (a *app) executeOn(root *cobra.Command, args []string) (*cobra.Command, error) {
	a.args = args
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	cmd, err := root.ExecuteC()
	if err != nil && !a.parsed {
		err = usagef("%v; see `%s --help`", err, cmd.CommandPath())
	}
	return cmd, err
}

// verbsFor is the one verb that args name or, for help and completion, all of them.
func verbsFor(args []string) []verb {
	for len(args) > 0 {
		switch word := args[0]; {
		case word == "--json", word == "-q", word == "--quiet", word == "--not-mine", strings.HasPrefix(word, "--machine="):
			args = args[1:]
		case (word == "-m" || word == "--machine") && len(args) > 1:
			args = args[2:]
		default:
			if at := slices.IndexFunc(verbs, func(v verb) bool { return v.name == word }); at >= 0 {
				return verbs[at : at+1]
			}
			return verbs
		}
	}
	return verbs
}

func (a *app) root(chosen []verb) *cobra.Command {
	root := &cobra.Command{
		Use:   "tty7",
		Short: "Terminals that scripts and coding agents can drive",
		Long: `tty7 keeps terminals in a server, where scripts and coding agents can type into
them, read them and wait for them.

A pane is %42, a tab is @7 or its id, and a workspace is its name, its id or the
start of its id. Inside a pane, a missing address means that pane or its workspace.

Exit codes: 0 success, 1 failure, 2 bad usage, 124 timeout. run and exec exit
with the code of the command.`,
		Example: `  tty7 server start
  PANE=$(tty7 new --json | jq .pane)
  tty7 exec "$PANE" -- make test`,
		Version:           host.Version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		PersistentPreRunE: a.accept,
	}
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print one JSON object")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "print nothing but errors")
	flags.BoolVar(&a.notMine, "not-mine", false, "let an agent change a pane that it did not make, as its user has asked")
	flags.StringVarP(&a.machine, "machine", "m", "", "act on the linked machine `NAME`, or on all")
	a.completeFlag(root, "machine", a.machineCandidates)
	withoutVerb(a, root)
	for _, v := range chosen {
		root.AddCommand(v.build(a))
	}
	if len(chosen) > 1 {
		addHelp(root)
		groupVerbs(root)
	}
	return root
}

// addHelp adds cobra's verb, which by itself would answer `help TYPO` with some other help.
func addHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Use, help.Short, help.Long = "help [VERB]", "Explain a verb, or list them all", ""
	help.Example = "  tty7 help pane close"
	help.Args = func(_ *cobra.Command, words []string) error {
		topic, rest, _ := root.Find(words)
		return noStrayVerb(topic, rest)
	}
}

// accept makes the checks that cobra would make after it, so that they count as usage.
func (a *app) accept(cmd *cobra.Command, _ []string) error {
	if err := cmd.ValidateRequiredFlags(); err != nil {
		return err
	}
	if err := cmd.ValidateFlagGroups(); err != nil {
		return err
	}
	if a.machine == messages.MachineLocal {
		a.machine = ""
	}
	if a.job != nil {
		a.job.accept(a, cmd)
	}
	if a.notMine {
		a.ctx = client.NotMine(a.ctx)
	}
	a.parsed = true
	return nil
}
