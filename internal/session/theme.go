package session

import (
	"tty7/messages"
	"tty7/vtgrid"
)

// SetTheme may tell the program, if it has asked to hear of changes.
func (s *Session) SetTheme(theme messages.Theme) {
	s.Theme, s.Unsaved = &theme, true
	s.applyTheme()
}

func (s *Session) applyTheme() {
	if s.Theme == nil {
		return
	}
	theme := vtgrid.Theme{Foreground: vtgrid.Color(s.Theme.Foreground), Background: vtgrid.Color(s.Theme.Background), Cursor: vtgrid.Color(s.Theme.Cursor)}
	for i, color := range s.Theme.Palette {
		theme.Palette[i] = vtgrid.Color(color)
	}
	s.Screen.SetTheme(theme)
}
