package messages

// SetTheme tells a pane the colours of the terminal that shows it, with which it answers its
// program's queries. Panes that are opened later start with the last theme that any pane was told.
type SetTheme struct {
	Pane  uint64
	Theme Theme
}

// A Theme holds each colour as vtgrid.RGB gives it, or 0 if the terminal has not said.
type Theme struct {
	Foreground, Background, Cursor uint32
	Palette                        [16]uint32
}

func (r SetTheme) Spec() Spec[Done] {
	return Spec[Done]{"SetTheme", Repeatable, OnPane(r.Pane, Arranges)}
}

func init() { registerRequest[SetTheme]() }
