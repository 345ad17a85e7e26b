package input

import (
	"context"
	"time"

	"tty7/actors/internal/queue"
	"tty7/actors/supervise"
	"tty7/messages"
)

type retire struct{}

func init() {
	supervise.OnSubscription(kind, func(a *actor, _ retire, caller *supervise.Caller) {
		a.queue.Add(queue.Operation{Caller: caller, Deadline: time.Now().Add(queueTime), Run: func(_ context.Context, turn queue.Turn) (any, error) {
			turn.Last()
			return messages.Done{}, nil
		}})
	})
}

// Retire is for the actor of a process that has ended. It returns once each operation has been told so,
// and the actor has stopped, so that nothing that was meant for that process can reach the pane's next.
func Retire(ctx context.Context, actor *supervise.Ref) {
	_, _ = supervise.Await[messages.Done](ctx, actor, retire{})
	select {
	case <-actor.Gone():
	case <-ctx.Done():
		actor.Stop()
	}
}
