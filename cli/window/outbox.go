package window

import (
	"bytes"
	"io"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// An outbox writes to the terminal from a goroutine of its own, so that one which nobody reads holds up no key and
// no resize. No frame is painted while the last is unwritten, which bounds it.
type outbox struct {
	to io.Writer
	// emptied is called from that goroutine when a wait that Backlog reported is over.
	emptied func()

	lock    sync.Mutex
	pending []byte
	// written is open while a goroutine is writing.
	written chan struct{}
	awaited bool
	failure error
	// asked counts the queries whose answer ends a series of answers, and lastAsked is the time of the latest.
	asked     int
	lastAsked time.Time
}

// Write never blocks. Its error is that of an earlier write.
func (o *outbox) Write(data []byte) (int, error) {
	o.lock.Lock()
	defer o.lock.Unlock()
	if n := bytes.Count(data, []byte(ansi.RequestPrimaryDeviceAttributes)); n > 0 {
		o.asked, o.lastAsked = o.asked+n, time.Now()
	}
	if o.pending = append(o.pending, data...); o.written == nil {
		o.written = make(chan struct{})
		go o.run()
	}
	return len(data), o.failure
}

func (o *outbox) run() {
	o.lock.Lock()
	for len(o.pending) > 0 {
		data := o.pending
		o.pending = nil
		o.lock.Unlock()
		_, err := o.to.Write(data)
		o.lock.Lock()
		o.failure = err
	}
	close(o.written)
	awaited := o.awaited
	o.written, o.awaited = nil, false
	o.lock.Unlock()
	if awaited {
		o.emptied()
	}
}

// Backlog reports that something is still unwritten.
func (o *outbox) Backlog() bool {
	o.lock.Lock()
	defer o.lock.Unlock()
	o.awaited = o.written != nil
	return o.awaited
}

// Drain waits until all is written, and reports false if it gave up.
func (o *outbox) Drain(patience time.Duration) bool {
	o.lock.Lock()
	written := o.written
	o.lock.Unlock()
	if written == nil {
		return true
	}
	select {
	case <-written:
		return true
	case <-time.After(patience):
		return false
	}
}

// Asked gives the count of queries so far, and the time of the latest.
func (o *outbox) Asked() (int, time.Time) {
	o.lock.Lock()
	defer o.lock.Unlock()
	return o.asked, o.lastAsked
}
