package ssh

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tty7/internal/host"
)

// This file makes a link come back to the machine that it was made to.
//
// A link's environment is not stored, since it holds secrets. Only the variables that choose where its command
// leads are, and those hold paths and names. For what they cannot pin, such as kubectl's current context, a
// --via link also remembers who answered. ssh has host keys for that.

var selectors = []string{
	"KUBECONFIG", "DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CONFIG", "CONTAINER_CONNECTION",
	"AWS_PROFILE", "AWS_REGION", "CLOUDSDK_ACTIVE_CONFIG_NAME", host.SSHAgentVariable,
}

// selectorsOf has an entry for each, so that one which was not set stays so.
func selectorsOf(env host.Env) (entries []string) {
	for _, name := range selectors {
		entries = append(entries, name+"="+env.Get(name))
	}
	return entries
}

// Environment is that in which to dial again: base, or else this process's, with the target's selectors. Its ssh
// agent is the first that lives of the one offered, the target's and this process's.
func (t Target) Environment(base []string, offeredAgent string) []string {
	env := host.Env(slices.Clone(base))
	if len(env) == 0 {
		env = os.Environ()
	}
	for _, entry := range t.Selectors {
		name, value, _ := strings.Cut(entry, "=")
		env = slices.DeleteFunc(env, func(other string) bool { return strings.HasPrefix(other, name+"=") })
		if value != "" {
			env = append(env, entry)
		}
	}
	for _, socket := range []string{offeredAgent, env.Get(host.SSHAgentVariable), os.Getenv(host.SSHAgentVariable)} {
		if host.SSHAgentLives(socket) {
			env.Set(host.SSHAgentVariable, socket)
			break
		}
	}
	return env
}

// identityOf is a random word that stays with a server's directory. It is "-" if none can be kept there.
func identityOf(dir host.Dir) string {
	path := filepath.Join(dir.Private(), "identity")
	if text, _ := os.ReadFile(path); len(text) > 0 {
		return string(text)
	}
	// Of two bridges that make one at once, the first to link it wins.
	word := rand.Text()
	defer os.Remove(path + word)
	if os.WriteFile(path+word, []byte(word), 0o600) == nil {
		_ = os.Link(path+word, path)
	}
	if text, _ := os.ReadFile(path); len(text) > 0 {
		return string(text)
	}
	return unknownIdentity
}

const unknownIdentity = "-"

// network is the same word in two processes that have the same loopback.
var network = sync.OnceValue(func() string {
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	name, err := os.Readlink("/proc/self/ns/net")
	if err != nil {
		name, _ = os.Hostname()
	}
	sum := sha256.Sum256(append(boot, name...))
	return hex.EncodeToString(sum[:8])
})
