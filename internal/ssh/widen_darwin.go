package ssh

import "os"

// widen does nothing, since macOS has no call for it.
func widen(...*os.File) {}
