package actors

import (
	"tty7/actors/internal/terminal"
	"tty7/messages"
)

func init() {
	handlePane(func(c *call, p terminal.Pane, request messages.GetRows) (messages.Rows, error) {
		return p.Rows(c.ctx, request)
	})
	toPane[messages.ResetScreen]()
}
