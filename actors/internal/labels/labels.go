// Package labels keeps clients' labels in the store, and is the actor that wakes whoever waits for one.
//
// A secret label is stored encrypted, under a key that exists only in the panes' shared memory. So
// it outlives the server, and what the disk holds of it can never be read once the panes have gone.
// The actor holds only its waiters, and a panic loses none.
package labels

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"slices"

	"tty7/actors/supervise"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// maxKey is the limit on a key, in bytes. It has room for a path.
const maxKey = 8 << 10

// Labels is how jobs reach them.
type Labels struct {
	store *store.Store
	seal  cipher.AEAD
	actor *supervise.Ref
}

type notifier struct {
	changes uint64
	waiters []*supervise.Caller
}

type (
	changed struct{}
	// awaitChange is answered by the count of changes, plus one, once that is not Seen.
	awaitChange struct{ Seen uint64 }
)

var kind = supervise.NewKind[notifier]("labels").Resuming()

func init() {
	supervise.OnSubscription(kind, func(n *notifier, wait awaitChange, caller *supervise.Caller) {
		if wait.Seen == n.changes+1 {
			n.waiters = append(n.waiters, caller)
		} else {
			caller.Reply(n.changes + 1)
		}
	})
	supervise.OnNote(kind, func(n *notifier, left supervise.Withdrawn) {
		n.waiters = slices.DeleteFunc(n.waiters, func(waiter *supervise.Caller) bool { return waiter == left.Caller })
	})
	supervise.OnNote(kind, func(n *notifier, _ changed) {
		n.changes++
		for _, waiter := range n.waiters {
			waiter.Reply(n.changes + 1)
		}
		n.waiters = nil
	})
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
	l.actor, err = kind.SpawnUnder(parent, "", func(*supervise.Self) *notifier { return &notifier{} })
	return l, err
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

// Set makes the changes.
func (l Labels) Set(change messages.SetLabels) error {
	change.Set = slices.Clone(change.Set)
	for i, label := range change.Set {
		if len(label.Key) > maxKey || len(label.Value) > messages.MaxPayload {
			return messages.Failf("a label's key is at most %d bytes, and its value 16 MiB", maxKey)
		}
		if label.Secret && len(label.Value) > 0 {
			change.Set[i].Value = l.seal.Seal(nil, nil, label.Value, nil)
		}
	}
	defer l.actor.Tell(changed{})
	return l.store.SetLabels(change)
}

// Await returns once the label has changed.
func (l Labels) Await(ctx context.Context, request messages.AwaitLabel) (err error) {
	for seen := uint64(0); ; {
		if seen, err = supervise.Await[uint64](ctx, l.actor, awaitChange{seen}); err != nil {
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
