package ssh

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"sync"
	"syscall"

	"github.com/hashicorp/yamux"

	"tty7/internal/daemon"
	"tty7/internal/host"
	"tty7/internal/wire"
	"tty7/messages"
)

// Bridge is the far end of a link. It starts dir's server if none runs, and then connects each
// stream to it, until the link ends.
func Bridge(dir host.Dir) error {
	// It only passes bytes from one goroutine to the next, which costs half as much on one thread.
	runtime.GOMAXPROCS(1)
	in, out := polled(syscall.Stdin), polled(syscall.Stdout)
	beforeBulk := sync.OnceFunc(func() { widen(in, out) })
	if _, err := daemon.Start(dir); err != nil {
		_, _ = io.WriteString(out, report{reportFailed, summary(err.Error())}.line())
		return err
	}
	greeting := report{reportReady, fmt.Sprint(messages.Framing, " ", host.Version(), " ", identityOf(dir), " ", network())}
	if _, err := io.WriteString(out, greeting.line()); err != nil {
		return err
	}
	// The process ends when the session does.
	session, err := (&pipe{Reader: in, Writer: out, hangUp: func() {}}).multiplex(yamux.Server)
	if err != nil {
		return err
	}
	for {
		stream, err := session.Accept()
		if err != nil {
			return nil // Every link ends this way.
		}
		go serveStream(dir, stream, beforeBulk)
	}
}

// polled opens a descriptor so that waiting for it holds up no thread.
func polled(fd int) *os.File {
	_ = syscall.SetNonblock(fd, true) // It is then only slower.
	return os.NewFile(uintptr(fd), "link")
}

func serveStream(dir host.Dir, stream net.Conn, beforeBulk func()) {
	// The first message comes in one piece. It is only looked at, so that a server gets it as it was sent.
	unread := bufio.NewReader(stream)
	_, _ = unread.Peek(1)
	opening, _ := unread.Peek(unread.Buffered())
	if first, _ := messages.Read(bytes.NewReader(opening)); first != nil {
		if to, isPort := first.(messages.OpenPort); isPort {
			_, _ = messages.Read(unread)
			beforeBulk()
			servePort(to, stream, unread)
			return
		}
	}
	socket, err := wire.Dial(context.Background(), dir)
	if err == nil {
		splice(socket, readWriteCloser{unread, stream})
		return
	}
	defer stream.Close()
	reply, err := standIn(dir, unread, err)
	if err != nil {
		reply = messages.FailureOf(err)
	}
	_ = messages.Write(stream, reply)
}

// standIn answers a caller who finds no server.
func standIn(dir host.Dir, stream io.Reader, dialErr error) (messages.Message, error) {
	_, _ = messages.Read(stream) // The Hello.
	switch request, _ := messages.Read(stream); request.(type) {
	case messages.StartServer:
		started, err := daemon.Start(dir)
		return messages.ServerStarted{Started: started}, err
	case messages.GetLogTail:
		return daemon.LogTail(dir)
	}
	if messages.CauseOf(dialErr) == messages.CauseNoServer {
		return nil, messages.CauseNoFarServer.Failf("no server is running on that machine; start one with `tty7 -m NAME server start`")
	}
	return nil, dialErr
}
