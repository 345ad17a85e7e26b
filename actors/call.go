package actors

import (
	"context"
	"errors"

	"tty7/actors/layout"
	"tty7/actors/supervise"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// outputSize is the most output in one frame: enough to make framing cheap, and quick to send.
const outputSize = 64 << 10

// maxMoves is how often a request follows its target to another place.
const maxMoves = 100

// A call is one request being served. It is also the writer of the request's streamed Output.
type call struct {
	*peer
	// permit is what the root found the request's address to be.
	permit permit
	// output goes out with the next message, so that a short answer is one write.
	output []byte
	// tab is the id of the tab that the request named when it came, which its ordinal may not name later.
	tab string
	// afterwards runs once the reply has been written.
	afterwards func()
}

func (p *peer) serve(actor *supervise.Ref, request messages.Message) {
	c := &call{peer: p}
	var reply messages.Message
	err := actor.Try(func() (err error) {
		reply, err = c.answer(p.ctx, request)
		return err
	})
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

// answer follows a pane or tab that moves while the request is on its way to it.
func (c *call) answer(ctx context.Context, message messages.Message) (reply messages.Message, err error) {
	for range maxMoves {
		if reply, err = c.attempt(ctx, message); messages.CauseOf(err) != messages.CauseMoved {
			break
		}
	}
	return reply, err
}

// attempt takes a request through the root, and does its work if that comes back with a permit.
func (c *call) attempt(ctx context.Context, message messages.Message) (messages.Message, error) {
	traits, _ := messages.TraitsOf(message)
	route, known := routes[traits.Name]
	if !known {
		return nil, tooOld(messages.Kind(message))
	}
	sent := request{Message: messages.Packed{Message: message}, Guarded: c.Config.Guard}
	if traits.Touches.Scope == messages.ScopeTab && c.tab == "" {
		tab, err := c.Store.Tab(traits.Touches.Address)
		if err != nil {
			return nil, err
		}
		c.tab = tab.ID
	}
	sent.Tab = c.tab
	if sent.Guarded || route.needsCaller {
		sent.From = c.callerPane()
	}
	if route.outlivesCaller {
		ctx = context.WithoutCancel(ctx)
	}
	reply, err := supervise.Await[messages.Message](ctx, c.Root, sent)
	if granted, isPermit := reply.(permit); isPermit {
		c.permit = granted
		reply, err = route.job(c, message)
	}
	if errors.Is(err, supervise.ErrGone) {
		err = missing(traits.Touches)
		if route.forward != nil && route.needsOwner {
			err = layout.ErrMoved // Its workspace has gone, but it may have left that first.
		}
	}
	return reply, err
}

// do makes a request that streams nothing on the client's behalf, so the guard applies to it as well.
func do[Reply any](ctx context.Context, c *call, request messages.Request[Reply]) (reply Reply, err error) {
	answer, err := (&call{peer: c.peer}).answer(ctx, request)
	if err != nil {
		return reply, err
	}
	return answer.(Reply), nil
}

// missing is the failure for a target that went while the request was on its way to it.
func missing(target messages.Target) error {
	switch target.Scope {
	case messages.ScopePane:
		return messages.NoPane(target.Pane)
	case messages.ScopeTab:
		return store.NoTab(target.Address)
	case messages.ScopeWorkspace:
		return store.NoWorkspace(target.Address)
	}
	return messages.CauseInterrupted.Failf("a part of the server stopped before it answered; see `tty7 server logs`")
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
