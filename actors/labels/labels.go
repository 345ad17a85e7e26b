// Package labels keeps clients' labels in the store, and is the actor that wakes whoever waits for one.
//
// A secret label is stored encrypted, under a key that exists only in the panes' shared memory. So
// it outlives the server, and what the disk holds of it can never be read once the panes have gone.
// The actor holds only its waiters, which look again after a restart.
package labels

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"slices"

	"tty7/actors/supervise"
	"tty7/internal/store"
	"tty7/messages"
)

// maxKey is the limit on a key, in bytes. It has room for a path.
const maxKey = 8 << 10

// Labels is how jobs reach them.
type Labels struct {
	store *store.Store
	seal  cipher.AEAD
	Actor *supervise.Ref
}

type notifier struct {
	Labels
	changes uint64
	waiters map[*supervise.Caller]bool
}

type (
	changed struct{}
	// awaitChange is answered by the count of changes, plus one, once that is not Seen.
	awaitChange struct{ Seen uint64 }
)

var kind = supervise.NewKind("labels",
	supervise.Task(func(n *notifier, _ context.Context, request messages.GetLabels) (found messages.Labels, err error) {
		found.Labels, err = n.Get(request.Prefix)
		return found, err
	}),
	supervise.Task(func(n *notifier, _ context.Context, request messages.SetLabels) (messages.Done, error) {
		return messages.Done{}, n.set(request)
	}),
	supervise.Task(func(n *notifier, ctx context.Context, request messages.AwaitLabel) (messages.Done, error) {
		return messages.Done{}, n.await(ctx, request)
	}),
	supervise.Subscription((*notifier).awaitChange),
	supervise.Note(func(n *notifier, _ changed) { n.wake() }),
	supervise.Note(func(n *notifier, _ supervise.Started) { n.wake() }),
	supervise.Note(func(n *notifier, left supervise.Withdrawn) { delete(n.waiters, left.Caller) }),
)

func (n *notifier) awaitChange(wait awaitChange, caller *supervise.Caller) {
	if wait.Seen == n.changes+1 {
		n.waiters[caller] = true
	} else {
		caller.Reply(n.changes + 1)
	}
}

func (n *notifier) wake() {
	n.changes++
	for waiter := range n.waiters {
		waiter.Reply(n.changes + 1)
	}
	clear(n.waiters)
}

// Spawn starts the actor. A key that is new cannot open the secrets in the store, so they are removed.
func Spawn(parent *supervise.Ref, db *store.Store, key []byte, keyIsNew bool) (l Labels, err error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return l, err
	}
	if l.seal, err = cipher.NewGCMWithRandomNonce(block); err != nil {
		return l, err
	}
	if l.store = db; keyIsNew {
		_ = db.RemoveSecretLabels() // Any that stay are passed over, and a full disk must not stop the server.
	}
	seal, waiters := l.seal, map[*supervise.Caller]bool{}
	l.Actor = kind.Spawn(parent, "", func(self *supervise.Self) *notifier {
		// Each life counts from its own start, so that no waiter takes its count for one that it has seen.
		return &notifier{Labels{db, seal, self.Ref}, uint64(self.Restarts()) << 32, waiters}
	})
	return l, nil
}

// Get lists those whose keys start with prefix: of some owners, or with none of all.
func (l Labels) Get(prefix string, owners ...string) (readable []messages.Label, err error) {
	var stored []messages.Label
	if owners == nil {
		stored, err = l.store.Labels(prefix)
	} else {
		stored, err = l.store.LabelsOf(prefix, owners)
	}
	for _, label := range stored {
		if label.Secret {
			label.Value, _ = l.seal.Open(nil, nil, label.Value, nil)
		}
		if label.Value != nil {
			readable = append(readable, label)
		}
	}
	return readable, err
}

func (l Labels) set(change messages.SetLabels) error {
	change.Set = slices.Clone(change.Set)
	for i, label := range change.Set {
		if len(label.Key) > maxKey || len(label.Value) > messages.MaxPayload {
			return messages.Failf("a label's key is at most %d bytes, and its value 16 MiB", maxKey)
		}
		if label.Secret && len(label.Value) > 0 {
			change.Set[i].Value = l.seal.Seal(nil, nil, label.Value, nil)
		}
	}
	defer l.Actor.Tell(changed{})
	return l.store.SetLabels(change)
}

// await returns once the label has changed.
func (l Labels) await(ctx context.Context, request messages.AwaitLabel) (err error) {
	for seen := uint64(0); ; {
		if seen, err = supervise.Await[uint64](ctx, l.Actor, awaitChange{seen}); err != nil {
			return err
		}
		found, err := l.Get(request.Key, "")
		var value []byte
		if at := slices.IndexFunc(found, func(label messages.Label) bool { return label.Key == request.Key }); at >= 0 {
			value = found[at].Value
		}
		if err != nil || !bytes.Equal(value, request.While) {
			return err
		}
	}
}
