package link

import (
	"context"
	"sync"
	"sync/atomic"

	"tty7/actors/supervise"
	"tty7/internal/ssh"
)

// A handle is how a message names a session, as a descriptor names a socket. Zero is none.
type handle int64

var (
	// sessions holds the *link.Session of each handle until its link has ended.
	sessions   sync.Map
	lastHandle atomic.Int64
)

func dial(ctx context.Context, to route) (handle, error) {
	session, err := ssh.Dial(ctx, to.Target, to.Env)
	if err != nil {
		return 0, err
	}
	h := handle(lastHandle.Add(1))
	sessions.Store(h, session)
	return h, nil
}

func (h handle) session() (_ *ssh.Session, open bool) {
	found, _ := sessions.Load(h)
	session, known := found.(*ssh.Session)
	return session, known && !session.Lost()
}

func (h handle) close() {
	if session, known := sessions.LoadAndDelete(h); known {
		session.(*ssh.Session).Close()
	}
}

// serve is the job that tells a link's actor when its session ends, and ends the session with the actor.
func (h handle) serve(life context.Context, owner *supervise.Ref) {
	defer h.close()
	defer context.AfterFunc(life, h.close)()
	if session, known := sessions.Load(h); known {
		owner.Tell(lost{h, session.(*ssh.Session).Wait().Error()})
	}
}
