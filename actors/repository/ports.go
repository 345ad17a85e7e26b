package repository

import (
	"context"
	"net"
	"slices"
	"strconv"

	"tty7/actors/supervise"
	"tty7/internal/git"
	"tty7/messages"
)

// allotPorts is answered by the first of a block of ports, from First on, that no worktree of any repository
// has and on which nothing listens. The block is the Holder's for as long as that file exists.
type allotPorts struct {
	Holder string
	First  int
	// Taken has those that another server may have allotted.
	Taken []int
}

func (a *repositories) allotPorts(request allotPorts, caller *supervise.Caller) {
	a.self.Enqueue(supervise.Operation{Caller: caller, Run: func(context.Context, supervise.Turn) (any, error) {
		holders, err := a.Store.PortHolders()
		if err != nil {
			return nil, err
		}
		port := request.First
		for range git.PortSlots {
			holder := holders[port]
			if (holder == "" || holder == request.Holder || isGone(holder)) && !slices.Contains(request.Taken, port) && isUnused(port) {
				return port, a.Store.AllotPort(port, request.Holder)
			}
			port = git.NextPort(port)
		}
		return nil, messages.Failf("all %d blocks of ports are in use; remove some worktrees", git.PortSlots)
	}})
}

func isUnused(port int) bool {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	return err == nil && listener.Close() == nil
}

// enrol stores the record of a worktree that is about to be made, with its ports.
func (v visit) enrol(ctx context.Context, w *git.Worktree) (err error) {
	request := allotPorts{Holder: v.repo.RecordFile(w.Name), First: git.FirstPort(w.Path)}
	for _, other := range v.repo.List(false) {
		request.Taken = append(request.Taken, other.Port)
	}
	w.Server = v.Server
	if err = v.repo.Save(*w); err == nil {
		w.Port, err = supervise.Await[int](ctx, v.parent, request)
	}
	if err != nil {
		_ = v.repo.Forget(ctx, *w)
		return err
	}
	return v.repo.Save(*w)
}
