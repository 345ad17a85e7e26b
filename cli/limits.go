package cli

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

// limitFlags are --tail and --max-bytes.
type limitFlags struct{ tail, bytes bounded }

func addLimitFlags(cmd *cobra.Command) *limitFlags {
	l := &limitFlags{bounded{least: 1, most: math.MaxInt32}, bounded{least: client.MinBytes, most: math.MaxInt32}}
	cmd.Flags().Var(&l.tail, "tail", "only the last N lines")
	cmd.Flags().Var(&l.bytes, "max-bytes", "at most N bytes: the start, a line that says what is left out, and the end")
	return l
}

func (l *limitFlags) limits() client.Limits {
	return client.Limits{Tail: l.tail.value, MaxBytes: l.bytes.value}
}

// cursorFlag is a place in a pane's output. It is nil unless the flag is given.
type cursorFlag struct{ value *int64 }

func (c *cursorFlag) Set(text string) error {
	cursor, ok := wholeNumber(text)
	if !ok {
		return errors.New("that is not a cursor; take one from the JSON of capture, wait, grep or send --wait")
	}
	c.value = new(int64(cursor))
	return nil
}

func (c *cursorFlag) String() string { return "" }
func (c *cursorFlag) Type() string   { return "CURSOR" }

// portFlag is a TCP port, or any.
type portFlag struct{ bounded }

func (p *portFlag) Set(text string) error {
	if text == "any" {
		p.value = messages.AnyPort
	} else if err := p.bounded.Set(text); err != nil {
		return fmt.Errorf("%w, or any", err)
	}
	return nil
}
