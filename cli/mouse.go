package cli

import (
	"github.com/spf13/cobra"

	"tty7/internal/keys"
	"tty7/messages"
)

// A mouseFlag adds to a list that the three flags share, so that their order is kept.
type mouseFlag struct {
	actions *[]messages.MouseAction
	form    string
	parse   func(string) (messages.MouseAction, error)
}

func addMouseFlags(cmd *cobra.Command, actions *[]messages.MouseAction) {
	flags := cmd.Flags()
	flags.Var(mouseFlag{actions, "COL,ROW", keys.ParseClick}, "click", "click a cell; add ,right or ,middle for another button")
	flags.Var(mouseFlag{actions, "COL,ROW:COL,ROW", keys.ParseDrag}, "drag", "press at one cell and release at another")
	flags.Var(mouseFlag{actions, "N[@COL,ROW]", keys.ParseScroll}, "scroll", "turn the wheel down, or with -N up")
}

func (f mouseFlag) Set(text string) error {
	action, err := f.parse(text)
	*f.actions = append(*f.actions, action)
	return err
}

func (f mouseFlag) String() string { return "" }
func (f mouseFlag) Type() string   { return f.form }
