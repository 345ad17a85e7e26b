package supervise

import (
	"sync"

	"github.com/asynkron/protoactor-go/actor"
)

// A mailbox holds an actor's messages, and sees that one goroutine at a time handles them.
//
// Waking a goroutine costs more than most handlers do. So a goroutine that would only wait for an idle
// actor handles the message itself, and a short request never leaves the goroutine that read it. Such a
// goroutine handles just that one message, so a busy actor cannot keep it. protoactor's own mailbox
// cannot stop after one.
type mailbox struct {
	invoker actor.MessageInvoker
	// inline says that every sender handles its own message, if the actor is idle.
	inline bool

	lock               sync.Mutex
	system, user       []any
	running, suspended bool
}

// newMailbox counts as running until Start, since its actor can be found and sent messages before that.
func newMailbox(inline bool) *mailbox { return &mailbox{inline: inline, running: true} }

// handed is the envelope of a message whose sender handles it, if the actor is idle.
type handed struct{ message any }

// RegisterHandlers implements actor.Mailbox.
func (m *mailbox) RegisterHandlers(invoker actor.MessageInvoker, _ actor.Dispatcher) {
	m.invoker = invoker
}

// Start implements actor.Mailbox. protoactor has just posted Started.
func (m *mailbox) Start() {
	m.lock.Lock()
	defer m.lock.Unlock()
	if !m.inline || m.handleNext() {
		Go(m.handleAll)
	}
}

// UserMessageCount implements actor.Mailbox.
func (m *mailbox) UserMessageCount() int {
	m.lock.Lock()
	defer m.lock.Unlock()
	return len(m.user)
}

// PostSystemMessage implements actor.Mailbox.
func (m *mailbox) PostSystemMessage(message any) {
	if m.push(&m.system, message) {
		m.handleFirst(&m.system, m.inline)
	}
}

// PostUserMessage implements actor.Mailbox.
func (m *mailbox) PostUserMessage(message any) {
	own, isHanded := message.(handed)
	if isHanded {
		message = own.message
	}
	if !m.push(&m.user, message) {
		return
	}
	if asked, isQuestion := message.(question); isQuestion {
		asked.caller.lend(func() { m.handleFirst(&m.user, true) })
	} else {
		m.handleFirst(&m.user, m.inline || isHanded)
	}
}

// push reports whether the actor is idle.
func (m *mailbox) push(queue *[]any, message any) (idle bool) {
	m.lock.Lock()
	defer m.lock.Unlock()
	*queue = append(*queue, message)
	return !m.running
}

// due is the queue whose first message is the next, or nil.
func (m *mailbox) due() *[]any {
	switch {
	case len(m.system) > 0:
		return &m.system
	case len(m.user) > 0 && !m.suspended:
		return &m.user
	}
	return nil
}

// handleFirst starts an idle actor on a queue, here or in a new goroutine. If the other queue is due,
// whoever has just added to that does so.
func (m *mailbox) handleFirst(queue *[]any, here bool) {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.running || m.due() != queue {
		return
	}
	if m.running = true; !here || m.handleNext() {
		Go(m.handleAll)
	}
}

func (m *mailbox) handleAll() {
	m.lock.Lock()
	defer m.lock.Unlock()
	for m.handleNext() {
	}
}

// handleNext is called with the lock, which it gives up during the handler. If nothing more is due, the
// actor is then idle.
func (m *mailbox) handleNext() (more bool) {
	queue := m.due()
	message := (*queue)[0]
	(*queue)[0] = nil
	if *queue = (*queue)[1:]; len(*queue) == 0 {
		*queue = nil // An idle actor keeps no memory from a burst.
	}
	switch message.(type) {
	case *actor.SuspendMailbox:
		m.suspended = true
	case *actor.ResumeMailbox:
		m.suspended = false
	default:
		m.invoke(message, queue == &m.system)
	}
	m.running = m.due() != nil
	return m.running
}

func (m *mailbox) invoke(message any, isSystem bool) {
	m.lock.Unlock()
	defer m.lock.Lock()
	defer func() {
		if reason := recover(); reason != nil {
			m.invoker.EscalateFailure(reason, message)
		}
	}()
	if isSystem {
		m.invoker.InvokeSystemMessage(message)
	} else {
		m.invoker.InvokeUserMessage(message)
	}
}
