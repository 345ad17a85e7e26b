package window

import (
	"tty7/cli/window/model"
	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
)

// tellTheme passes over failures: a pane may have closed, and an older server knows no themes.
func (w *window) tellTheme(c *client.Client, tell model.TellTheme) {
	select {
	case w.jobs <- func() {
		for _, pane := range tell.Panes {
			_, _ = wire.Do(w.ctx, c, messages.SetTheme{Pane: pane, Theme: tell.Theme})
		}
	}:
	default:
	}
}
