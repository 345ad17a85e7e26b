package mirror

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
)

// This file carries what a person types to a pane, and the pane's size, in order and exactly
// once, across a server's restart or a lost link.

const (
	// piece keeps each request small beside the frames that share its link.
	piece = 64 << 10
	// maxBacklog is four of the largest send. Past it typing is refused.
	maxBacklog = 4 * messages.MaxPayload
	// stallAfter is how long a pane may leave input unread before C-c discards it.
	stallAfter = time.Second
	interrupt  = "\x03"
)

// A Keyboard is one pane's. No method waits for the pane, so one that does not read holds up nothing
// else. It is safe for concurrent use.
type Keyboard struct {
	ctx    context.Context
	client *client.Client
	pane   uint64
	report func(error)
	spawn  func(func())

	lock  sync.Mutex
	queue *queue
}

// A queue is the input of one numbered stream. What comes while a request is out waits for the next.
type queue struct {
	id      uint64
	offset  int64
	backlog []byte
	size    *messages.ResizePane
	// sentAt is zero while no request is out.
	sentAt time.Time
	idle   chan struct{}
	// wake starts the goroutine that cancel ends. That stays, since a new one would grow its stack at each key.
	wake   chan chan struct{}
	cancel context.CancelFunc
}

// NewKeyboard types until ctx ends. report is told of input that was not typed, from a goroutine that spawn started.
func NewKeyboard(ctx context.Context, c *client.Client, pane uint64, report func(error), spawn func(func())) *Keyboard {
	return &Keyboard{ctx: ctx, client: c, pane: pane, report: report, spawn: spawn, queue: &queue{id: rand.Uint64()}}
}

// Type adds to the pane's input.
func (k *Keyboard) Type(data []byte) {
	k.lock.Lock()
	defer k.lock.Unlock()
	if q := k.queue; string(data) == interrupt && !q.sentAt.IsZero() && time.Since(q.sentAt) > stallAfter {
		q.cancel()
		k.queue = &queue{id: rand.Uint64()}
		k.spawn(func() { k.report(fmt.Errorf("dropped the input that %%%d had not read", k.pane)) })
	}
	if len(k.queue.backlog)+len(data) > maxBacklog {
		k.spawn(func() { k.report(fmt.Errorf("not typed: over 64 MiB would be waiting for %%%d to read it", k.pane)) })
		return
	}
	k.queue.backlog = append(k.queue.backlog, data...)
	k.start()
}

// Resize goes ahead of input that is still waiting, and replaces a size that is.
func (k *Keyboard) Resize(size messages.ResizePane) {
	k.lock.Lock()
	defer k.lock.Unlock()
	k.queue.size = &size
	k.start()
}

// Drain returns when all has been delivered, or when ctx ends.
func (k *Keyboard) Drain(ctx context.Context) {
	k.lock.Lock()
	idle := k.queue.idle
	k.lock.Unlock()
	if idle != nil {
		select {
		case <-idle:
		case <-ctx.Done():
		}
	}
}

func (k *Keyboard) start() {
	q := k.queue
	if !q.sentAt.IsZero() || k.ctx.Err() != nil {
		return
	}
	if q.wake == nil {
		ctx, cancel := context.WithCancel(k.ctx)
		q.wake, q.cancel = make(chan chan struct{}, 1), cancel
		k.spawn(func() {
			for {
				select {
				case idle := <-q.wake:
					k.carry(ctx, q)
					close(idle)
				case <-ctx.Done():
					return
				}
			}
		})
	}
	q.sentAt, q.idle = time.Now(), make(chan struct{})
	q.wake <- q.idle
}

// carry empties the queue. Both kinds of request are safe to repeat.
func (k *Keyboard) carry(ctx context.Context, q *queue) {
	for request := k.next(q); request != nil && ctx.Err() == nil; request = k.next(q) {
		err := Persist(ctx, k.client, func() error {
			_, err := wire.Do(ctx, k.client, request)
			return err
		})
		if _, typed := request.(messages.Type); typed && err != nil && ctx.Err() == nil {
			k.lock.Lock()
			q.backlog = nil
			k.lock.Unlock()
			k.report(fmt.Errorf("not typed: %w", err))
		}
	}
}

func (k *Keyboard) next(q *queue) (request messages.Message) {
	k.lock.Lock()
	defer k.lock.Unlock()
	q.sentAt = time.Now()
	switch n := min(len(q.backlog), piece); {
	case q.size != nil:
		request, q.size = *q.size, nil
	case n > 0:
		request = messages.Type{Pane: k.pane, Keyboard: q.id, Offset: q.offset, Data: q.backlog[:n]}
		q.backlog, q.offset = q.backlog[n:], q.offset+int64(n)
	default:
		q.sentAt, q.backlog = time.Time{}, nil
	}
	return request
}
