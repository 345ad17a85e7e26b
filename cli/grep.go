package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("grep", newGrep) }

func newGrep(a *app) *cobra.Command {
	var options client.GrepOptions
	around, most := bounded{most: messages.MaxContext}, bounded{least: 1, most: math.MaxInt32}
	cmd := &cobra.Command{
		Use:   "grep PATTERN [%PANE...]",
		Short: "Search what panes have shown, and their recordings",
		Long: `Search the rendered lines of every pane and recording, or of the ones named.
PATTERN is a regular expression in RE2's syntax. It exits 1 if no line matches.

--json gives each match a cursor, for screenshot --at and capture --since, and the
number of the command that printed it, for capture --command.`,
		Example: "  tty7 grep -i 'panic|fatal' -C 3\n  tty7 grep -F 'main.go:12' %3 %4 --json",
		Args:    takes(1, math.MaxInt),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return a.completeEach(a.paneCandidates)(cmd, args, typed)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Workspace, "ws", "", "only the panes and recordings of workspace `WS`")
	flags.BoolVarP(&options.IgnoreCase, "ignore-case", "i", false, "match letters of either case")
	flags.BoolVarP(&options.Fixed, "fixed-strings", "F", false, "take PATTERN as plain text")
	flags.VarP(&around, "context", "C", "also N lines before and after each match")
	flags.Var(&most, "max", "stop after N matches")
	a.completeFlag(cmd, "ws", a.workspaceCandidates)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if flags.Changed("ws") {
			if err := client.CheckWorkspace(options.Workspace); err != nil {
				return err
			}
		}
		for _, pane := range args[1:] {
			options.Panes = append(options.Panes, client.Address(pane))
		}
		options.Context, options.Max = around.value, most.value
		if a.quiet {
			options.Context, options.Max = 0, 1
		}
		return a.grep(args[0], options)
	}
	return cmd
}

func (a *app) grep(pattern string, options client.GrepOptions) error {
	// A batch's result is one value. Otherwise each match is printed as it comes, in JSON too.
	out := matchPrinter{out: bufio.NewWriter(stdoutTracker{a}), json: a.json, separates: options.Context > 0, eager: isTerminal(a.stdout)}
	streams := a.job == nil && !a.quiet
	if streams {
		options.Each = out.print
	}
	result, err := a.client().Grep(a.ctx, pattern, options)
	if messages.CauseOf(err) == messages.CauseUsage && !options.Fixed && strings.ContainsAny(pattern, `\()[]{}*+?`) {
		return fmt.Errorf("%w; -F takes the pattern as plain text", err)
	}
	if streams {
		err = cmp.Or(err, out.finish(result, err == nil))
	} else if err == nil {
		err = a.print(result, "")
	}
	if err == nil && result.Dropped > 0 {
		a.note("%d bytes of output are no longer kept, and were not searched; raise history_per_pane, or record the pane", result.Dropped)
	}
	if err == nil && result.Count == 0 {
		return exitStatus{code: exitFailure}
	}
	return err
}

type matchPrinter struct {
	out                    *bufio.Writer
	json, separates, eager bool
	begun                  bool
}

func (p *matchPrinter) print(match client.Match) (err error) {
	if p.json {
		err = p.printJSON(match)
	} else {
		err = p.printText(match)
	}
	if p.begun = true; err == nil && p.eager {
		return p.out.Flush()
	}
	return err
}

func (p *matchPrinter) printText(match client.Match) (err error) {
	if p.begun && p.separates && !match.Adjoins {
		_, err = p.out.WriteString("--\n")
	}
	pane := paneAddress(match.Pane)
	if match.Machine != "" {
		pane = match.Machine + ":" + pane
	}
	lines := func(sign string, lines ...string) {
		for _, line := range lines {
			_, err = p.out.WriteString(pane + sign + line + "\n")
		}
	}
	lines("- ", match.Before...)
	lines(": ", match.Line)
	lines("- ", match.After...)
	return err
}

func (p *matchPrinter) printJSON(match client.Match) error {
	var text bytes.Buffer
	if p.begun {
		text.WriteString(",")
	} else {
		text.WriteString(`{"matches":[`)
	}
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(match); err != nil {
		return err
	}
	_, err := p.out.Write(bytes.TrimSuffix(text.Bytes(), []byte("\n")))
	return err
}

// finish leaves the JSON of a search that failed part of the way unclosed, so that none takes it for whole.
func (p *matchPrinter) finish(result client.GrepResult, whole bool) error {
	if p.json && whole {
		if !p.begun {
			fmt.Fprint(p.out, `{"matches":[`)
		}
		fmt.Fprintf(p.out, `],"count":%d,"dropped":%d}`+"\n", result.Count, result.Dropped)
	}
	return p.out.Flush()
}
