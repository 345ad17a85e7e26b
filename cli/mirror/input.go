package mirror

import (
	"math/rand/v2"
	"time"

	"tty7/messages"
)

const (
	// piece keeps each message small beside the frames that share its link.
	piece = 32 << 10
	// credit is how much may be on its way: enough to keep a far terminal busy.
	credit = 8 * piece
	// maxBacklog is four of the largest send. Past it typing is refused.
	maxBacklog = 4 * messages.MaxPayload
	// confirmAfter is how long keys go unconfirmed.
	confirmAfter = 250 * time.Millisecond
	// stallAfter is how long a pane may leave input unread before C-c discards it.
	stallAfter = time.Second
	interrupt  = "\x03"
)

// input is what a person has typed into a pane, and the size they have given it, until the server
// confirms that. After a broken connection, whatever the server lacks is sent again.
type input struct {
	keyboard uint64
	// pid is the process that the keys are for, or 0 until that is known.
	pid int
	// backlog starts at this offset of the keyboard's bytes. The first sent of them are on their way.
	offset  int64
	backlog []byte
	sent    int
	// unasked counts the bytes sent since the last request for a confirmation, and asked has, for each
	// request that is unanswered, the offset that it covers.
	unasked int
	asked   []int64
	// movedAt is when the backlog began, or last got shorter.
	movedAt  time.Time
	size     *messages.ResizePane
	sizeSent bool
}

func newInput() input { return input{keyboard: rand.Uint64() | 1} }

func (in *input) idle() bool { return len(in.backlog) == 0 && in.size == nil }

func (in *input) stalled(now time.Time) bool {
	return len(in.backlog) > 0 && now.Sub(in.movedAt) > stallAfter
}

func (in *input) add(data []byte, now time.Time) (fits bool) {
	if len(in.backlog) == 0 {
		in.movedAt = now
	}
	if fits = len(in.backlog)+len(data) <= maxBacklog; fits {
		in.backlog = append(in.backlog, data...)
	}
	return fits
}

func (in *input) resize(size messages.ResizePane) { in.size, in.sizeSent = &size, false }

// next is the message to send now, if there is one. An urgent one asks for all to be confirmed.
func (in *input) next(urgent bool) (keys messages.Keys, due bool) {
	n := min(len(in.backlog)-in.sent, piece, credit-in.sent)
	keys = messages.Keys{Offset: in.offset + int64(in.sent), Data: in.backlog[in.sent:][:n]}
	// Only one size is on its way at a time, so that dragging a border builds no queue.
	if in.size != nil && !in.sizeSent && (len(in.asked) == 0 || n > 0) {
		keys.Size, in.sizeSent = in.size, true
	}
	in.sent, in.unasked = in.sent+n, in.unasked+n
	if keys.Confirm = keys.Size != nil || in.unasked >= piece || urgent && in.unasked > 0; keys.Confirm {
		in.unasked, in.asked = 0, append(in.asked, in.offset+int64(in.sent))
	}
	return keys, n > 0 || keys.Confirm
}

// confirm takes the answer to the oldest request for one.
func (in *input) confirm(typed messages.Typed, now time.Time) {
	if len(in.asked) == 0 {
		return
	}
	in.drop(in.asked[0], now)
	if in.asked, in.pid = in.asked[1:], typed.Pid; len(in.asked) == 0 && in.sizeSent {
		in.size, in.sizeSent = nil, false
	}
}

// resume takes the first word on a new connection. It reports false if keys are waiting that were
// meant for another process.
func (in *input) resume(typed messages.Typed, now time.Time) bool {
	in.drop(typed.Offset, now)
	same := in.pid == 0 || in.pid == typed.Pid
	in.pid, in.sent, in.unasked, in.asked, in.sizeSent = typed.Pid, 0, 0, nil, false
	return same || len(in.backlog) == 0
}

func (in *input) drop(upTo int64, now time.Time) {
	if n := int(min(upTo-in.offset, int64(len(in.backlog)))); n > 0 {
		in.offset, in.backlog, in.sent, in.movedAt = in.offset+int64(n), in.backlog[n:], max(0, in.sent-n), now
	}
	if len(in.backlog) == 0 {
		in.backlog = nil // A large paste is not kept.
	}
}
