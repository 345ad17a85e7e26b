package cli

import (
	"math"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("capture", newCapture) }

func newCapture(a *app) *cobra.Command {
	var options client.CaptureOptions
	var since cursorFlag
	var command string
	var follow bool
	head := bounded{least: 1, most: math.MaxInt32}
	cmd := &cobra.Command{
		Use:   "capture [%PANE]",
		Short: "Print what a pane has shown",
		Long: `Print the bytes that a pane has written since it was last resized, escape
sequences included. --plain gives the text that they drew instead: wrapped lines
are whole, a progress bar has its last value, and lines that scrolled off are there.

--json gives a cursor. Pass it to --since to read only what is new.`,
		Example: `  tty7 capture %83 --plain --tail 20
  tty7 capture %83 --screen --json
  tty7 capture %83 --command last --plain
  tty7 capture %83 --plain --tail 5 --follow`,
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.Plain, "plain", false, "text, without escape sequences")
	flags.BoolVar(&options.Scrollback, "scrollback", false, "all that is kept, from before a clear or a resize too")
	flags.BoolVar(&options.Screen, "screen", false, "the visible rows; with --json also the caret, modes and styles")
	flags.Var(&head, "head", "only the first N lines")
	limits := addLimitFlags(cmd)
	flags.BoolVarP(&follow, "follow", "f", false, "print on until the pane ends; with --plain, a finished line at a time")
	flags.Var(&since, "since", "only what came after the `CURSOR` of an earlier capture or wait")
	flags.StringVar(&command, "command", "", "only the output of command `N` of history, or of the last one")
	return a.onPane(reusable(cmd), func(pane client.Address) error {
		options := options
		options.Head, options.Tail, options.MaxBytes = head.value, limits.tail.value, limits.bytes.value
		options.Styled, options.Output, options.Since = a.json, a.paneText(), since.value
		if err := chooseCommand(cmd, &options, command); err != nil {
			return err
		}
		if follow {
			return a.followOutput(pane, options)
		}
		result, err := a.client().Capture(a.ctx, pane, options)
		if err != nil {
			return err
		}
		if result.Dropped != nil {
			a.noteDropped(*result.Dropped)
		}
		if result.Skipped > 0 {
			a.note("%d bytes from before the last resize are left out; --scrollback or --plain has them", result.Skipped)
		}
		if result.Gaps > 0 {
			a.note("%d bytes are missing from the middle, where the recording was stopped or has a gap; see `tty7 record ls`", result.Gaps)
		}
		return a.print(result, "")
	})
}

func chooseCommand(cmd *cobra.Command, options *client.CaptureOptions, command string) error {
	switch {
	case command == "last":
		options.Command = messages.LastCommand
	case cmd.Flags().Changed("command"):
		number, ok := wholeNumber(command)
		if !ok || number == 0 {
			return usagef("%q is not a command; give last, or a number from `tty7 history`", command)
		}
		options.Command = int(number)
	}
	return nil
}

func (a *app) noteDropped(bytes int64) {
	if bytes > 0 {
		a.note("the first %d bytes were dropped; redirect long output to a file, or raise history_per_pane; for a recorded pane see `tty7 record ls`", bytes)
	}
}
