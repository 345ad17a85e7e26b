package recording

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
)

// Unsynced is what a power cut could still undo. Syncing is apart from writing, because it can take
// longer than a flood takes to fill a pane's log.
type Unsynced struct {
	Files []string
	// Obsolete are the tail files whose output is also in Files.
	Obsolete []string
}

func (u *Unsynced) add(path string) {
	if !slices.Contains(u.Files, path) {
		u.Files = append(u.Files, path)
	}
}

// Join adds another's work to this one's.
func (u *Unsynced) Join(other Unsynced) {
	for _, path := range other.Files {
		u.add(path)
	}
	u.Obsolete = append(u.Obsolete, other.Obsolete...)
}

// Sync puts the files on the disk, and only then removes the obsolete ones.
func (u Unsynced) Sync() error {
	for _, path := range u.Files {
		file, err := os.Open(path)
		if err == nil {
			err = cmp.Or(file.Sync(), file.Close())
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, path := range u.Obsolete {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
