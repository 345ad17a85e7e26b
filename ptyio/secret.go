package ptyio

import "crypto/rand"

// secretAt is a page of the server's slot that lies well clear of its header.
const (
	secretAt   = 64 << 10
	secretSize = 32
)

// Secret is a random key that lasts as long as the memory, and reports that this call made it.
// The byte after the key says that it is whole.
func (m *Memory) Secret() (key []byte, isNew bool, err error) {
	stored := make([]byte, secretSize+1)
	if _, err = m.file.ReadAt(stored, secretAt); err == nil && stored[secretSize] == 0 {
		_, _ = rand.Read(stored) // It never fails.
		stored[secretSize], isNew = 1, true
		_, err = m.file.WriteAt(stored, secretAt)
	}
	return stored[:secretSize], isNew, err
}
