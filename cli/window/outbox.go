package window

import (
	"bytes"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tty7/internal/nonblock"
)

// An outbox writes to the terminal, so that one which nobody reads holds up no key and no resize. No frame
// is painted while the last is unwritten, which bounds it.
type outbox struct {
	*nonblock.Outbox

	lock sync.Mutex
	// asked counts the queries whose answer ends a series of answers, and lastAsked is the time of the latest.
	asked     int
	lastAsked time.Time
}

func (o *outbox) Write(data []byte) (int, error) {
	o.lock.Lock()
	defer o.lock.Unlock()
	if n := bytes.Count(data, []byte(ansi.RequestPrimaryDeviceAttributes)); n > 0 {
		o.asked, o.lastAsked = o.asked+n, time.Now()
	}
	return o.Outbox.Write(data)
}

// Asked gives the count of queries so far, and the time of the latest.
func (o *outbox) Asked() (int, time.Time) {
	o.lock.Lock()
	defer o.lock.Unlock()
	return o.asked, o.lastAsked
}
