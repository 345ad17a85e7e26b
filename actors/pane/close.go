package pane

import (
	"context"

	"golang.org/x/sync/errgroup"

	"tty7/actors/supervise"
	"tty7/messages"
)

// maxClosing is how many processes one operation has on their way out at once.
const maxClosing = 1024

type (
	// closePanes begins to end some panes. Those that are not running are passed over.
	closePanes struct{ Panes []uint64 }
	// awaitClosed is answered by Done once their processes are gone.
	awaitClosed struct{ Panes []uint64 }
)

// Close hangs panes up and forgets them. Whatever is asked of the parent afterwards finds that begun.
func (p Parent) Close(panes ...uint64) { p.Actor().Tell(closePanes{panes}) }

// AwaitClosed returns once the processes of panes that are being closed are gone.
func (p Parent) AwaitClosed(ctx context.Context, panes ...uint64) error {
	_, err := supervise.AskWithin[messages.Done](ctx, p.Actor(), awaitClosed{panes})
	return err
}

func (a *parentActor) awaitClosed(request awaitClosed, caller *supervise.Caller) {
	a.self.Enqueue(supervise.Operation{Caller: caller, Groups: groups(request.Panes...), Parallel: true, Run: func(context.Context, supervise.Turn) (any, error) {
		return messages.Done{}, nil
	}})
}

func (a *parentActor) close(request closePanes) {
	// An actor releases its slot as it stops, or has the recorder do so. That goes first: a server
	// that finds a process with no slot ends it.
	stopping := make([]*supervise.Ref, len(request.Panes))
	for i, id := range request.Panes {
		if stopping[i] = a.find(id); stopping[i] != nil {
			stopping[i].Stop()
		}
	}
	a.self.Enqueue(supervise.Operation{Groups: groups(request.Panes...), Parallel: true, Run: func(context.Context, supervise.Turn) (any, error) {
		var closing errgroup.Group
		closing.SetLimit(maxClosing)
		for i, id := range request.Panes {
			closing.Go(func() error {
				if stopping[i] != nil {
					<-stopping[i].Gone()
				}
				a.Recorder.AwaitReleased(id)
				if _, held := a.Keeper.Process(id); held {
					return a.Keeper.Close(id)
				}
				return nil
			})
		}
		return nil, closing.Wait()
	}})
}

func (a *parentActor) closeUnfiled(ctx context.Context, request messages.ClosePane) (done messages.Done, err error) {
	if err = a.checkUnfiled(ctx, request.Pane); err == nil || messages.CauseOf(err) == messages.CauseNoPane {
		err = a.Index.CheckOnce(ctx, func() error { return err })
	}
	if err != nil {
		return done, err
	}
	Parent{a.Services}.Close(request.Pane)
	return done, Parent{a.Services}.AwaitClosed(ctx, request.Pane)
}

// CloseDue asks the root to close the pane: its process has ended as CloseOnExit said, a person has
// left its shell, or it has been an orphan for too long. With Tidy a workspace that this empties goes too.
type CloseDue struct {
	Pane uint64
	Tidy bool
}

func (a *actor) closeOnExit(request messages.CloseOnExit) (messages.Done, error) {
	a.Life.CloseOn, a.Unsaved = request.When, true
	a.closeIfExited()
	return messages.Done{}, nil
}

// closeIfExited reports that it has asked for the pane to be closed.
func (a *actor) closeIfExited() bool {
	due := a.Exit != nil && !a.Life.Respawning && a.Life.CloseOn.Covers(a.Exit.Code)
	if due {
		a.askToClose(CloseDue{Pane: a.id, Tidy: true})
	}
	return due
}

// askToClose tells the root only once the input that ended the pane has been answered. Its sender
// would otherwise hear that there is no such pane, for keys that did arrive.
func (a *actor) askToClose(message CloseDue) {
	root, typist := a.Index.Root, a.input
	a.self.Job(func(ctx context.Context) {
		if typist != nil {
			_, _ = supervise.AskWithin[messages.Done](ctx, typist, awaitIdle{})
		}
		root.Tell(message)
	})
}
