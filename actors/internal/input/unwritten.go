package input

import (
	"context"

	"tty7/actors/supervise"
	"tty7/messages"
)

// maxKey is longer than any one key's sequence.
const maxKey = 32

// OrdinaryKey reports input that needs no more than one write, so that a pane may make that itself.
func OrdinaryKey(data []byte) bool { return len(data) <= maxKey && !isInterrupt(data) }

// Unwritten is what a full terminal left of a key that the pane has counted and tried to write itself.
type Unwritten struct{ Data []byte }

func init() {
	supervise.OnSubscription(kind, func(a *actor, rest Unwritten, caller *supervise.Caller) {
		a.queue.Overtake(operation(a, caller, func(w *writer, ctx context.Context) (messages.Done, error) {
			_, err := w.keyboard.Write(ctx, rest.Data, 0)
			return messages.Done{}, err
		}))
	})
}
