package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/keys"
	"tty7/internal/wire"
	"tty7/messages"
)

func init() { register("send", newSend) }

// textSource is where a send's text comes from.
type textSource string

const (
	fromNowhere  textSource = "none"
	fromArgument textSource = "argument"
	fromStdin    textSource = "stdin"
	fromFile     textSource = "file"
)

type sendReport struct {
	client.SendResult
	*client.Response
	Sent   *string    `json:"sent"` // null for stdin and files, which may hold secrets
	Source textSource `json:"source"`
}

// sending is a send as the command line describes it.
type sending struct {
	client.SendOptions
	source textSource
	// step is set for --wait.
	step *client.StepOptions
	path string
	// literal says that the first argument came after --.
	literal bool
}

func newSend(a *app) *cobra.Command {
	s := sending{source: fromNowhere}
	var stdin, wait bool
	var step client.StepOptions
	cmd := &cobra.Command{
		Use:   "send [%PANE] [TEXT]",
		Short: "Type text and keys into a pane",
		Long: `Type the text, then each --key, then Enter. Success means that the terminal took
every byte; a shell that is still starting gets them once it is ready. Text that
starts with a dash, or looks like a pane, goes after --.

Keys: enter escape tab backtab space backspace delete insert up down left right
home end pageup pagedown f1 to f12, or one character, each after any of C-, M-
and S-. They follow the keyboard protocol that the pane's program has asked for,
and one that it cannot express, such as S-enter in bash, is refused.

--wait prints what the pane printed since the last --wait, and its answer to this
input. It returns when a program wants input or the prompt is back, or else on
--text, --regex or --settled. If it gave a shell a command, it exits with its code.

The mouse goes first, in the order given, and only to a program that has asked
for it. Columns and rows count from 0.`,
		Example: `  tty7 send %3 'npm run dev' --enter
  tty7 send %3 next --enter --wait
  tty7 send %3 '6 * 7' --enter --wait --regex '(\d+)\n' --json
  tty7 send %3 --key C-c
  tty7 send %3 --click 10,4 --scroll -3
  printf %s "$TOKEN" | tty7 send %3 --stdin --enter`,
		Args:              takes(0, 2),
		ValidArgsFunction: a.completeFirst(a.paneCandidates),
	}
	flags := cmd.Flags()
	flags.BoolVar(&s.Enter, "enter", false, "press Enter last")
	flags.StringArrayVar(&s.Keys, "key", nil, "press `KEY` after the text (may be repeated)")
	addMouseFlags(cmd, &s.Mouse)
	flags.BoolVar(&stdin, "stdin", false, "take the text from standard input, out of sight of ps")
	flags.StringVar(&s.path, "from-file", "", "take the text from the file at `PATH`")
	flags.BoolVar(&s.Paste, "paste", false, "paste the text, so that its line breaks do not submit it")
	flags.BoolVar(&wait, "wait", false, "wait until more input is wanted or the prompt is back, and print what was new")
	flags.StringVar(&step.WaitText, "text", "", "with --wait, wait for a line that holds `STR`")
	flags.StringVar(&step.Regex, "regex", "", "with --wait, wait for a line that matches `RE`")
	settled := millisecondsFlag(cmd, "settled", "with --wait, wait until there has been no output for this long")
	timeout := secondsFlag(cmd, "timeout", "with --wait, stop waiting after this long and exit 124")
	limits := addLimitFlags(cmd)
	gap := millisecondsFlag(cmd, "gap", "pause this long before each key")
	a.completeFlag(cmd, "key", func(string) []cobra.Completion { return append(keys.Names(), "C-c", "C-d", "C-z") })
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, step := s, step
		s.literal = cmd.ArgsLenAtDash() == 0
		switch hasFile := flags.Changed("from-file"); {
		case stdin && hasFile:
			return usagef("give --stdin or --from-file, not both")
		case stdin:
			s.source = fromStdin
		case hasFile:
			s.source = fromFile
		}
		s.Gap = gap.value
		for _, name := range []string{"text", "regex", "settled", "timeout", "tail", "max-bytes"} {
			if flags.Changed(name) && !wait {
				return usagef("--%s goes with --wait", name)
			}
		}
		if flags.Changed("text") && step.WaitText == "" || flags.Changed("regex") && step.Regex == "" {
			return usagef("an empty --text or --regex would match anything; say what to wait for")
		}
		if settled.value != nil {
			step.Settled = max(*settled.value, 1) // 0 would mean that it was not asked for
		}
		if wait {
			step.Limits, step.Timeout, step.Output = limits.limits(), timeout.value, a.paneText()
			s.step = &step
		}
		return a.send(s, args)
	}
	return reusable(cmd)
}

