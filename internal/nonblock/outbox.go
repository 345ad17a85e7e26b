package nonblock

import (
	"sync"
	"time"
)

// An Outbox never makes its writer wait. It writes in the writer's goroutine while the file has room, and
// then in one of its own. The writer must bound what it adds. It is safe for concurrent use.
type Outbox struct {
	to Stream
	// emptied is called from that goroutine when a wait that Backlog reported is over.
	emptied func()

	lock    sync.Mutex
	pending []byte
	// written is open while that goroutine is writing.
	written chan struct{}
	awaited bool
	failure error
}

// NewOutbox takes a file that Go polls.
func NewOutbox(file File, emptied func()) *Outbox {
	return &Outbox{to: NewStream(file), emptied: emptied}
}

// Write gives the error of an earlier write.
func (o *Outbox) Write(data []byte) (int, error) {
	o.lock.Lock()
	defer o.lock.Unlock()
	taken := 0
	if o.written == nil {
		taken = o.to.writeShort(data)
	}
	if o.pending = append(o.pending, data[taken:]...); o.written == nil && len(o.pending) > 0 {
		o.written = make(chan struct{})
		go o.run()
	}
	return len(data), o.failure
}

func (o *Outbox) run() {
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
func (o *Outbox) Backlog() bool {
	o.lock.Lock()
	defer o.lock.Unlock()
	o.awaited = o.written != nil
	return o.awaited
}

// Drain waits until all is written, and reports false if it gave up.
func (o *Outbox) Drain(patience time.Duration) bool {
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
