package actors

import (
	"bufio"
	"errors"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

const (
	// acceptPause is the wait after a failed accept, as when descriptors have run out.
	acceptPause = 20 * time.Millisecond
	// maxFailures is how many servers in a row must fail, which takes over a second, before callers are
	// told why rather than left to queue.
	maxFailures = 8
	// refusalTime is how long a server that cannot start stays to tell them.
	refusalTime = 200 * time.Millisecond
)

// accept serves callers until stopAccepting.
func (s *server) accept() {
	defer close(s.notAccepting)
	for {
		conn, err := s.Keeper.Listener().AcceptUnix()
		switch {
		case errors.Is(err, net.ErrClosed), errors.Is(err, os.ErrDeadlineExceeded):
			return
		case err != nil:
			<-time.After(acceptPause)
		default:
			s.admit(conn)
		}
	}
}

// admit keeps callers from taking the descriptors that the database and a new keeper would need.
func (s *server) admit(conn *net.UnixConn) {
	if err := keeper.RoomFor(s.Keeper.Held(), int(s.callers.Load())+1); err != nil {
		refuse(conn, err)
		_ = conn.Close()
		return
	}
	ptyio.CallerCame()
	s.connect(conn)
}

// stopAccepting returns once every later caller is sure to reach the next server.
func (s *server) stopAccepting() {
	_ = s.Keeper.Listener().SetDeadline(time.Unix(1, 0))
	<-s.notAccepting
}

// refuseQueued answers the callers who are queued for a server that cannot start. They can still stop it.
func refuseQueued(line *keeper.Client, reason error) {
	until := time.Now().Add(refusalTime)
	_ = line.Listener().SetDeadline(until)
	for {
		conn, err := line.Listener().AcceptUnix()
		if err != nil {
			return
		}
		_ = conn.SetDeadline(until.Add(refusalTime))
		frames := bufio.NewReader(conn)
		hello, _ := messages.Read(frames)
		request, _ := messages.Read(frames)
		greeting, _ := hello.(messages.Hello)
		if _, stop := request.(messages.StopServer); stop && greeting.Machine == "" && line.Stop() == nil {
			_ = messages.Write(conn, messages.Done{})
		} else {
			refuse(conn, messages.Failf("the panes are being kept, but their server cannot start: %v", reason))
		}
		_ = conn.Close()
	}
}

// drainTime is how long a server that is leaving waits for requests in flight. New callers queue
// meanwhile, and the keeper's patience is only a little longer.
const drainTime = 2 * time.Second

// inFlight counts the work that a restart would cut off with its outcome unknown.
type inFlight struct {
	count atomic.Int64
	none  chan struct{}
}

func newInFlight() *inFlight { return &inFlight{none: make(chan struct{}, 1)} }

func (f *inFlight) begin() (end func()) {
	f.count.Add(1)
	return sync.OnceFunc(func() {
		if f.count.Add(-1) == 0 {
			select {
			case f.none <- struct{}{}:
			default:
			}
		}
	})
}

func (f *inFlight) drain() {
	for limit := time.After(drainTime); f.count.Load() > 0; {
		select {
		case <-f.none:
		case <-limit:
			return
		}
	}
}
