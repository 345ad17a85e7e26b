package receipts

import (
	"bytes"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"tty7/messages"
	"tty7/ptyio"
)

const (
	// version is that of a receipt's encoding. One of another is passed over.
	version = 1
	// maxOutcome keeps one receipt from pushing all others out.
	maxOutcome = 256 << 10
)

// A receipt says that the request with a key has begun or, with an Outcome, how it ended.
type receipt struct {
	Version int
	Key     string
	// At is in nanoseconds since 1970.
	At int64
	// Outcome is the reply or the Failure, as messages.Marshal gives it.
	Outcome []byte
}

// A ledger is the latest receipts, oldest first.
type ledger struct{ ring *ptyio.Ring }

func (l ledger) add(key string, outcome []byte, now time.Time) {
	if len(outcome) > maxOutcome {
		outcome, _ = messages.Marshal(messages.Failf("the request was carried out, and its answer was too long to keep"))
	}
	item, err := msgpack.Marshal(receipt{version, key, now.UnixNano(), outcome})
	if err != nil {
		panic(err)
	}
	l.ring.Push(item)
}

func decode(item []byte) (r receipt, ok bool) {
	err := msgpack.Unmarshal(item, &r)
	return r, err == nil && r.Version == version
}

// find gives the last receipt of a key. Only a request that is sent again needs it, so there is no index.
func (l ledger) find(key string) (last receipt, found bool) {
	for _, item := range l.ring.All() {
		if !bytes.Contains(item, []byte(key)) {
			continue
		}
		if r, ok := decode(item); ok && r.Key == key {
			last, found = r, true
		}
	}
	return last, found
}

// covers reports that every request since a time has left a receipt that is still there.
func (l ledger) covers(since time.Time) bool {
	for _, item := range l.ring.All() {
		oldest, ok := decode(item)
		return ok && oldest.At <= since.UnixNano()
	}
	return false
}

// unfinished is the keys that have begun and have no outcome.
func (l ledger) unfinished() map[string]bool {
	keys := map[string]bool{}
	for _, item := range l.ring.All() {
		if r, ok := decode(item); ok && r.Outcome == nil && r.Key != "" {
			keys[r.Key] = true
		} else {
			delete(keys, r.Key)
		}
	}
	return keys
}
