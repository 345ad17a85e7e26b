package actors

import (
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"tty7/internal/config"
)

// loadSettings reads the configuration. After a crash, a mistake that has been made in it since is no
// reason to stay down, nor to drop the guard: the last text that was right is kept for that.
func (s *server) loadSettings() (err error) {
	lastGood := filepath.Join(s.Dir.Private(), "settings.toml")
	text, _ := os.ReadFile(s.Dir.Config()) // Load tells of a failure.
	if s.Config, err = config.Load(s.Dir.Config()); err == nil {
		_ = renameio.WriteFile(lastGood, text, 0o600) // A full disk must not keep the server down.
		return nil
	}
	if s.Keeper.Origin().First {
		return err
	}
	which := "last good"
	if gone(lastGood) {
		which = "default"
	}
	s.Config, _ = config.Load(lastGood)
	s.notice("running with the %s settings: %v", which, err)
	return nil
}
