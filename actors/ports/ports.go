// Package ports is the actor that gives each worktree, and each project that asks, a block of ports for TTY7_PORT.
// A block is its holder's for as long as the holder, which is a file, exists. The store remembers who has which.
package ports

import (
	"context"
	"errors"
	"net"
	"os"
	"slices"
	"strconv"

	"tty7/actors/supervise"
	"tty7/internal/git"
	"tty7/internal/store"
	"tty7/messages"
)

// Allot is answered by the first port of a block that nobody else holds, and on which nothing listens.
type Allot struct {
	Holder string
	// Keep gives the holder the block that it had, if any, though its own servers may be listening there.
	Keep bool
	// Taken has blocks that another server may have allotted.
	Taken []int
}

type actor struct {
	store *store.Store
	self  *supervise.Self
}

var kind = supervise.NewKind("ports", supervise.Subscription((*actor).allot))

// Spawn starts the actor.
func Spawn(root *supervise.Ref, store *store.Store) *supervise.Ref {
	return kind.Spawn(root, "", func(self *supervise.Self) *actor { return &actor{store, self} })
}

func (a *actor) allot(request Allot, caller *supervise.Caller) {
	a.self.Enqueue(supervise.Operation{Caller: caller, Run: func(context.Context, supervise.Turn) (any, error) {
		holders, err := a.store.PortHolders()
		if err != nil {
			return nil, err
		}
		for port, holder := range holders {
			if request.Keep && holder == request.Holder {
				return port, nil
			}
		}
		port := git.FirstPort(request.Holder)
		for range git.PortSlots {
			_, err := os.Lstat(holders[port])
			free := errors.Is(err, os.ErrNotExist) || holders[port] == request.Holder
			if free && !slices.Contains(request.Taken, port) && isUnused(port) {
				return port, a.store.AllotPort(port, request.Holder)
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
