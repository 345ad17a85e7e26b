package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tty7/e2e/rig"
)

// programs are put on PATH, each under its name. A test file adds its own in init.
var programs = map[string]func(){}

func TestMain(m *testing.M) {
	testscript.Main(m, programs)
}

var build = sync.OnceValues(func() (string, error) {
	root, err := rig.ModuleRoot()
	if err != nil {
		return "", err
	}
	// go test reuses a result until something that the test read changes, and
	// it cannot see what the compiler reads. So list the sources here.
	err = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "bin") {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return rig.Build(raceDetector)
})

// binDir holds the programs under test.
func binDir(t testing.TB) string {
	t.Helper()
	bin, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return bin
}

// needs skips the test if a program is missing. In CI, where all are installed, it fails.
func needs(t testing.TB, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil && os.Getenv("CI") != "" {
			t.Fatalf("%s is not installed", name)
		} else if err != nil {
			t.Skipf("%s is not installed", name)
		}
	}
}

// closeRig runs at the end of every test.
func closeRig(t testing.TB, r *rig.Rig) {
	if err := r.Close(); err != nil {
		t.Error(err)
	} else if t.Failed() {
		t.Logf("server log:\n%s", r.Log())
	}
}
