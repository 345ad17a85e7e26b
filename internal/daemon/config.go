package daemon

import (
	"tty7/internal/config"
	"tty7/internal/host"
	"tty7/messages"
)

// CheckConfig tells whether a server could start with dir's configuration.
func CheckConfig(dir host.Dir) messages.ConfigChecked {
	if _, err := config.Load(dir.Config()); err != nil {
		return messages.ConfigChecked{Path: dir.Config(), Error: new(err.Error())}
	}
	return messages.ConfigChecked{Path: dir.Config(), OK: true}
}
