package output

import (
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
