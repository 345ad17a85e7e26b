package attachments

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	"tty7/messages"
)

// Gemini reads no file outside its project but those in that project's temporary directory, and it follows
// symbolic links before it judges. So a file for Gemini is also put there, and ID.elsewhere leads to that place.

const (
	elsewhereSuffix = ".elsewhere"
	elsewherePrefix = "tty7-"
)

// geminiTemp is the temporary directory of the project in dir. It is empty until Gemini has made one.
func geminiTemp(dir string) string {
	home := cmp.Or(os.Getenv("GEMINI_CLI_HOME"), os.Getenv("HOME"))
	projects, _ := os.ReadDir(filepath.Join(home, ".gemini", "tmp"))
	wanted, _ := os.Stat(dir)
	for _, project := range projects {
		temp := filepath.Join(home, ".gemini", "tmp", project.Name())
		root, _ := os.ReadFile(filepath.Join(temp, ".project_root"))
		if found, err := os.Stat(strings.TrimSpace(string(root))); err == nil && os.SameFile(found, wanted) {
			return temp
		}
	}
	return ""
}

// share also puts a whole file under dir, and gives its path there.
func (f folder) share(pane uint64, made messages.Attachment, dir string) (string, error) {
	place := filepath.Join(dir, elsewherePrefix+made.ID)
	path := filepath.Join(place, made.Name)
	pointer := filepath.Join(f.of(pane), made.ID+elsewhereSuffix)
	dropElsewhere(pointer) // It may be what is left of a request that was cut off.
	if err := cmp.Or(os.Symlink(place, pointer), os.Mkdir(place, 0o700)); err != nil || os.Link(made.Path, path) == nil {
		return path, err
	}
	return path, copyFile(made.Path, path)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Close())
}

func dropElsewhere(pointer string) {
	if place, err := os.Readlink(pointer); err == nil && strings.HasPrefix(filepath.Base(place), elsewherePrefix) {
		_ = os.RemoveAll(place)
		_ = os.Remove(pointer)
	}
}
