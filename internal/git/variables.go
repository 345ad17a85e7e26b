package git

import (
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Each worktree has portsEach ports from firstPort on, below those that the kernel hands out.
const (
	firstPort = 20000
	portsEach = 10
	portSlots = 1200
)

// VariableNames are those that Variables sets.
var VariableNames = []string{"TTY7_ROOT_PATH", "TTY7_WORKTREE_PATH", "TTY7_WORKTREE_NAME", "TTY7_PORT"}

// Variables describes the worktree that holds dir, as K=V entries. It is empty if none does.
func Variables(dir string) []string {
	root, rest, inside := strings.Cut(dir, "/"+home+"/")
	if !inside {
		return nil
	}
	// A name may have slashes, and ends at the first directory that is a checkout.
	var name string
	for part := range strings.SplitSeq(rest, "/") {
		name = filepath.Join(name, part)
		path := filepath.Join(root, home, name)
		if _, err := os.Lstat(filepath.Join(path, ".git")); err != nil {
			continue
		}
		entries := []string{root, path, name, strconv.Itoa(firstPort + int(crc32.ChecksumIEEE([]byte(path))%portSlots)*portsEach)}
		for i := range entries {
			entries[i] = VariableNames[i] + "=" + entries[i]
		}
		return entries
	}
	return nil
}
