package host

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLoginHasThePathOfAnInteractiveShell(t *testing.T) {
	home := t.TempDir()
	rc := "case $- in *i*) ;; *) return;; esac\necho noise; PATH=/agents:$PATH; export FROM_RC=1\n"
	if err := os.WriteFile(filepath.Join(home, ".bashrc"), []byte(rc), 0o600); err != nil {
		t.Fatal(err)
	}
	env := Env(login("bash", []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}))
	if !strings.HasPrefix(env.Get("PATH"), "/agents:") || env.Get("FROM_RC") != "" {
		t.Errorf("PATH is %q and FROM_RC is %q", env.Get("PATH"), env.Get("FROM_RC"))
	}
}
