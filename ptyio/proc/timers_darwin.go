package proc

import "time"

// NextWake is zero, because macOS does not say what a thread waits for.
func NextWake([]Process) time.Duration { return 0 }
