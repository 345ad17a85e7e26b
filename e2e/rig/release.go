package rig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Release is the commit whose formats and interfaces every later build must still honour.
const Release = "deb02db"

// ErrNoHistory says that the checkout does not hold the Release.
var ErrNoHistory = errors.New("the git history does not reach the release " + Release)

// BuildRelease takes the Release out of the git history and compiles it. It returns the directories of
// its source and its programs, which are kept between runs.
func BuildRelease() (source, bin string, err error) {
	root, err := ModuleRoot()
	if err != nil {
		return "", "", err
	}
	archive, err := exec.Command("git", "-C", root, "archive", Release).Output()
	if err != nil {
		return "", "", ErrNoHistory
	}
	source = filepath.Join(root, "bin", "release-"+Release)
	if err := os.MkdirAll(source, 0o777); err != nil {
		return "", "", err
	}
	unpack := exec.Command("tar", "-x")
	unpack.Stdin = bytes.NewReader(archive)
	build := exec.Command("go", "build", "-buildvcs=false", "-o", "bin/", "./cmd/...")
	for _, step := range []*exec.Cmd{unpack, build} {
		step.Dir, step.Env = source, append(os.Environ(), "CGO_ENABLED=0")
		if output, err := step.CombinedOutput(); err != nil {
			return "", "", fmt.Errorf("building %s: %w\n%s", Release, err, output)
		}
	}
	return source, filepath.Join(source, "bin"), nil
}
