package model

// Tmux is how the window behaves for `tmux attach`. Tools keep such a client on a terminal of their
// own, and count on its panes having all of that but a status line, and on its keys staying in its session.
type Tmux struct {
	// NoStatus gives the panes the last row too.
	NoStatus bool
	// MovesOn goes to another session when this one ends, as with detach-on-destroy off.
	MovesOn bool
	// Notice is shown first.
	Notice string
}
