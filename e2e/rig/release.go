package rig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// The commits whose stored formats, live panes and calls in flight every later build must take over.
const (
	FirstRelease = "deb02db"
	LastRelease  = "7470208"
)

// ErrNoHistory says that the checkout does not hold a release.
var ErrNoHistory = errors.New("the git history does not reach the release")

// BuildRelease takes a release out of the git history and compiles it. It returns the directories of
// its source and its programs, which are kept between runs.
func BuildRelease(commit string) (source, bin string, err error) {
	root, err := ModuleRoot()
	if err != nil {
		return "", "", err
	}
	archive, err := exec.Command("git", "-C", root, "archive", commit).Output()
	if err != nil {
		return "", "", fmt.Errorf("%w %s", ErrNoHistory, commit)
	}
	source = filepath.Join(root, "bin", "release-"+commit)
	if err := os.MkdirAll(source, 0o777); err != nil {
		return "", "", err
	}
	unpack := exec.Command("tar", "-x")
	unpack.Stdin = bytes.NewReader(archive)
	build := exec.Command("go", "build", "-buildvcs=false", "-o", "bin/", "./cmd/...")
	for _, step := range []*exec.Cmd{unpack, build} {
		step.Dir, step.Env = source, append(os.Environ(), "CGO_ENABLED=0")
		if output, err := step.CombinedOutput(); err != nil {
			return "", "", fmt.Errorf("building %s: %w\n%s", commit, err, output)
		}
	}
	return source, filepath.Join(source, "bin"), nil
}
