package attachments

import (
	"cmp"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"tty7/messages"
)

const (
	partSuffix = ".part"
	maxName    = 255
	maxID      = 32
	// abandonedAfter is longer than a sender waits for a lost link.
	abandonedAfter = 2 * time.Minute
)

// A folder is the directory of all attachments.
type folder string

func (f folder) of(pane uint64) string { return filepath.Join(string(f), strconv.FormatUint(pane, 10)) }

func (f folder) place(pane uint64, id string) (string, error) {
	if raw, err := hex.DecodeString(id); err != nil || len(raw) == 0 || len(raw) > maxID {
		return "", messages.CauseUsage.Failf("an attachment's id is a word in hexadecimal")
	}
	return filepath.Join(f.of(pane), id), nil
}

// plainName refuses a path. It replaces what an agent or a shell would take for the end of one, such as a space.
func plainName(name string) (string, error) {
	if name == "" || name == "." || name == ".." || strings.ContainsAny(name, "/\x00") || len(name) > maxName {
		return "", messages.CauseUsage.Failf("%.80q is no name for an attachment; give a file's name of up to %d bytes, without its directory", name, maxName)
	}
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || strings.ContainsRune(".-+", r) {
			return r
		}
		return '_'
	}, name), nil
}

// write does no harm twice. After an error nothing is left of the file.
func (f folder) write(part messages.PutAttachment) (messages.Attachment, error) {
	place, badID := f.place(part.Pane, part.ID)
	name, badName := plainName(part.Name)
	if err := cmp.Or(badID, badName); err != nil {
		return messages.Attachment{}, err
	}
	made := messages.Attachment{Name: name, Path: filepath.Join(place, name), Size: part.Offset + int64(len(part.Data)), ID: part.ID}
	if _, err := os.Lstat(made.Path); err == nil {
		return made, nil
	}
	var err error
	if part.Offset < 0 || part.Offset > messages.MaxAttachment || made.Size > messages.MaxAttachment {
		err = errors.New("it is over the limit of 100 MiB")
	} else if err = writeAt(place+partSuffix, part.Offset, part.Data); err == nil && part.Last {
		err = cmp.Or(os.MkdirAll(place, 0o700), os.Rename(place+partSuffix, made.Path))
	}
	if err == nil {
		return made, nil
	}
	return messages.Attachment{}, f.abandon(part, err)
}

// abandon removes a file that cannot be stored, and says so.
func (f folder) abandon(part messages.PutAttachment, cause error) error {
	_ = f.drop(part.Pane, part.ID)
	if inner, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = inner.Err
	}
	return messages.Failf("cannot store %s on the pane's machine, in %s: %v", part.Name, f, cause)
}

func writeAt(path string, offset int64, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if info, statErr := file.Stat(); statErr == nil && info.Size() < offset {
		err = errors.New("its first part is no longer there")
	} else {
		_, err = file.WriteAt(data, offset)
	}
	return cmp.Or(err, file.Close())
}

func (f folder) drop(pane uint64, id string) error {
	place, err := f.place(pane, id)
	if err != nil {
		return err
	}
	dropElsewhere(place + elsewhereSuffix)
	return errors.Join(os.RemoveAll(place+partSuffix), os.RemoveAll(place))
}

func (f folder) dropPane(pane uint64) {
	entries, _ := os.ReadDir(f.of(pane))
	for _, entry := range entries {
		dropElsewhere(filepath.Join(f.of(pane), entry.Name()))
	}
	_ = os.RemoveAll(f.of(pane)) // The next sweep tries again.
}

func (f folder) panes() (ids []uint64) {
	entries, _ := os.ReadDir(string(f))
	for _, entry := range entries {
		if id, err := strconv.ParseUint(entry.Name(), 10, 64); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// dropAbandoned removes the parts whose sender has gone, and reports that others are still arriving.
func (f folder) dropAbandoned(pane uint64, now time.Time) (arriving bool) {
	entries, _ := os.ReadDir(f.of(pane))
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), partSuffix) {
			continue
		}
		if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(f.of(pane), entry.Name()))
		} else {
			arriving = true
		}
	}
	return arriving
}
