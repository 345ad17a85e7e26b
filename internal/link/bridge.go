package link

import (
	"context"
	"fmt"
	"io"
	"net"

	"github.com/hashicorp/yamux"

	"tty7/internal/build"
	"tty7/internal/client"
	"tty7/internal/daemon"
	"tty7/internal/paths"
	"tty7/messages"
)

// Bridge is the far end of a link. It starts dir's server if none runs, and then connects each
// stream to it, until the link ends.
func Bridge(dir paths.Dir, in io.Reader, out io.Writer) error {
	if _, err := daemon.Start(dir); err != nil {
		_, _ = io.WriteString(out, report{reportFailed, summary(err.Error())}.line())
		return err
	}
	greeting := report{reportReady, fmt.Sprint(messages.Version, " ", build.Version())}
	if _, err := io.WriteString(out, greeting.line()); err != nil {
		return err
	}
	// Nothing can interrupt a read of standard input; the process ends instead.
	session, err := (&wire{Reader: in, Writer: out, hangUp: func() {}}).multiplex(yamux.Server)
	if err != nil {
		return err
	}
	for {
		stream, err := session.Accept()
		if err != nil {
			return nil // Every link ends this way.
		}
		go serveStream(dir, stream)
	}
}

func serveStream(dir paths.Dir, stream net.Conn) {
	socket, err := client.Dial(context.Background(), dir)
	if err == nil {
		splice(socket, stream)
		return
	}
	defer stream.Close()
	_ = messages.Write(stream, answerForServer(dir, stream, err))
}

// answerForServer reads the Hello and the request of a caller who finds no server.
func answerForServer(dir paths.Dir, stream net.Conn, dialErr error) messages.Message {
	_, _ = messages.Read(stream)
	request, _ := messages.Read(stream)
	if _, start := request.(messages.StartServer); start {
		started, err := daemon.Start(dir)
		if err != nil {
			return messages.FailureOf(err)
		}
		return messages.ServerStarted{Started: started}
	}
	if messages.CauseOf(dialErr) == messages.CauseNoServer {
		return messages.CauseNoServer.Failf("no server is running on that machine; start one with `tty7 -m NAME server start`")
	}
	return messages.FailureOf(dialErr)
}
