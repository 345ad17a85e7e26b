// Package skill holds the guide that teaches a coding agent to use tty7.
//
// The end-to-end tests run each file's bash blocks, in order, as one script.
package skill

import (
	"cmp"
	"embed"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/google/renameio/v2"
)

//go:embed tty7
var files embed.FS

const (
	name = "tty7"
	// Guide is the file that an agent reads first.
	Guide = "SKILL.md"
)

// Read gives one of the skill's files.
func Read(file string) (string, error) {
	text, err := files.ReadFile(path.Join(name, file))
	return string(text), err
}

// Directories are where a user's agents look for skills. claudeDir is $CLAUDE_CONFIG_DIR.
func Directories(home, claudeDir string) []string {
	return []string{
		filepath.Join(cmp.Or(claudeDir, filepath.Join(home, ".claude")), "skills"),
		filepath.Join(home, ".agents", "skills"),
	}
}

// Install writes the skill into a directory of skills, and returns the skill's own.
func Install(dir string) (string, error) {
	return filepath.Join(dir, name), fs.WalkDir(files, name, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return cmp.Or(err, os.MkdirAll(filepath.Join(dir, file), 0o755))
		}
		text, err := files.ReadFile(file)
		if err != nil {
			return err
		}
		return renameio.WriteFile(filepath.Join(dir, file), text, 0o644)
	})
}
