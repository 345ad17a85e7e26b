package host

import (
	"encoding/hex"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// This file says where a server's files are. One directory finds them all:
// the user's config.toml is at its top, and what the server writes is in a
// subdirectory that only its owner can enter.

// DirVariable names the config directory in the environment.
const DirVariable = "TTY7_CONFIG_DIR"

const (
	// maxSocketPath is what sockaddr_un holds on macOS; Linux takes four more.
	maxSocketPath = 103
	socketName    = "socket"
	ownerOnly     = 0o700
)

// Dir is the absolute path of a config directory.
type Dir string

// FindDir returns the config directory that the environment names. It need not exist.
func FindDir() (Dir, error) {
	dir := os.Getenv(DirVariable)
	if dir == "" {
		base := os.Getenv("XDG_CONFIG_HOME")
		if !filepath.IsAbs(base) { // The XDG specification says to ignore a relative one.
			home, err := os.UserHomeDir()
			if err != nil {
				return "", fmt.Errorf("cannot find the config directory: set HOME or %s", DirVariable)
			}
			base = filepath.Join(home, ".config")
		}
		dir = filepath.Join(base, "tty7")
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", fmt.Errorf("cannot find the config directory %q: %w", dir, err)
	}
	return Dir(absolute), nil
}

// Config is the user's settings file.
func (d Dir) Config() string { return filepath.Join(string(d), "config.toml") }

// Private is the directory of everything that the server writes.
func (d Dir) Private() string { return filepath.Join(string(d), "server") }

// Lock is the file whose lock decides who is the server.
func (d Dir) Lock() string { return filepath.Join(d.Private(), "lock") }

// Log is the current log file.
func (d Dir) Log() string { return filepath.Join(d.Private(), "server.log") }

// Database is the stored layout.
func (d Dir) Database() string { return filepath.Join(d.Private(), "state.db") }

// Recordings is the directory of the panes' output that was asked to be kept.
func (d Dir) Recordings() string { return filepath.Join(d.Private(), "recordings") }

// Attachments is the directory of the files that have been sent to panes.
func (d Dir) Attachments() string { return filepath.Join(d.Private(), "attachments") }

// Scripts is the directory of the shell integration scripts.
func (d Dir) Scripts() string { return filepath.Join(d.Private(), "shell") }

// Socket is the address of the server. The socket is always in Private; where
// that path is too long for an address, this one leads there through a link.
func (d Dir) Socket() string {
	if link, needed := d.shortcut(); needed {
		return filepath.Join(link, socketName)
	}
	return filepath.Join(d.Private(), socketName)
}

// shortcut names the link to Private. It ignores TMPDIR, since callers with
// different environments must agree on it.
func (d Dir) shortcut() (link string, needed bool) {
	if len(d.Private())+len("/"+socketName) <= maxSocketPath {
		return "", false
	}
	hash := fnv.New128a()
	hash.Write([]byte(d))
	return "/tmp/tty7-" + strconv.Itoa(os.Geteuid()) + "/" + hex.EncodeToString(hash.Sum(nil)), true
}

// Prepare makes the directories, and makes sure that no other user can reach the socket.
func (d Dir) Prepare() error {
	if err := os.MkdirAll(string(d), ownerOnly); err != nil {
		return fmt.Errorf("cannot make the config directory: %w; set %s to one that you can write", err, DirVariable)
	}
	if err := makePrivate(d.Private()); err != nil {
		return err
	}
	link, needed := d.shortcut()
	if !needed {
		return nil
	}
	if err := makePrivate(filepath.Dir(link)); err != nil {
		return err
	}
	if err := os.Symlink(d.Private(), link); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("cannot give the socket a short address: %w", err)
	}
	return nil
}

// CheckSocket refuses an address that leads through a directory which another
// user made first: a caller would be giving them its environment.
func (d Dir) CheckSocket() error {
	link, needed := d.shortcut()
	if !needed {
		return nil
	}
	return checkOurs(filepath.Dir(link))
}

// RemoveSocket removes the socket and the link that led to it.
func (d Dir) RemoveSocket() {
	os.Remove(filepath.Join(d.Private(), socketName))
	if link, needed := d.shortcut(); needed {
		os.Remove(link)
	}
}

func makePrivate(dir string) error {
	if err := os.Mkdir(dir, ownerOnly); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("cannot make the server's directory: %w; set %s to one that you can write", err, DirVariable)
	}
	if err := checkOurs(dir); err != nil {
		return err
	}
	return os.Chmod(dir, ownerOnly)
}

func checkOurs(dir string) error {
	info, err := os.Lstat(dir)
	if err == nil && (!info.IsDir() || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid()) {
		return fmt.Errorf("%q is not a directory of yours; remove it, or set %s to another place", dir, DirVariable)
	}
	return err
}

// Program finds one of tty7's programs: beside the running one, then on PATH.
func Program(name string) (string, error) {
	if self, err := os.Executable(); err == nil {
		if resolved, err := filepath.EvalSymlinks(self); err == nil {
			self = resolved
		}
		if beside, err := exec.LookPath(filepath.Join(lastingDir(filepath.Dir(self)), name)); err == nil {
			return beside, nil
		}
	}
	found, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is neither beside this program nor on PATH; install tty7's programs together", name)
	}
	return found, nil
}

// lastingDir gives Homebrew's link to the current version in place of one version's directory, which an
// upgrade removes. Installed hooks hold the path, and a restart looks there for the new build.
func lastingDir(dir string) string {
	prefix, _, inCellar := strings.Cut(dir, "/Cellar/tty7/")
	if !inCellar {
		return dir
	}
	if _, err := os.Stat(prefix + "/opt/tty7/bin"); err != nil {
		return dir
	}
	return prefix + "/opt/tty7/bin"
}

// Origin is a word that names a pane of this directory's server, and no pane of any other.
func (d Dir) Origin(pane uint64) string { return d.identity() + ":" + strconv.FormatUint(pane, 10) }

// PaneOf reads an Origin. It gives 0 for another server's.
func (d Dir) PaneOf(origin string) uint64 {
	identity, number, _ := strings.Cut(origin, ":")
	if identity != d.identity() {
		return 0
	}
	pane, _ := strconv.ParseUint(number, 10, 63)
	return pane
}

var hostname = sync.OnceValues(os.Hostname)

func (d Dir) identity() string {
	host, _ := hostname()
	hash := fnv.New64a()
	hash.Write([]byte(host + ":" + string(d)))
	return hex.EncodeToString(hash.Sum(nil))
}
