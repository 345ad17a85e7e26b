package supervise

// stackRoom makes a stack of 16 KiB, which holds a handler that encodes a message.
const stackRoom = 10 << 10

// Go starts a goroutine that will go deep at once. Growing its stack while that is empty costs
// little; growing it step by step, frames and all, took a seventh of the server's time for an exec.
func Go(work func()) {
	go func() {
		growStack(0)
		work()
	}()
}

//go:noinline
func growStack(index int) byte {
	var room [stackRoom]byte
	return room[index]
}

// dispatcher runs a mailbox for as long as it has messages.
type dispatcher struct {
	inline bool
}

// Schedule implements actor.Dispatcher.
func (d dispatcher) Schedule(mailbox func()) {
	if d.inline {
		mailbox()
	} else {
		Go(mailbox)
	}
}

// Throughput implements actor.Dispatcher. It is how many messages an actor takes before it yields.
func (dispatcher) Throughput() int { return 300 }
