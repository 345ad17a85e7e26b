package host

import (
	"golang.org/x/sys/unix"
)

func onNetwork(path string) bool {
	var info unix.Statfs_t
	return unix.Statfs(path, &info) == nil && info.Flags&unix.MNT_LOCAL == 0
}
