package pane

import "tty7/messages"

// ThemeSeen tells the parent of a theme, for the panes that it opens later.
type ThemeSeen struct{ Theme messages.Theme }

func init() {
	onRequest(func(a *actor, request messages.SetTheme) (messages.Done, error) {
		a.SetTheme(request.Theme)
		a.commit()
		a.Parent.Tell(ThemeSeen{request.Theme})
		return messages.Done{}, nil
	})
}