func (a *app) send(s sending, args []string) error {
	address, err := s.takeText(args, wire.Here(a.client(), client.PaneVariable) != "")
	if err != nil {
		return err
	}
	pane, err := a.pane(address)
	if err != nil {
		return err
	}
	report := sendReport{Source: s.source}
	if s.secret() {
		text, err := s.readText(a.stdin)
		if err != nil {
			return err
		}
		s.Text = string(text)
	} else {
		report.Sent = &s.Text
		// In tmux such a word is a key.
		if _, err := keys.Parse(s.Text); err == nil && (strings.HasPrefix(s.Text, "C-") || strings.HasPrefix(s.Text, "M-")) {
			a.note("%s is typed as text; --key %[1]s presses the key", s.Text)
		}
	}
	if s.step != nil {
		s.step.SendOptions = s.SendOptions
		return a.step(pane, *s.step, report)
	}
	if report.SendResult, err = a.client().Send(a.ctx, pane, s.SendOptions); err != nil {
		return err
	}
	for _, note := range report.Notes {
		a.note("%s", note)
	}
	return a.print(report, "")
}

func (a *app) step(pane client.Address, options client.StepOptions, report sendReport) error {
	result, err := a.client().Step(a.ctx, pane, options)
	if err != nil {
		return err
	}
	for _, note := range result.Notes {
		a.note("%s", note)
	}
	a.noteDropped(result.Dropped)
	report.SendResult, report.Response = result.SendResult, &result.Response
	status := exitStatus{problem: advised(result.Problem, result.Advice, a.machineOf(pane), result.Pane)}
	switch {
	case result.TimedOut:
		status.code = exitTimeout
	case result.Submitted && result.ExitCode != nil && *result.ExitCode != 0:
		status.code = *result.ExitCode
	case !result.Matched:
		status.code = exitFailure
	}
	return a.printFailing(report, "", status)
}

func (s *sending) secret() bool { return s.source == fromStdin || s.source == fromFile }

// takeText keeps the argument that is text and returns the one, if any, that is an address.
// Where a lone argument could be either it refuses, since a wrong guess types into someone's pane.
func (s *sending) takeText(args []string, insidePane bool) (address []string, err error) {
	presses := s.Enter || len(s.Keys)+len(s.Mouse) > 0
	if len(args) == 0 {
		if !presses && !s.secret() {
			return nil, usagef("nothing to send; give text, --stdin, --from-file, --key, --click or --enter")
		}
		return nil, nil
	}
	last := args[len(args)-1]
	machine, pane := client.Address(last).Split()
	_, notAddress := client.ParsePane(string(pane))
	if client.NameOf(pane) != "" {
		notAddress = nil
	}
	isText := len(args) == 2 || s.literal && !s.secret() || strings.ContainsAny(machine, " \t\n")
	switch {
	case !isText && notAddress != nil && looksLikePane(last):
		return nil, notAddress
	case isText, notAddress != nil:
		if s.secret() {
			return nil, usagef("give the text as an argument or with --stdin or --from-file, not both")
		}
		s.Text, s.source = last, fromArgument
		return args[:len(args)-1], nil
	case s.secret(), len(s.Keys)+len(s.Mouse) > 0:
		return args, nil
	case !presses:
		return nil, fmt.Errorf("%s is a pane and there is nothing to send to it; to type it as text, put -- before it", last)
	case insidePane && pane[0] != '%':
		return nil, fmt.Errorf("%[1]s is ambiguous; write %%%[1]s to press Enter in that pane, or put -- before it to type it", last)
	}
	return args, nil
}

// looksLikePane is true of %3x, a slip of the finger, and not of %s/a/b/, which is for vim.
func looksLikePane(text string) bool {
	return len(text) > 1 && text[0] == '%' && strings.Contains("0123456789", text[1:2])
}

func (s *sending) readText(in io.Reader) ([]byte, error) {
	if s.source == fromFile {
		file, err := os.Open(s.path)
		if err != nil {
			return nil, fmt.Errorf("cannot read the text: %w", err)
		}
		defer file.Close()
		in = file
	}
	return readPayload(in)
}

// readPayload reads as much text as one message can carry.
func readPayload(in io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(in, messages.MaxPayload+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the text: %w", err)
	}
	if len(text) > messages.MaxPayload {
		return nil, fmt.Errorf("one send carries at most %d MiB and nothing was sent; send it in parts", messages.MaxPayload>>20)
	}
	return text, nil
}
