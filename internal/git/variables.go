package git

import (
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"tty7/internal/project"
)

// This file finds checkouts without running git, since the start of every pane does so.

// Each worktree has PortsEach ports, from a range below those that the kernel hands out.
const (
	PortsEach = 10
	PortSlots = 1200
	lowPort   = 20000
)

// FirstPort is the first to try for a path, so that the same path tends to get the same.
func FirstPort(path string) int {
	return lowPort + int(crc32.ChecksumIEEE([]byte(path))%PortSlots)*PortsEach
}

// NextPort is the one to try after it.
func NextPort(port int) int { return lowPort + (port-lowPort+PortsEach)%(PortSlots*PortsEach) }

// adminOf is where git keeps a checkout's HEAD and index.
func adminOf(checkout string) string {
	dotGit := filepath.Join(checkout, ".git")
	text, err := os.ReadFile(dotGit)
	if err != nil {
		return dotGit
	}
	dir := strings.TrimRight(strings.TrimPrefix(string(text), "gitdir: "), "\r\n")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(checkout, dir)
	}
	return dir
}

// sharedOf is the GitDir of a linked worktree, and empty for any other checkout.
func sharedOf(checkout string) string {
	if all := filepath.Dir(adminOf(checkout)); filepath.Base(all) == "worktrees" && all != checkout {
		return filepath.Dir(all)
	}
	return ""
}

// MainOf is the main checkout of a linked worktree, if that is known.
func MainOf(checkout string) string {
	if shared := sharedOf(checkout); filepath.Base(shared) == ".git" {
		return filepath.Dir(shared)
	}
	if record, _ := RecordOf(checkout); record.Path == checkout {
		return record.Root
	}
	return ""
}

// RecordOf finds the one of tty7's worktrees that holds dir.
func RecordOf(dir string) (Record, bool) {
	for at := project.CheckoutOf(dir); at != "" && at != "/"; at = project.CheckoutOf(filepath.Dir(at)) {
		shared := sharedOf(at)
		if shared == "" {
			continue
		}
		records, _ := loadRecords(shared)
		for _, record := range records {
			if record.Path == at {
				return record, true
			}
		}
		if root, name, ours := strings.Cut(at, "/"+home+"/"); ours {
			return Record{Name: name, Path: at, Root: root, Port: FirstPort(at)}, true
		}
	}
	return Record{}, false
}

// VariableNames are those that Variables sets.
var VariableNames = []string{"TTY7_ROOT_PATH", "TTY7_WORKTREE_PATH", "TTY7_WORKTREE_NAME", "TTY7_PORT"}

// Variables describes the worktree that holds dir, as K=V entries. It is empty if none does.
func Variables(dir string) []string {
	record, _ := RecordOf(dir)
	return record.Variables()
}

// Variables is empty for the zero Record.
func (r Record) Variables() []string {
	if r.Path == "" {
		return nil
	}
	entries := []string{r.Root, r.Path, r.Word(), strconv.Itoa(r.Port)}
	for i := range entries {
		entries[i] = VariableNames[i] + "=" + entries[i]
	}
	return entries
}

// Word is the name that scripts are given, which they may well use for a database or a container.
func (r Record) Word() string { return strings.ReplaceAll(r.Name, "~", "_") }
