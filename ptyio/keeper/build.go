package keeper

import (
	"fmt"
	"os"
)

// build is a server program, held open so that it can still be run after an
// upgrade has put another file at its path.
type build struct {
	path string
	file *os.File
}

func openBuild(path string) (*build, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the server's program: %w", err)
	}
	return &build{path: path, file: file}, nil
}

// ownBuild is the program that this process runs.
func ownBuild() (*build, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	b, err := openBuild(runningImage(path))
	if err == nil {
		b.path = path
	}
	return b, err
}

// runnable is the path to give to exec. The plain one is better while it is
// right, because ps names a process after it.
func (b *build) runnable() string {
	held, _ := b.file.Stat()
	if onDisk, err := os.Stat(b.path); err == nil && os.SameFile(held, onDisk) {
		return b.path
	}
	return heldImage(b)
}

// builds decides which program the next server runs. A crash is no occasion
// for an upgrade, so that is the last one to have got ready, unless a restart
// asked for another.
type builds struct {
	proven    *build
	trial     *build
	requested string
	refusal   string // why the requested build first failed
}

// choose alternates between the two once they fail: a new build may be broken,
// or may have left a database that the old one refuses.
func (b *builds) choose(failures int) (*build, error) {
	path := b.requested
	switch {
	case path != "" && failures%2 == 0:
	case path == "" && failures%2 == 1 && failures > 1:
		path = b.proven.path // Someone may have installed the cure.
	default:
		return b.proven, nil
	}
	b.dropTrial()
	var err error
	b.trial, err = openBuild(path)
	return b.trial, err
}

// prove records that a server of this build got ready.
func (b *builds) prove(ready *build) {
	if ready == b.trial {
		b.proven, b.trial = b.trial, b.proven
	}
	b.dropTrial()
	b.requested, b.refusal = "", ""
}

func (b *builds) failed(reason error) {
	if b.requested != "" && b.refusal == "" {
		b.refusal = reason.Error()
	}
}

func (b *builds) dropTrial() {
	if b.trial != nil {
		b.trial.file.Close()
		b.trial = nil
	}
}
