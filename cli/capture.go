package cli

import (
	"math"

	"github.com/spf13/cobra"

	"tty7/messages"
)

func init() { register("capture", newCapture) }

type captureReport struct {
	Pane    uint64 `json:"pane"`
	Text    string `json:"text"`
	Bytes   int64  `json:"bytes"`
	Cursor  int64  `json:"cursor"`
	Dropped *int64 `json:"dropped,omitempty"`
	*messages.Screen
}

func newCapture(a *app) *cobra.Command {
	var request messages.Capture
	var since, command string
	tail := bounded{least: 1, most: math.MaxInt32}
	cmd := &cobra.Command{
		Use:   "capture [%PANE]",
		Short: "Print what a pane has shown",
		Long: `Print the bytes that a pane has written since it was last resized, escape
sequences included. --plain gives the text that they drew instead: wrapped lines
are whole, a progress bar has its last value, and lines that scrolled off are there.

--json gives a cursor. Pass it to --since to read only what is new.`,
		Example: `  tty7 capture %83 --plain --tail 20
  tty7 capture %83 --screen --json
  tty7 capture %83 --command last --plain`,
	}
	flags := cmd.Flags()
	flags.BoolVar(&request.Plain, "plain", false, "text, without escape sequences")
	flags.BoolVar(&request.Scrollback, "scrollback", false, "all that is kept, from before any resize too")
	flags.BoolVar(&request.Screen, "screen", false, "the visible rows; with --json also the caret, modes and styles")
	flags.Var(&tail, "tail", "only the last N lines")
	flags.StringVar(&since, "since", "", "only what came after the `CURSOR` of an earlier capture or wait")
	flags.StringVar(&command, "command", "", "only the output of command `N` of history, or of the last one")
	return a.onPane(cmd, func(pane uint64) error {
		request.Pane, request.Tail, request.Styled = pane, tail.value, request.Screen && a.json
		if err := chooseRange(cmd, &request, since, command); err != nil {
			return err
		}
		return a.capture(request)
	})
}

func chooseRange(cmd *cobra.Command, request *messages.Capture, since, command string) error {
	hasSince, hasCommand := cmd.Flags().Changed("since"), cmd.Flags().Changed("command")
	switch {
	case hasSince && hasCommand, request.Screen && (hasSince || hasCommand):
		return usagef("give only one of --screen, --since and --command")
	case hasSince:
		cursor, ok := wholeNumber(since)
		if !ok {
			return usagef("%q is not a cursor; take one from the JSON of capture or wait", since)
		}
		request.Since = new(int64(cursor))
	case command == "last":
		request.Command = messages.LastCommand
	case hasCommand:
		number, ok := wholeNumber(command)
		if !ok || number == 0 {
			return usagef("%q is not a command; give last, or a number from `tty7 history`", command)
		}
		request.Command = int(number)
	}
	return nil
}

func (a *app) capture(request messages.Capture) error {
	c, err := a.client()
	if err != nil {
		return err
	}
	text := a.paneText()
	reply, err := c.Capture(a.ctx, request, text)
	if err != nil {
		return err
	}
	report := captureReport{
		Pane: request.Pane, Text: text.field(request.Plain || request.Screen),
		Bytes: reply.Bytes, Cursor: reply.Cursor, Screen: reply.Screen,
	}
	if request.Since != nil || request.Command != 0 {
		report.Dropped = &reply.Dropped
		a.noteDropped(reply.Dropped)
	}
	return a.print(report, "")
}

func (a *app) noteDropped(bytes int64) {
	if bytes > 0 {
		a.note("the first %d bytes were dropped; redirect long output to a file, or raise history_per_pane", bytes)
	}
}
