package store

import "os"

// Rewrite puts all that the open database holds in a new file at path, for one whose files have been
// removed. Later changes do not reach that file.
func (s *Store) Rewrite(path string) error {
	staged := path + ".new"
	_ = os.Remove(staged)
	if _, err := s.db.Exec(`VACUUM INTO ?`, staged); err != nil {
		return err
	}
	_ = os.Remove(path + "-wal")
	_ = os.Remove(path + "-shm")
	return os.Rename(staged, path)
}
