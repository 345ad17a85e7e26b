// Package events numbers the server's events and keeps the latest for readers to fetch.
//
// The actor owns the journal, which is in shared memory, so neither its restart nor the server's
// loses an event. Readers pull batches, so one that stalls costs nothing: if it falls out of the
// journal it is told to resync. So is everyone if a server died between a change and its event.
package events

import (
	"context"
	"slices"

	"tty7/actors/supervise"
	"tty7/messages"
	"tty7/ptyio"
)

const (
	// maxBatch bounds the time that one reader takes of the actor.
	maxBatch = 256
	// eraLength is more events than one journal will see.
	eraLength = 1_000_000_000
)

// A Bus is how others reach the events actor.
type Bus struct {
	Actor  *supervise.Ref
	memory *ptyio.Memory
}

type (
	publish struct{ Events []messages.Event }
	latest  struct{}
	fetch   struct{ After uint64 }
)

var kind = supervise.NewKind("events",
	supervise.Task((*journal).subscribe),
	supervise.Note((*journal).publish),
	supervise.Request(func(j *journal, _ latest) (uint64, error) { return j.last, nil }),
	supervise.Subscription((*journal).fetch),
	supervise.Note((*journal).load),
	supervise.Note(func(j *journal, left supervise.Withdrawn) { delete(j.readers, left.Caller) }),
)

// Begin starts a new journal's numbers above those of earlier eras, so that a reader who comes back
// with one of those is told to resync and is not given the wrong events.
func Begin(memory *ptyio.Memory, era uint64) {
	if era > 0 {
		memory.Journal().Push(encode(messages.Event{Resync: &messages.Sequenced{Seq: era * eraLength}}))
	}
}

func encode(event messages.Event) []byte {
	item, err := messages.Marshal(event)
	if err != nil {
		panic(err)
	}
	return item
}

// Spawn starts the actor.
func Spawn(parent *supervise.Ref, memory *ptyio.Memory) *Bus {
	readers := map[*supervise.Caller]uint64{}
	ref := kind.Spawn(parent, "", func(self *supervise.Self) *journal { return &journal{Bus: Bus{self.Ref, memory}, readers: readers} })
	if memory.Unannounced().Load() != 0 {
		memory.Unannounced().Store(1)
		ref.Tell(publish{[]messages.Event{{Resync: &messages.Sequenced{}}}})
	}
	return &Bus{ref, memory}
}

// Announce makes a change and publishes the events that it returns, which it may no longer touch.
func (b *Bus) Announce(change func() []messages.Event) {
	var events []messages.Event
	b.memory.Unannounced().Add(1)
	defer func() { b.Actor.Tell(publish{events}) }()
	events = change()
}

// Publish is Announce for a change that is not stored.
func (b *Bus) Publish(events ...messages.Event) {
	b.Announce(func() []messages.Event { return events })
}

// Latest is the number of the newest event.
func (b *Bus) Latest() (uint64, error) { return supervise.Ask[uint64](b.Actor, latest{}) }

// After waits for events after this number and returns the oldest of them.
func (b *Bus) After(ctx context.Context, seq uint64) ([]messages.Event, error) {
	return supervise.Await[[]messages.Event](ctx, b.Actor, fetch{seq})
}

type journal struct {
	Bus
	// readers outlives restarts, and holds the number that each has read up to.
	readers map[*supervise.Caller]uint64
	// positions are those of the kept events, the last of which has the number last.
	positions []int64
	last      uint64
}

func (j *journal) load(supervise.Started) {
	for position := range j.memory.Journal().All() {
		j.positions = append(j.positions, position)
	}
	if count := len(j.positions); count > 0 {
		j.last = j.eventAt(j.positions[count-1]).Sequence().Seq
	}
	j.serve()
}

func (j *journal) publish(p publish) {
	ring := j.memory.Journal()
	for _, event := range p.Events {
		event.Sequence().Seq = j.last + 1
		j.positions = append(j.positions, ring.Push(encode(event)))
		j.last++
	}
	j.memory.Unannounced().Add(-1)
	dropped, _ := slices.BinarySearch(j.positions, ring.Oldest())
	j.positions = j.positions[dropped:]
	j.serve()
}

func (j *journal) fetch(f fetch, reader *supervise.Caller) {
	j.readers[reader] = f.After
	j.serve()
}

func (j *journal) serve() {
	for reader, after := range j.readers {
		if after != j.last {
			reader.Reply(j.batchAfter(after))
			delete(j.readers, reader)
		}
	}
}

func (j *journal) batchAfter(after uint64) []messages.Event {
	// While the journal still has its first event, a reader from an earlier era gets all of this one.
	if count := uint64(len(j.positions)); count > 0 && j.positions[0] == 0 {
		after = max(after, j.last-count)
	}
	if after > j.last || j.last-after > uint64(len(j.positions)) {
		return []messages.Event{{Resync: &messages.Sequenced{Seq: j.last}}}
	}
	unread := j.positions[len(j.positions)-int(j.last-after):]
	batch := make([]messages.Event, min(len(unread), maxBatch))
	for i := range batch {
		batch[i] = j.eventAt(unread[i])
	}
	return batch
}

func (j *journal) eventAt(position int64) messages.Event {
	item, _ := j.memory.Journal().Get(position)
	message, _ := messages.Unmarshal(item)
	event, _ := message.(messages.Event)
	return event
}

func (j *journal) subscribe(ctx context.Context, request messages.Subscribe) (messages.Done, error) {
	seq, err := j.Latest()
	if request.Since != nil {
		seq = *request.Since
	}
	batch := []messages.Message{messages.Subscribed{Seq: seq}}
	for err == nil {
		if err = supervise.OriginOf(ctx).Stream.Send(batch...); err != nil {
			break
		}
		var events []messages.Event
		events, err = j.After(ctx, seq)
		batch = batch[:0]
		for _, event := range events {
			batch, seq = append(batch, event), event.Sequence().Seq
		}
	}
	return messages.Done{}, err
}
