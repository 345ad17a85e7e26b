package mirror

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
	"tty7/vtgrid"
)

// maxStreams is far more panes than one person has on show, or has left with unread input.
const maxStreams = 1024

// An Address is a pane on any machine.
type Address struct {
	Machine string
	Pane    uint64
}

// Streams is one person's way to the panes: a two-way stream to each one that is on show, or that has
// not yet taken all that was typed. Keys arrive in order and once, across restarts and lost links.
//
// No method but Drain waits, so a pane that does not read holds up nothing else. It is safe for
// concurrent use.
type Streams struct {
	ctx    context.Context
	client *client.Client
	report func(error)
	spawn  func(func())

	// lock also guards each stream.
	lock sync.Mutex
	open map[Address]*stream
}

// NewStreams works until ctx ends. report is told of input that was not typed, from a goroutine that
// spawn has started.
func NewStreams(ctx context.Context, c *client.Client, report func(error), spawn func(func())) *Streams {
	return &Streams{ctx: ctx, client: c, report: report, spawn: spawn, open: map[Address]*stream{}}
}

// A stream is one pane's. Its goroutine makes a connection, and a new one whenever that is hung up.
type stream struct {
	*Streams
	Address
	input
	viewer *viewer
	// sender is nil until the server has said where the input carries on.
	sender *wire.Sender
	hangUp context.CancelFunc
	// confirming is set while a timer is due to ask for a confirmation.
	confirming bool
	// settled is closed once nothing is unconfirmed, if someone waits for that.
	settled chan struct{}
}

type viewer struct{ show func(ScreenUpdate) }

// Watch gives show the pane's screen and then its changes, until ctx ends or an update is Ended. It
// replaces any earlier watch of the pane. show may take its time, which never slows the pane.
func (s *Streams) Watch(ctx context.Context, pane Address, show func(ScreenUpdate)) {
	watching := &viewer{show}
	s.change(pane, func(t *stream) {
		t.viewer = watching
		t.reconnect()
		context.AfterFunc(ctx, func() {
			s.lock.Lock()
			defer s.lock.Unlock()
			if t.viewer == watching {
				t.viewer = nil
				t.flush(true)
			}
		})
	})
}

// Type adds to a pane's input.
func (s *Streams) Type(pane Address, data []byte) {
	s.change(pane, func(t *stream) {
		if string(data) == interrupt && t.stalled(time.Now()) {
			t.discard(fmt.Errorf("dropped the input that %%%d had not read", pane.Pane))
		}
		if !t.add(data, time.Now()) {
			t.tell(fmt.Errorf("not typed: over 64 MiB would be waiting for %%%d to read it", pane.Pane))
		}
		t.flush(false)
	})
}

// Resize goes ahead of input that is still waiting, and replaces a size that is.
func (s *Streams) Resize(machine string, size messages.ResizePane) {
	s.change(Address{machine, size.Pane}, func(t *stream) {
		t.resize(size)
		t.flush(false)
	})
}

// Drain returns when all input has been delivered or reported, or when ctx ends.
func (s *Streams) Drain(ctx context.Context) {
	var pending []chan struct{}
	s.lock.Lock()
	for _, t := range slices.Collect(maps.Values(s.open)) {
		if t.settled == nil {
			t.settled = make(chan struct{})
		}
		pending = append(pending, t.settled)
		t.flush(true)
	}
	s.lock.Unlock()
	for _, settled := range pending {
		select {
		case <-settled:
		case <-ctx.Done():
		}
	}
}

func (s *Streams) change(pane Address, edit func(*stream)) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.open[pane] == nil && len(s.open) >= maxStreams {
		s.tell(fmt.Errorf("%%%d is out of reach: %d other panes have not read their input", pane.Pane, maxStreams))
		return
	}
	if s.open[pane] == nil {
		s.open[pane] = &stream{Streams: s, Address: pane, input: newInput(), hangUp: func() {}}
		s.spawn(s.open[pane].run)
	}
	edit(s.open[pane])
}

func (s *Streams) tell(err error) { s.spawn(func() { s.report(err) }) }

