package shell

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

// Dialect names a shell that can send marks. It is empty for any other.
type Dialect string

// The shells that have a script.
const (
	Bash Dialect = "bash"
	Zsh  Dialect = "zsh"
	Fish Dialect = "fish"
)

//go:embed scripts
var scripts embed.FS

// Launch is how to start a shell.
type Launch struct {
	Argv    []string
	Env     []string
	Dialect Dialect
}

// DialectOf tells a shell's dialect from its program's name.
func DialectOf(program string) Dialect {
	// Versioned builds are named like zsh-5.9 or bash5.
	name := Dialect(strings.TrimRight(filepath.Base(program), "0123456789.-"))
	if name == Bash || name == Zsh || name == Fish {
		return name
	}
	return ""
}

// Install writes the scripts that Command refers to into dir.
func Install(dir string) error {
	if err := install(dir); err != nil {
		return fmt.Errorf("install the shell scripts: %w", err)
	}
	return nil
}

func install(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	entries, err := scripts.ReadDir("scripts")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		text, err := scripts.ReadFile("scripts/" + entry.Name())
		if err != nil {
			return err
		}
		path := filepath.Join(dir, entry.Name())
		if entry.Name() == "start.zsh" {
			path = filepath.Join(dir, ".zshenv")
		}
		if old, err := os.ReadFile(path); err == nil && slices.Equal(old, text) {
			continue
		}
		// A shell may be reading the old one.
		if err := renameio.WriteFile(path, text, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Command says how to start the shell at shellPath so that its marks carry
// token, which must be letters and digits. scriptDir is where Install wrote.
// env is the pane's environment, and is not changed.
func Command(shellPath, scriptDir, token string, env []string) Launch {
	launch := Launch{Argv: []string{shellPath}, Env: slices.Clone(env), Dialect: DialectOf(shellPath)}
	switch launch.Dialect {
	case Bash:
		launch.Argv = append(launch.Argv, "--rcfile", filepath.Join(scriptDir, "start.bash"))
		launch.Env = append(launch.Env, "TTY7_SHELL_TOKEN="+token)
	case Zsh:
		// It would be interactive anyway. The argument tells it from what `exec $SHELL` leaves.
		launch.Argv = append(launch.Argv, "--interactive")
		for i, variable := range launch.Env {
			if strings.HasPrefix(variable, "ZDOTDIR=") {
				launch.Env[i] = "TTY7_USER_" + variable
			}
		}
		launch.Env = append(launch.Env, "TTY7_SHELL_TOKEN="+token, "ZDOTDIR="+scriptDir)
	case Fish:
		path := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(filepath.Join(scriptDir, "marks.fish"))
		launch.Argv = append(launch.Argv, "--init-command",
			"set -g __tty7_token "+token+"; set -g __tty7_host; source '"+path+"'")
	}
	return launch
}

// InitScript is the script that makes a running shell send marks, under a
// token of its own making. It is empty for an unknown dialect.
func InitScript(d Dialect) string {
	text, _ := scripts.ReadFile("scripts/marks." + string(d))
	return string(text)
}
