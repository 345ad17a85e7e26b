// Package receipts makes a request that is sent again give its first answer.
//
// A Keyed request leaves one receipt as it begins and one with its outcome, both in shared memory,
// which outlives the server. One that has only the first was cut off. Its owner is then told so, by
// Origin.Again, and finishes it from what it saved under the same key. For a change to the layout that
// is the outcome itself, which the store has in the change's own transaction.
package receipts

import (
	"context"
	"time"

	"tty7/actors/supervise"
	"tty7/messages"
	"tty7/ptyio"
)

const (
	// maxKey has room for a client's key and the steps that are made under it.
	maxKey = 1024
	// resentTime is longer than a request's first sending can stay on its way in a dead link.
	resentTime = 10 * time.Minute
)

type (
	// begin is answered by a standing, once no other sending of the key is in progress.
	begin struct {
		Key string
		Age time.Duration
	}
	// end follows it. A request that was cut off has no Outcome.
	end struct {
		Key     string
		Outcome []byte
	}
	forget struct{ Key string }
	// A standing is what is known of a key: nothing, that it has Begun, or its Outcome.
	standing struct {
		Begun   bool
		Outcome []byte
	}
)

// durable outlives the actor's restarts, as the requests in progress do.
type durable struct {
	ledger
	// running holds each key that is in progress, with the later sendings that wait for it.
	running map[string][]waiter
	// resent holds the keys that have been sent again, since their first sending may yet arrive.
	resent map[string]bool
}

type waiter struct {
	begin
	caller *supervise.Caller
}

type actor struct {
	durable
	self *supervise.Self
}

var kind = supervise.NewKind("receipts",
	supervise.Subscription((*actor).begin),
	supervise.Note((*actor).end),
	supervise.Note(func(a *actor, f forget) { delete(a.resent, f.Key) }),
).Inline()

// Spawn starts the actor. stored holds outcomes by key, which a server that died may not have had time to
// put in the memory. It returns the keys of the requests that such a server left unfinished.
func Spawn(root *supervise.Ref, memory *ptyio.Memory, stored map[string][]byte) (_ *supervise.Ref, unfinished map[string]bool) {
	kept := durable{ledger{memory.Receipts()}, map[string][]waiter{}, map[string]bool{}}
	if now := time.Now(); !kept.covers(now) {
		kept.add("", nil, now) // A ledger covers the time from its oldest receipt on.
	}
	unfinished = kept.unfinished()
	for key := range unfinished {
		if stored[key] != nil {
			kept.add(key, stored[key], time.Now())
			delete(unfinished, key)
		}
	}
	return kind.Spawn(root, "", func(self *supervise.Self) *actor { return &actor{kept, self} }), unfinished
}

func (a *actor) begin(b begin, caller *supervise.Caller) {
	if waiting, running := a.running[b.Key]; running {
		a.running[b.Key] = append(waiting, waiter{b, caller})
		return
	}
	var found standing
	now := time.Now()
	if b.Age > 0 || a.resent[b.Key] {
		last, begun := a.find(b.Key)
		if found = (standing{begun, last.Outcome}); !begun && !a.covers(now.Add(-b.Age)) {
			caller.Fail(messages.Failf("the request was cut off %v ago, and the server no longer knows whether it took effect", b.Age.Round(time.Second)))
			return
		}
		a.resent[b.Key] = true
		a.self.TellAfter(resentTime, forget{b.Key})
	}
	if !found.Begun {
		a.add(b.Key, nil, now)
	}
	if caller.Answer(found, nil) && found.Outcome == nil {
		a.running[b.Key] = nil
	}
}

func (a *actor) end(e end) {
	if e.Outcome != nil {
		a.add(e.Key, e.Outcome, time.Now())
	}
	waiting := a.running[e.Key]
	delete(a.running, e.Key)
	for _, w := range waiting {
		a.resent[e.Key] = true
		a.begin(w.begin, w.caller)
	}
}

// Once has work answer the request of the origin's key, unless that has been answered before. It sets
// the origin's Again.
func Once(ctx context.Context, receipts *supervise.Ref, origin *supervise.Origin, work func() (messages.Message, error)) (messages.Message, error) {
	if len(origin.Key) > maxKey {
		return nil, messages.CauseUsage.Failf("a request's key is at most %d bytes", maxKey)
	}
	found, err := supervise.Await[standing](ctx, receipts, begin{origin.Key, origin.Age})
	if err != nil {
		return nil, err
	}
	if found.Outcome != nil {
		reply, err := messages.Unmarshal(found.Outcome)
		if failure, failed := reply.(messages.Failure); failed {
			return nil, failure
		}
		return reply, err
	}
	ended := end{Key: origin.Key}
	// The outcome is kept before the client has it, since it is only then that the client stops asking.
	defer func() { _, _ = supervise.Await[messages.Done](context.Background(), receipts, ended) }()
	origin.Again = found.Begun
	reply, err := work()
	switch {
	case err == nil:
		ended.Outcome, _ = messages.Marshal(reply)
	case ctx.Err() == nil && messages.CauseOf(err) != messages.CauseInterrupted:
		ended.Outcome, _ = messages.Marshal(messages.FailureOf(err))
	}
	return reply, err
}