// flush sends what the credit allows. Unless the confirmation is urgent, it is asked for a while later,
// so that a key costs one message.
func (t *stream) flush(urgent bool) {
	if t.idle() {
		if t.settled != nil {
			close(t.settled)
			t.settled = nil
		}
		if t.viewer == nil {
			t.reconnect()
		}
	}
	if t.sender == nil {
		return
	}
	for keys, more := t.next(urgent); more; keys, more = t.next(urgent) {
		t.sender.Send(keys)
	}
	if t.unasked > 0 && !t.confirming {
		t.confirming = true
		time.AfterFunc(confirmAfter, func() {
			t.lock.Lock()
			defer t.lock.Unlock()
			t.confirming = false
			t.flush(true)
		})
	}
}

// reconnect ends the connection. The stream makes another if it is still needed.
func (t *stream) reconnect() {
	t.sender = nil
	t.hangUp()
}

// discard starts afresh, with a keyboard of which the server knows nothing.
func (t *stream) discard(reason error) {
	if t.input = newInput(); reason != nil {
		t.tell(reason)
	}
	t.reconnect()
}

func (t *stream) run() {
	for t.connect() {
	}
}

// connect serves one viewer and one keyboard, and reports false once the stream is no longer needed.
func (t *stream) connect() (needed bool) {
	ctx, hangUp := context.WithCancel(t.ctx)
	defer hangUp()
	t.lock.Lock()
	t.flush(false)
	if needed = ctx.Err() == nil && (t.viewer != nil || !t.idle()); !needed {
		delete(t.open, t.Address)
	}
	watching, request := t.viewer, messages.Watch{Pane: t.Pane, Keyboard: t.keyboard, KeysOnly: t.viewer == nil}
	t.hangUp = hangUp
	t.lock.Unlock()
	if !needed {
		return false
	}
	c := t.client.On(t.Machine)
	err := Persist(ctx, c, func() error {
		_, err := wire.Converse(ctx, c, request, func(sender *wire.Sender, message messages.Message) error {
			return t.receive(ctx, watching, sender, message)
		})
		t.lock.Lock()
		defer t.lock.Unlock()
		t.sender = nil
		return err
	})
	if t.end(ctx, err) && watching != nil {
		if messages.CauseOf(err) == messages.CauseNoPane {
			err = nil
		}
		watching.show(ScreenUpdate{Ended: true, Err: err})
	}
	return true
}

// end reports false if it was this side that hung up.
func (t *stream) end(ctx context.Context, err error) bool {
	t.lock.Lock()
	defer t.lock.Unlock()
	if ctx.Err() != nil {
		return false
	}
	// Keys that were sent to a pane that then ended are no failure: they may be what ended it.
	switch gone := err == nil || messages.CauseOf(err) == messages.CauseNoPane; {
	case len(t.backlog) == 0, gone && t.sent == len(t.backlog):
		t.discard(nil)
	case gone:
		t.discard(fmt.Errorf("not typed: %%%d has ended", t.Pane))
	default:
		t.discard(fmt.Errorf("not typed: %w", err))
	}
	t.viewer = nil
	return true
}

func (t *stream) receive(ctx context.Context, watching *viewer, sender *wire.Sender, message messages.Message) error {
	switch message := message.(type) {
	case messages.Output:
		watching.show(ScreenUpdate{Output: message.Data})
	case messages.Snapshot:
		screen, err := vtgrid.Restore(message.State)
		if err != nil {
			return err
		}
		watching.show(ScreenUpdate{Snapshot: screen})
	case messages.Typed:
		t.lock.Lock()
		defer t.lock.Unlock()
		if ctx.Err() == nil {
			t.hear(sender, message)
		}
	}
	return ctx.Err()
}

func (t *stream) hear(sender *wire.Sender, typed messages.Typed) {
	switch first := t.sender == nil; {
	case typed.Refused != "":
		t.discard(fmt.Errorf("not typed: %s", typed.Refused))
	case !first:
		t.confirm(typed, time.Now())
	case t.resume(typed, time.Now()):
		t.sender = sender
	default:
		t.discard(fmt.Errorf("not typed: %%%d was started again meanwhile", t.Pane))
	}
	if typed.Unsure > 0 {
		t.tell(fmt.Errorf("the server was killed as it typed into %%%d; up to %d bytes may be missing", t.Pane, typed.Unsure))
	}
	t.flush(t.viewer == nil || t.settled != nil)
}
