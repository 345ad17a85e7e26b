package ssh

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"tty7/messages"
)

// This file carries a TCP connection in a stream.
//
// A stream can only be closed, but a connection has two endings: one side has no more to say, or the whole has
// broken. So the bytes go in chunks, each after its length, and an empty chunk is the first ending. A stream
// that ends without one resets the connection, and a download that was cut off never looks complete.

const (
	lengthSize = 4
	// chunkSize is large enough that framing costs little, and small enough that a key is not long behind one.
	chunkSize = 128 << 10
	// portTimeout is for a far server whose queue of connections is full.
	portTimeout = 10 * time.Second
)

var (
	chunks    = sync.Pool{New: func() any { return new([lengthSize + chunkSize]byte) }}
	errCutOff = errors.New("the stream ended in the middle of the connection")
	longAgo   = time.Unix(1, 0)
)

// Forward joins a local connection to a far port, and closes it when that has ended.
func (s *Session) Forward(local *net.TCPConn, to messages.OpenPort) {
	s.users.Add(1)
	defer s.Retire()
	s.widened.Do(func() { widen(s.far.in, s.far.out) })
	stream, err := s.mux.Open()
	if err != nil {
		Reset(local)
		return
	}
	_ = messages.Write(stream, to) // The tunnel finds that the stream has broken.
	tunnel(local, stream, stream)
}

// Reset closes a connection so that its peer sees an error, and not an end.
func Reset(socket *net.TCPConn) {
	_ = socket.SetLinger(0)
	socket.Close()
}

// servePort is the far end of Forward.
func servePort(to messages.OpenPort, stream net.Conn, unread *bufio.Reader) {
	hosts := []string{"127.0.0.1", "::1"}
	if bound, err := netip.ParseAddr(to.Addr); err == nil && !bound.IsUnspecified() {
		hosts = []string{bound.String()}
	}
	for _, host := range hosts {
		if socket, err := net.DialTimeout("tcp", net.JoinHostPort(host, strconv.Itoa(to.Port)), portTimeout); err == nil {
			tunnel(socket.(*net.TCPConn), stream, unread)
			return
		}
	}
	stream.Close()
	_, _ = io.Copy(io.Discard, unread)
}

// tunnel copies both ways between a socket and a stream, which is read through incoming, and closes both.
func tunnel(socket *net.TCPConn, stream net.Conn, incoming io.Reader) {
	sent, hungUp := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(sent)
		if sendChunks(stream, socket) != nil {
			stream.Close()
		}
	}()
	err := receiveChunks(socket, incoming)
	go func() {
		defer close(hungUp)
		_, _ = io.Copy(io.Discard, incoming)
	}()
	if errors.Is(err, errCutOff) {
		Reset(socket)
	} else {
		// Also a socket that takes no more may have its last words to send.
		_ = socket.CloseWrite()
		select {
		case <-sent:
		case <-hungUp:
		}
		socket.Close()
	}
	_ = stream.SetWriteDeadline(longAgo)
	<-sent
	stream.Close()
}

func sendChunks(stream io.Writer, socket io.Reader) error {
	buffer := chunks.Get().(*[lengthSize + chunkSize]byte)
	for {
		size, err := socket.Read(buffer[lengthSize:])
		if err != nil && !errors.Is(err, io.EOF) {
			chunks.Put(buffer)
			return err
		}
		binary.BigEndian.PutUint32(buffer[:], uint32(size))
		if _, err := stream.Write(buffer[:lengthSize+size]); err != nil {
			return err // yamux may still hold the buffer.
		}
		if size == 0 {
			chunks.Put(buffer)
			return nil
		}
	}
}

func receiveChunks(socket io.Writer, stream io.Reader) error {
	buffer := chunks.Get().(*[lengthSize + chunkSize]byte)
	defer chunks.Put(buffer)
	for {
		if _, err := io.ReadFull(stream, buffer[:lengthSize]); err != nil {
			return errCutOff
		}
		size := binary.BigEndian.Uint32(buffer[:])
		if size == 0 {
			return nil
		}
		if size > chunkSize {
			return errCutOff
		}
		if _, err := io.ReadFull(stream, buffer[:size]); err != nil {
			return errCutOff
		}
		if _, err := socket.Write(buffer[:size]); err != nil {
			return err
		}
	}
}
