package panes

import (
	"context"
	"os"

	"tty7/actors/supervise"
	"tty7/messages"
)

type (
	// closePanes begins to end some panes. Those that are not running are passed over.
	closePanes struct{ Panes []uint64 }
	// awaitClosed is answered by Done once their processes are gone.
	awaitClosed struct{ Panes []uint64 }
	closed      struct{ Pane uint64 }
)

func init() {
	supervise.OnNote(kind, func(a *actor, request closePanes) {
		for _, id := range request.Panes {
			a.close(id)
		}
	})
	supervise.OnNote(kind, func(a *actor, c closed) { a.unpark(subject{pane: c.Pane}) })
	supervise.OnSubscription(kind, func(a *actor, request awaitClosed, caller *supervise.Caller) {
		for i, id := range request.Panes {
			if a.park(subject{pane: id}, caller, awaitClosed{request.Panes[i+1:]}) {
				return
			}
		}
		caller.Reply(messages.Done{})
	})
}

// Close hangs panes up and forgets them. Whatever is asked of the actor afterwards finds that begun.
func (p Parent) Close(panes ...uint64) { p.Actor.Tell(closePanes{panes}) }

// AwaitClosed returns once the processes of panes that are being closed are gone.
func (p Parent) AwaitClosed(ctx context.Context, panes ...uint64) error {
	_, err := supervise.AskWithin[messages.Done](ctx, p.Actor, awaitClosed{panes})
	return err
}

func (a *actor) close(id uint64) {
	found, running := a.children[id]
	if !running {
		return
	}
	delete(a.children, id)
	delete(a.runs, found.runKey)
	a.Root.Tell(Gone{id})
	// The actor releases the slot as it stops, or has the recorder do so. That goes first: a server that finds a process with no slot ends it.
	found.Actor.Stop()
	after := []<-chan struct{}{found.Actor.Gone()}
	if respawn := a.replacing[id]; respawn != nil {
		after = append(after, respawn.done) // It may yet start a process.
	}
	a.endProcess(id, found.master, after...)
}

func (a *actor) endProcess(id uint64, master *os.File, after ...<-chan struct{}) {
	a.busy[subject{pane: id}] = nil
	self, line, recordings := a.self.Ref, a.Keeper, a.recorder
	self.Job(func(context.Context) {
		defer self.Tell(closed{id})
		for _, done := range after {
			<-done
		}
		recordings.AwaitReleased(id)
		_ = line.Close(id)
		_ = master.Close()
	})
}
