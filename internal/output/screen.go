package output

import (
	"context"

	"tty7/ptyio"
	"tty7/vtgrid"
)

// ScreenAt is the terminal as it was at an offset, after the entries there.
func ScreenAt(view ptyio.View, offset int64) (*vtgrid.Terminal, error) {
	player, err := OpenPlayer(view, offset)
	if err != nil {
		return nil, err
	}
	return player.Terminal, player.Play(view, offset)
}

// OnScreen finds a row of the screen on show that matches, or a line that wraps over several.
func (p *Pattern) OnScreen(ctx context.Context, terminal *vtgrid.Terminal) *Line {
	for _, line := range append(terminal.ScreenLines(), Shown(terminal)...) {
		if p.matchesShown(ctx, []byte(line), true) {
			return p.found(ctx, line, 0)
		}
	}
	return nil
}
