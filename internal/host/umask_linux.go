package host

import (
	"fmt"
	"os"
	"strings"
)

// umask is read from /proc, since the system call would change it for other threads meanwhile.
func umask() int {
	mask := 0o022
	status, _ := os.ReadFile("/proc/self/status")
	_, value, _ := strings.Cut(string(status), "\nUmask:")
	_, _ = fmt.Sscanf(value, "%o", &mask)
	return mask
}
