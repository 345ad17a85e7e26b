package link

import (
	"context"
	"errors"
	"io"
	"net"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/ssh"
	"tty7/messages"
)

// This file is how everything reaches a far root: as a job of its link, whose sink is the caller's Origin.Stream.

// firstDialPatience lets a verb straight after the server's start find its link up.
const firstDialPatience = 10 * time.Second

// A patience is how long a caller waits for a link that is down.
type patience int

const (
	// untilDialled waits only for the first dial.
	untilDialled patience = iota
	untilUp
	// untilServing also waits while the far server does not answer.
	untilServing
	none
)

type (
	// call is answered by the far root's answer, as a messages.Packed.
	call struct {
		Request  messages.Packed
		Streams  bool
		Patience patience
	}
	// relay splices the rest of a client's connection to the far socket. It is answered by Done when that has ended.
	relay struct {
		Hello    messages.Hello
		Patience patience
	}
	// carry is relay for a connection to a forward.
	carry      struct{ To messages.OpenPort }
	relayEnded struct{}
)

// A socket is the Origin.Stream of a caller whose bytes are spliced.
type socket struct{ io.ReadWriteCloser }

func (s socket) Send(batch ...messages.Message) error { return messages.Write(s, batch...) }

// A sink is the Origin.Stream of a job that takes the messages itself.
type sink func(messages.Message) error

func (s sink) Write(data []byte) (int, error) { return len(data), s(messages.Output{Data: data}) }

func (s sink) Send(batch ...messages.Message) error {
	for _, message := range batch {
		if err := s(message); err != nil {
			return err
		}
	}
	return nil
}

func into(ctx context.Context, stream supervise.Stream) context.Context {
	return supervise.WithOrigin(ctx, &supervise.Origin{Stream: stream})
}

// serve has a job answer the caller once there is a session, or says why there is none.
func (l *link) serve(caller *supervise.Caller, request any, wait patience, work func(context.Context, *ssh.Session) (any, error)) {
	switch session := l.session; {
	case session != nil && session.Lost(), // The reason is on its way.
		session != nil && wait == untilServing && l.copy.problem != "",
		session == nil && (wait == untilUp || wait == untilServing || wait == untilDialled && errors.Is(l.down, errFirstDial)):
		l.self.Park(caller, request)
	case session == nil:
		caller.Fail(messages.CauseLinkDown.Failf("the link to %s is down and is being dialled again: %v", l.label, l.down))
	default:
		l.self.Serve(caller, func(ctx context.Context) (any, error) { return work(ctx, session) })
	}
}

func (l *link) call(c call, caller *supervise.Caller) {
	label := l.label
	l.serve(caller, c, c.Patience, func(ctx context.Context, session *ssh.Session) (any, error) {
		var each func(messages.Message) error
		if c.Streams {
			each = func(message messages.Message) error { return supervise.OriginOf(ctx).Stream.Send(message) }
		}
		reply, err := session.Call(ctx, c.Request.Message, each)
		if err != nil {
			return nil, explain(ctx, label, err)
		}
		return messages.Packed{Message: reply}, nil
	})
}

// explain words the failure of a call for a user of this machine.
func explain(ctx context.Context, label string, err error) error {
	_, answered := errors.AsType[messages.Failure](err)
	switch cause := messages.CauseOf(err); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case cause == messages.CauseVersion:
		return cause.Failf("the server on %[1]s is of another build; upgrade it, and run `tty7 -m %[1]s server restart`", label)
	case cause == messages.CauseNoFarServer:
		return cause.Failf("no server is running on %[1]s; start one with `tty7 -m %[1]s server start`", label)
	case answered:
		return err
	}
	return messages.CauseInterrupted.Failf("the link to %s broke before the answer came", label)
}

// ask makes a request of a link's far root that streams nothing.
func ask[Reply any](ctx context.Context, to *supervise.Ref, wait patience, request messages.Request[Reply]) (reply Reply, err error) {
	answer, err := supervise.Await[messages.Packed](ctx, to, call{Request: messages.Packed{Message: request}, Patience: wait})
	reply, expected := answer.Message.(Reply)
	if err == nil && !expected {
		err = messages.Failf("the far server answered %s with %s", messages.Kind(request), messages.Kind(answer.Message))
	}
	return reply, err
}

// stream makes one that streams.
func stream(ctx context.Context, to *supervise.Ref, wait patience, request messages.Message, each sink) error {
	_, err := supervise.Await[messages.Packed](into(ctx, each), to, call{messages.Packed{Message: request}, true, wait})
	return err
}

// persist repeats an attempt until it gives no error, ctx ends or the link is removed. Only the first attempt
// is to hear of a link that is down.
func persist(ctx context.Context, attempt func(patience) error) {
	var pauses backoff
	for wait := untilDialled; ; wait = untilServing {
		began := time.Now()
		err := attempt(wait)
		if err == nil || errors.Is(err, supervise.ErrGone) || deadline.Sleep(ctx, time.Now().Add(pauses.next(time.Since(began), err))) != nil {
			return
		}
	}
}

func (l *link) relay(r relay, caller *supervise.Caller) {
	l.offerAgent(r.Hello.SSHAgent)
	r.Hello.SSHAgent = "" // Two callers with different agents would otherwise take turns for ever.
	self := l.self.Ref
	l.serve(caller, r, r.Patience, func(ctx context.Context, session *ssh.Session) (any, error) {
		defer self.Tell(relayEnded{})
		if session.Relay(supervise.OriginOf(ctx).Stream.(socket), r.Hello.Origin) != nil {
			return nil, messages.CauseInterrupted.Failf("the link to %s broke before the request was sent; try again", r.Hello.Machine)
		}
		return messages.Done{}, nil
	})
}

func (l *link) carry(c carry, caller *supervise.Caller) {
	l.serve(caller, c, untilUp, func(ctx context.Context, session *ssh.Session) (any, error) {
		session.Forward(supervise.OriginOf(ctx).Stream.(socket).ReadWriteCloser.(*net.TCPConn), c.To)
		return messages.Done{}, nil
	})
}

// Relay has the machine that hello names serve the rest of a client's connection, and returns when
// that has ended. After an error nothing was read or written, and the client is to be told.
func (l *Links) Relay(hello messages.Hello, client io.ReadWriteCloser) error {
	if hello.Machine == messages.AllMachines {
		return messages.CauseUsage.Failf("-m all goes only with verbs that list, such as ls, agents, pane ls and status; name one machine")
	}
	wait, limit := untilUp, hello.Patience
	if limit == 0 {
		wait, limit = untilDialled, firstDialPatience
	}
	ctx := into(context.Background(), socket{client})
	waiting, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_, err := supervise.Await[messages.Done](waiting, l.Actor, relay{hello, wait})
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, supervise.ErrGone) {
		// This gives the reason, or finds the link that has taken the place of one that has gone.
		_, err = supervise.AskWithin[messages.Done](ctx, l.Actor, relay{hello, none})
	}
	return err
}
