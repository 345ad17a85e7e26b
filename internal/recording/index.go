package recording

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"tty7/ptyio"
)

const (
	partSuffix = ".zst"
	tailSuffix = ".tail.zst"
)

// An index is a recording's blocks in order. One that has been published never changes, though the
// next may share its arrays.
type index struct {
	blocks  []*block
	entries []ptyio.Entry
	// damage names each place in the files at which no block could be read.
	damage []string
	// torn has the size of the readable part of each file that ends in such a place.
	torn map[string]int64
}

// fileName sorts as the blocks do: a file is named after its first.
func fileName(serial int64, suffix string) string { return fmt.Sprintf("%010d%s", serial, suffix) }

func (x *index) last() *header {
	if len(x.blocks) == 0 {
		return &header{Through: -1}
	}
	return &x.blocks[len(x.blocks)-1].header
}

// add puts a block at the end. One that follows a gap always gets a snapshot entry.
func (x *index) add(b *block) {
	follows := len(x.blocks) > 0 && x.last().end() == b.Offset
	later := b.Entries
	for ; len(later) > 0 && later[0].Position <= b.Position; later = later[1:] {
		if follows {
			x.entries = append(x.entries, later[0])
		}
	}
	if b.HasSnapshot || !follows {
		x.entries = append(x.entries, ptyio.Entry{Kind: ptyio.Snapshot, Offset: b.Offset, Position: b.Position, Archived: true})
	}
	x.entries, x.blocks = append(x.entries, later...), append(x.blocks, b)
}

// without is the index less the blocks of some files.
func (x *index) without(paths []string) *index {
	rest := &index{damage: x.damage, torn: x.torn}
	for _, b := range x.blocks {
		if !slices.Contains(paths, b.path) {
			rest.add(b)
		}
	}
	return rest
}

// after is where the blocks begin that end beyond offset.
func (x *index) after(offset int64) int {
	return sort.Search(len(x.blocks), func(i int) bool { return x.blocks[i].end() > offset })
}

// load reads every header in a directory. It also lists the tail files that whole blocks have replaced.
func load(dir string) (x *index, replaced Unsynced, err error) {
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, replaced, err
	}
	x = &index{torn: map[string]int64{}}
	var found []*block
	for _, file := range files {
		if strings.HasSuffix(file.Name(), partSuffix) {
			if found, err = x.scan(found, filepath.Join(dir, file.Name())); err != nil {
				return nil, replaced, err
			}
		}
	}
	whole := map[int64]*block{}
	for _, b := range found {
		if !b.Piece {
			whole[b.Serial] = b
		}
	}
	// A power cut can leave a block's header on disk without the rest. Its pieces then stand in for it.
	found = slices.DeleteFunc(found, func(b *block) bool {
		replacement := whole[b.Serial]
		switch {
		case !b.Piece:
			return false
		case slices.Contains(replaced.Obsolete, b.path):
			return true
		case replacement != nil && replacement.sound():
			replaced.Files, replaced.Obsolete = append(replaced.Files, replacement.path), append(replaced.Obsolete, b.path)
			return true
		case !b.sound():
			x.noteDamage(b.path, b.detailsAt)
			return true
		}
		return false
	})
	slices.SortStableFunc(found, func(a, b *block) int { return cmp.Compare(a.Serial, b.Serial) })
	for _, b := range found {
		if b.damaged.Load() {
			x.noteDamage(b.path, b.detailsAt)
		} else if b.Offset >= x.last().end() {
			x.add(b)
		}
	}
	return x, replaced, nil
}

// scan appends a file's blocks to found.
func (x *index) scan(found []*block, path string) ([]*block, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return found, nil // It was a tail, and has just been replaced.
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	for at := int64(0); err == nil && at < size; {
		var b *block
		if b, err = readBlock(file, at, size); errors.Is(err, errDamaged) {
			x.noteDamage(path, at)
			if b, err = nextBlock(file, at, size); b == nil {
				x.torn[path] = at
				break
			}
		}
		if err == nil {
			found, at = append(found, b), b.outputAt+b.Stored
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return found, nil
}

func (x *index) noteDamage(path string, at int64) {
	x.damage = append(x.damage, place(path, at))
}

func place(path string, at int64) string { return fmt.Sprintf("byte %d of %s", at, path) }

// nextBlock finds the first readable block after a place, if there is one.
func nextBlock(file *os.File, after, size int64) (*block, error) {
	window := make([]byte, 64<<10)
	for at := after + 1; at+prefixSize <= size; {
		n, err := file.ReadAt(window, at)
		if err != nil && !errors.Is(err, io.EOF) || n < prefixSize {
			return nil, err
		}
		found := bytes.Index(window[:n], []byte(skippableMagic))
		if found < 0 {
			at += int64(n - len(skippableMagic))
			continue
		}
		if b, err := readBlock(file, at+int64(found), size); !errors.Is(err, errDamaged) {
			return b, err
		}
		at += int64(found) + 1
	}
	return nil, nil
}
