package host

import (
	"errors"
	"hash/fnv"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/google/renameio/v2"
)

// This file keeps a pane's SSH_AUTH_SOCK useful after the login that made the pane has ended.
//
// A pane is given a link to its caller's agent. When a later login brings a live agent, each link
// whose own agent has died is pointed at that one. A link to a live agent is never changed.

const (
	// SSHAgentVariable names an agent's socket.
	SSHAgentVariable = "SSH_AUTH_SOCK"
	// A link lies beside the server's socket and has a name as short, so that it fits an address too.
	prefix   = "@"
	names    = 36 * 36 * 36 * 36 * 36
	dialTime = time.Second
)

// LinkSSHAgent is the address to give a pane in place of its caller's socket, or else that socket itself.
func LinkSSHAgent(dir Dir, socket string) string {
	if !isForeignSocket(dir, socket) {
		return socket
	}
	hash := fnv.New64a()
	hash.Write([]byte(socket))
	link := filepath.Join(filepath.Dir(dir.Socket()), prefix+strconv.FormatUint(hash.Sum64()%names, 36))
	if target, _ := os.Readlink(link); target == socket {
		return link
	}
	if renameio.Symlink(socket, link) != nil {
		return socket
	}
	OfferSSHAgent(dir, socket)
	return link
}

// OfferSSHAgent points the links whose agents have died at this socket, if an agent is there.
func OfferSSHAgent(dir Dir, socket string) {
	if !isForeignSocket(dir, socket) {
		return
	}
	home := filepath.Dir(dir.Socket())
	entries, _ := os.ReadDir(home)
	for _, entry := range entries {
		link := filepath.Join(home, entry.Name())
		target, err := os.Readlink(link)
		if err == nil && strings.HasPrefix(entry.Name(), prefix) && target != socket && dead(link) && !dead(socket) {
			_ = renameio.Symlink(socket, link) // The pane then has no agent, as before.
		}
	}
}

// isForeignSocket is false for one of the links, which a caller in a pane has.
func isForeignSocket(dir Dir, socket string) bool {
	if !filepath.IsAbs(socket) || filepath.Dir(socket) == filepath.Dir(dir.Socket()) {
		return false
	}
	info, err := os.Stat(socket)
	return err == nil && info.Mode()&os.ModeSocket != 0
}

// dead asks the socket, since an agent that is killed leaves its file behind.
func dead(socket string) bool {
	conn, err := net.DialTimeout("unix", socket, dialTime)
	if err == nil {
		conn.Close()
	}
	return errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ECONNREFUSED)
}

// SSHAgentLives reports that something listens at the socket.
func SSHAgentLives(socket string) bool { return filepath.IsAbs(socket) && !dead(socket) }
