package host

import "runtime/debug"

// This file tells which build of tty7 a program belongs to.

// version is set by the Makefile's -ldflags.
var version string

// Version is the Makefile's version, or the one that the go command stamped.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "unknown"
}
