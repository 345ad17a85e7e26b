package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ModuleRoot is the checkout that holds the working directory.
func ModuleRoot() (string, error) {
	manifest, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("go env GOMOD: %w", err)
	}
	return filepath.Dir(strings.TrimSpace(string(manifest))), nil
}

// Build compiles the programs and returns their directory. With race, the
// server has the race detector. The directory is kept between runs so that go
// links only what changed.
func Build(race bool) (string, error) {
	root, err := ModuleRoot()
	if err != nil {
		return "", err
	}
	bin := filepath.Join(root, "bin", "rig")
	if race {
		bin += "-race"
	}
	programs, err := os.ReadDir(filepath.Join(root, "cmd"))
	if err != nil {
		return "", err
	}
	for _, program := range programs {
		cgo, detector := "CGO_ENABLED=0", "-race=false"
		if race && program.Name() == "tty7-server" {
			cgo, detector = "CGO_ENABLED=1", "-race"
		}
		build := exec.Command("go", "build", "-buildvcs=false", detector, "-o", bin+"/", "./cmd/"+program.Name())
		build.Dir, build.Env = root, append(os.Environ(), cgo)
		if output, err := build.CombinedOutput(); err != nil {
			return "", fmt.Errorf("building %s: %w\n%s", program.Name(), err, output)
		}
	}
	return bin, nil
}
