package ssh

import (
	"io"
	"sync"
	"time"
)

const (
	headerSize = 12
	// bulkSize is a body that takes several packets anyway, and so is not worth a copy.
	bulkSize = 32 << 10
	// holdTime is longer than most requests take, and too short for anyone to miss a header.
	holdTime = 10 * time.Millisecond
)

// A batcher holds each yamux header back until data follows it, so that a request and its reply are
// one packet each. yamux writes the opening of a stream, a header and its body one by one. That
// wakes ssh for each, and through a jump host, where Nagle's algorithm is on, it costs 40 ms a call.
type batcher struct {
	out io.Writer

	mu    sync.Mutex
	held  []byte
	timer *time.Timer
	// inBody says that the last write was the header of some data.
	inBody bool
	err    error
}

func newBatcher(out io.Writer) *batcher {
	b := &batcher{out: out}
	b.timer = time.AfterFunc(holdTime, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.flush()
	})
	return b
}

func (b *batcher) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.held) == 0 {
		b.timer.Reset(holdTime)
	}
	if len(p) >= bulkSize {
		b.timer.Stop()
		if b.flush(); b.err == nil {
			_, b.err = b.out.Write(p)
		}
		b.inBody = false
		return len(p), b.err
	}
	b.held = append(b.held, p...)
	header := !b.inBody && len(p) == headerSize
	if b.inBody = header && p[1] == 0; !header || onlyOpensWindow(p) {
		b.timer.Stop()
		b.flush()
	}
	return len(p), b.err
}

// onlyOpensWindow knows the header that a sender may be waiting for: type 1, with no flags.
func onlyOpensWindow(header []byte) bool { return header[1] == 1 && header[2]|header[3] == 0 }

func (b *batcher) flush() {
	if len(b.held) > 0 && b.err == nil {
		_, b.err = b.out.Write(b.held)
	}
	b.held = b.held[:0]
}
