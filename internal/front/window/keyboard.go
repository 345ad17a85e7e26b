package window

import (
	"context"
	"image"
	"math/rand/v2"
	"time"

	"tty7/messages"
)

const (
	// typePiece keeps each request small beside the frames that share its link.
	typePiece = 64 << 10
	// maxBacklog is four of the largest send. Past it typing is refused, with a notice.
	maxBacklog = 4 * messages.MaxPayload
	// stallAfter is how long a pane may leave input unread before C-c discards it.
	stallAfter = time.Second
	// drainPatience is how long closing the window waits for panes to take what was typed.
	drainPatience = time.Second
	interrupt     = "\x03"
)

// A keyboard carries what is typed into one pane, and its size, in order. What comes while a request
// is out waits for the next one, so a pane that does not read holds up neither the window nor others.
type keyboard struct {
	pane, id uint64
	ctx      context.Context
	close    context.CancelFunc
	requests chan messages.Message

	offset  int64
	backlog []byte
	size    image.Point
	// sentAt is zero while no request is out.
	sentAt time.Time
}

func (w *window) keyboard(pane uint64) *keyboard {
	if w.keyboards[pane] == nil {
		k := &keyboard{pane: pane, id: rand.Uint64(), requests: make(chan messages.Message, 1)}
		k.ctx, k.close = context.WithCancel(w.ctx)
		w.keyboards[pane] = k
		w.spawn(func() { k.carry(w) })
	}
	return w.keyboards[pane]
}

func (w *window) dropKeyboard(k *keyboard) {
	k.close()
	delete(w.keyboards, k.pane)
}

// typeInto gives a pane the bytes, which may be none.
func (w *window) typeInto(pane uint64, data []byte) {
	if len(data) == 0 {
		return
	}
	k := w.keyboard(pane)
	if string(data) == interrupt && k.busy() && time.Since(k.sentAt) > stallAfter {
		w.dropKeyboard(k)
		w.tell("dropped the input that %%%d had not read", pane)
		k = w.keyboard(pane)
	}
	if len(k.backlog)+len(data) > maxBacklog {
		w.tell("not typed: over 64 MiB would be waiting for %%%d to read it", pane)
		return
	}
	k.backlog = append(k.backlog, data...)
	w.frames.echoesLeft = echoFrames
	k.sendNext()
}

func (k *keyboard) resize(size image.Point) {
	k.size = size
	k.sendNext()
}

func (k *keyboard) busy() bool { return !k.sentAt.IsZero() }

func (k *keyboard) sendNext() {
	switch {
	case k.busy():
		return
	case k.size != image.Point{}:
		k.requests <- messages.ResizePane{Pane: k.pane, Cols: k.size.X, Rows: k.size.Y}
		k.size = image.Point{}
	case len(k.backlog) > 0:
		n := min(len(k.backlog), typePiece)
		k.requests <- messages.Type{Pane: k.pane, Keyboard: k.id, Offset: k.offset, Data: k.backlog[:n]}
		k.backlog, k.offset = k.backlog[n:], k.offset+int64(n)
	default:
		return
	}
	k.sentAt = time.Now()
}

// carry runs off the loop. Both kinds of request are safe to repeat.
func (k *keyboard) carry(w *window) {
	c := w.client.Another()
	defer c.Close()
	for {
		select {
		case <-k.ctx.Done():
			return
		case request := <-k.requests:
			err := persist(k.ctx, c, func() error {
				_, err := c.Do(k.ctx, request)
				return err
			})
			w.post(k.ctx, func() { k.answered(w, request, err) })
		}
	}
}

func (k *keyboard) answered(w *window, request messages.Message, err error) {
	k.sentAt = time.Time{}
	if _, typed := request.(messages.Type); typed && err != nil {
		k.backlog = nil
		w.tell("not typed: %v", err)
	}
	k.sendNext()
	w.dropIdleKeyboards()
}

func (w *window) dropIdleKeyboards() {
	for pane, k := range w.keyboards {
		if !k.busy() && w.views[pane] == nil {
			w.dropKeyboard(k)
		}
	}
}

// drain lets what was typed just before a detach arrive.
func (w *window) drain() {
	deadline := time.After(drainPatience)
	for _, k := range w.keyboards {
		for k.busy() && k.ctx.Err() == nil {
			select {
			case apply := <-w.posts:
				apply()
			case <-deadline:
				return
			}
		}
	}
}
