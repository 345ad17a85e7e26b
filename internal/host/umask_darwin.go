package host

import (
	"sync"
	"syscall"
)

// umask can be read only by setting it. So it is done once, and to a value that opens nothing up.
var umask = sync.OnceValue(func() int {
	mask := syscall.Umask(0o077)
	syscall.Umask(mask)
	return mask
})
