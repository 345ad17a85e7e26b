package actors

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"tty7/actors/pane"
	"tty7/messages"
)

// outputSize is the most output in one frame: enough to make framing cheap, and quick to send.
const outputSize = 64 << 10

// A call is one request being served. It is also the writer of the request's streamed Output.
type call struct {
	*peer
	// output goes out with the next message, so that a short answer is one write.
	output []byte
	// afterwards runs once the reply has been written.
	afterwards func()
}

var handlers = map[string]func(*call, messages.Message) (messages.Message, error){}

// handle registers the handler of a request.
func handle[Request, Reply any](handler func(*call, Request) (Reply, error)) {
	var zero Request
	handlers[messages.Kind(zero)] = func(c *call, request messages.Message) (messages.Message, error) {
		return handler(c, request.(Request))
	}
}

func (p *peer) serve(request messages.Message) {
	c := &call{peer: p}
	reply, err := c.answer(request)
	if err != nil {
		reply = messages.FailureOf(err)
	}
	if err := c.send(reply); err != nil {
		// If the reply was only too large, the client is still there to be told.
		refuse(p.conn, err)
	}
	if c.afterwards != nil {
		c.afterwards()
	}
	p.idle <- struct{}{}
	p.sweeper.Reset(sweepPause)
}

func (c *call) answer(request messages.Message) (reply messages.Message, err error) {
	kind := messages.Kind(request)
	defer func() {
		if reason := recover(); reason != nil {
			c.log.Error("job panic", "request", kind, "reason", reason, "stack", string(debug.Stack()))
			err = fmt.Errorf("the server failed on this request; see `tty7 server logs`")
		}
	}()
	if handler := handlers[kind]; handler != nil {
		return handler(c, request)
	}
	return nil, tooOld(kind)
}

// Write implements io.Writer.
func (c *call) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		size := min(len(rest), outputSize-len(c.output))
		if c.output, rest = append(c.output, rest[:size]...), rest[size:]; len(c.output) == outputSize {
			if err := c.send(); err != nil {
				return 0, err
			}
		}
	}
	return len(data), nil
}

// send writes the output so far and then these messages. It blocks on a client that does not read.
func (c *call) send(batch ...messages.Message) error {
	if len(c.output) > 0 {
		batch = append([]messages.Message{messages.Output{Data: c.output}}, batch...)
	}
	c.output = c.output[:0]
	return messages.Write(c.conn, batch...)
}

// pane finds a pane that has an actor.
func (s *server) pane(id uint64) (*pane.Pane, error) {
	if found, ok := s.panes.Find(id); ok {
		return found, nil
	}
	if row, err := s.Store.Pane(id); err == nil {
		return nil, messages.Failf("pane %%%d is stopped; `tty7 ws start %s` starts it", id, row.Workspace)
	}
	return nil, messages.NoPane(id)
}

// handleReading registers a request that looks at one pane.
func handleReading[Request, Reply any](id func(Request) uint64, handler func(*call, *pane.Pane, Request) (Reply, error)) {
	handle(func(c *call, request Request) (reply Reply, err error) {
		found, err := c.pane(id(request))
		if err != nil {
			return reply, err
		}
		return handler(c, found, request)
	})
}

// handleTouching registers a request that types into one pane or changes it, which guard may forbid.
func handleTouching[Request, Reply any](id func(Request) uint64, handler func(*call, *pane.Pane, Request) (Reply, error)) {
	handleReading(id, func(c *call, found *pane.Pane, request Request) (reply Reply, err error) {
		if refusal := c.mayTouch(found.ID); refusal != nil {
			// A pane that has just closed has no lineage left to show.
			_, gone := c.pane(found.ID)
			return reply, cmp.Or(gone, refusal)
		}
		return handler(c, found, request)
	})
}
