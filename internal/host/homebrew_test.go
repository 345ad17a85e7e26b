package host

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAPathInHomebrewsCellarOutlastsAnUpgrade(t *testing.T) {
	prefix := t.TempDir()
	old := filepath.Join(prefix, "Cellar/tty7/1.0/bin")
	if got := lastingDir(old); got != old {
		t.Errorf("with no link it is %s", got)
	}
	if err := os.MkdirAll(filepath.Join(prefix, "opt/tty7/bin"), 0o700); err != nil {
		t.Fatal(err)
	}
	if got := lastingDir(old); got != filepath.Join(prefix, "opt/tty7/bin") {
		t.Errorf("it is %s", got)
	}
}
