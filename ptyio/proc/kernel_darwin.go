package proc

// Lacking names each thing that tty7 needs of the kernel and does not find. Every macOS has all.
func Lacking() []string { return nil }
