package ssh

import (
	"io"
	"sync/atomic"
	"time"

	"github.com/hashicorp/yamux"
)

const (
	// A link is lost when nothing at all has come for silenceLimit, although each side pings. yamux's
	// own keepalive waits for the answer instead, and would drop a slow link that is merely busy.
	pingInterval = 4 * time.Second
	silenceLimit = 13 * time.Second
	// quietLimit is a ping that is late. From then on what is known of the far side is in doubt.
	quietLimit = pingInterval + time.Second
	// writeTimeout is for a peer that talks but does not read.
	writeTimeout = 2 * time.Minute
	// streamWindow is what one stream may have in flight, and so what a stalled one costs and how
	// far a flood delays the others. It allows 10 MB/s over a round trip of 50 ms.
	streamWindow = 1 << 20
)

// A pipe is the byte stream under a session. It notes when it last heard from the other side.
type pipe struct {
	io.Reader
	io.Writer
	hangUp  func()
	silence *time.Timer
	// silent tells that the session was closed for that.
	silent atomic.Bool
	// quiet tells that nothing has come for quietLimit, and onQuiet, if set, is called when that changes.
	quiet   atomic.Bool
	onQuiet func()
	// heard is by the wall clock, since timers stand still while a laptop sleeps.
	heard atomic.Int64
}

func (w *pipe) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if n > 0 {
		w.silence.Reset(quietLimit)
		w.heard.Store(time.Now().UnixNano())
		w.setQuiet(false)
	}
	return n, err
}

func (w *pipe) setQuiet(quiet bool) (changed bool) {
	if changed = w.quiet.Swap(quiet) != quiet; changed && w.onQuiet != nil {
		w.onQuiet()
	}
	return changed
}

func (w *pipe) Close() error {
	w.hangUp()
	return nil
}

// multiplex starts one side, yamux.Client or yamux.Server, of a session that closes on silence.
func (w *pipe) multiplex(side func(io.ReadWriteCloser, *yamux.Config) (*yamux.Session, error)) (*yamux.Session, error) {
	config := yamux.DefaultConfig()
	config.EnableKeepAlive = false
	config.StreamOpenTimeout = 0 // It would close a whole link that is only slow.
	config.ConnectionWriteTimeout = writeTimeout
	config.MaxStreamWindowSize = streamWindow
	config.LogOutput = io.Discard
	w.Writer = newBatcher(w.Writer)
	w.silence = time.NewTimer(quietLimit)
	session, err := side(w, config)
	if err == nil {
		go w.keepAlive(session)
	}
	return session, err
}

func (w *pipe) keepAlive(session *yamux.Session) {
	pings := time.NewTicker(pingInterval)
	defer pings.Stop()
	for {
		select {
		case <-pings.C:
			go session.Ping() //nolint:errcheck // Any answer counts, whenever it comes.
		case <-w.silence.C:
			if w.setQuiet(true) {
				w.silence.Reset(silenceLimit - quietLimit)
				continue
			}
			w.silent.Store(true)
			session.Close()
			return
		case <-session.CloseChan():
			return
		}
	}
}

type readWriteCloser struct {
	io.Reader
	io.WriteCloser
}

// splice copies both ways until either end closes, and then closes both. Closing a yamux stream
// ends only its writing, so the other side's splice finishes the job.
func splice(socket, stream io.ReadWriteCloser) {
	go func() {
		_, _ = io.Copy(stream, socket)
		stream.Close()
	}()
	// A socket that takes no more may still have its last words to read.
	if _, err := io.Copy(socket, stream); err != nil {
		_, _ = io.Copy(io.Discard, stream)
	}
	socket.Close()
	stream.Close()
}
