package link

import (
	"context"
	"errors"
	"io"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/ssh"
	"tty7/messages"
)

// firstDialPatience lets a verb straight after the server's start find its link up.
const firstDialPatience = 10 * time.Second

// Connect links a machine, or links it anew. Nothing is stored unless its server answered.
func (l *Links) Connect(ctx context.Context, request messages.ConnectMachine) (machine messages.Machine, err error) {
	next := route{Env: request.Env}
	if next.Target, err = ssh.Resolve(ctx, request.Route, request.Env); err != nil {
		return machine, err
	}
	if next.Target, err = supervise.Ask[ssh.Target](l.Actor, admit{next.Target}); err != nil {
		return machine, err
	}
	if request.Install {
		if err := ssh.Install(ctx, next.Target, request.Env); err != nil {
			return machine, err
		}
	}
	if next.Session, err = dial(ctx, next); err != nil {
		return machine, err
	}
	if machine, err = supervise.Ask[messages.Machine](l.Actor, add{next}); err != nil {
		next.Session.close()
	}
	return machine, err
}

// List gives this machine and then the linked ones.
func (l *Links) List() (messages.Machines, error) {
	entries, err := supervise.Ask[[]entry](l.Actor, everyLink{})
	machines := []messages.Machine{{Key: messages.MachineLocal, Kind: messages.MachineLocal, Connected: true}}
	for _, e := range entries {
		if machine, err := supervise.Ask[messages.Machine](e.Actor, getMachine{}); err == nil {
			machines = append(machines, machine)
		}
	}
	return messages.Machines{Machines: machines}, err
}

// Label is the id of the actor of the link that an address names.
func (l *Links) Label(address string) (string, error) {
	found, err := supervise.Ask[entry](l.Actor, find{address})
	return found.Target.Label(), err
}

// Relay has the machine that hello names serve the rest of a client's connection, and returns when
// that has ended. After an error nothing was read or written, and the client is to be told.
func (l *Links) Relay(hello messages.Hello, client io.ReadWriteCloser) error {
	if hello.Machine == messages.AllMachines {
		return messages.CauseUsage.Failf("-m all goes only with verbs that list, such as ls, agents, pane ls and status; name one machine")
	}
	dialled, err := l.awaitSession(hello)
	if err != nil {
		return err
	}
	if session, open := dialled.session(); !open || session.Relay(client, hello.Origin) != nil {
		return messages.CauseInterrupted.Failf("the link to %s broke before the request was sent; try again", hello.Machine)
	}
	return nil
}

func (l *Links) awaitSession(hello messages.Hello) (handle, error) {
	request, patience := getSession{onceUp}, hello.Patience
	if patience == 0 {
		request, patience = getSession{afterFirstDial}, firstDialPatience
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for {
		found, err := supervise.Ask[entry](l.Actor, find{hello.Machine})
		if err != nil {
			return 0, err
		}
		session, err := supervise.Await[handle](ctx, found.Actor, request)
		if errors.Is(err, context.DeadlineExceeded) {
			session, err = supervise.Ask[handle](found.Actor, getSession{atOnce})
		}
		// A link that has gone was removed, or else replaced.
		if !errors.Is(err, supervise.ErrGone) {
			return session, err
		}
	}
}
