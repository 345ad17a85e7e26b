package panes

import (
	"tty7/actors/pane"
	"tty7/actors/supervise"
)

func init() {
	supervise.OnNote(kind, func(a *actor, seen pane.ThemeSeen) { a.theme = &seen.Theme })
}
