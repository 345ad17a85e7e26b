package pane

import (
	"bytes"
	"context"
	"time"

	"tty7/internal/agent"
	"tty7/internal/pane/prompt"
	"tty7/internal/pane/seek"
	"tty7/messages"
	"tty7/vtgrid"
)

// maxTypedText bounds the text that is remembered in order to know its echo.
const maxTypedText = 64 << 10

// An input is the last thing that was typed.
type input struct {
	stamp uint64
	at    time.Time
	// sent is when a send last began to type.
	sent time.Time
	// launched is when the pane began, or a line was last entered at a prompt.
	launched time.Time
	// column is the length of the line that it left unfinished.
	column int
	// wasText, wasEscape and wasEnter say what it ended with. Escape includes C-c.
	wasText, wasEscape, wasEnter bool
}

type (
	// typing tells the actor of bytes that are about to be written. It is answered by Done.
	typing struct {
		data []byte
		// text is set when the bytes are text and not a key.
		text string
		// first moves the pane's mark.
		first bool
		// echoed says that the terminal will show the text, and entered that Enter follows it.
		echoed, entered bool
	}
	// inspectInput is answered by an inputState.
	inspectInput struct{}
	// shellStarted is answered by an inputState once the pane's shell reads.
	shellStarted struct{}
	// losePatience says that sends are no longer to be held. It is answered by an inputState.
	losePatience struct{}
)

// An inputState is what decides how to type into a pane.
type inputState struct {
	modes vtgrid.Modes
	last  input
	// editing says that a shell's line editor has the terminal, or is about to.
	editing, continuing bool
	// idle says that a shell is at its prompt with every line run, and prompted that the prompt is
	// newer than the last input.
	idle, prompted bool
}

func init() {
	onRequest(func(a *actor, t typing) (messages.Done, error) {
		if a.record.Exit != nil {
			return messages.Done{}, a.ended()
		}
		a.noteTyping(t)
		return messages.Done{}, nil
	})
	onRequest(func(a *actor, _ inspectInput) (inputState, error) { return a.inputState(), nil })
	onSubscription[shellStarted]()
	onRequest(func(a *actor, _ losePatience) (inputState, error) {
		a.record.Impatient, a.changed = true, true
		return a.inputState(), nil
	})
}

// takeKeyboard gives a job its turn to type. The pane is not free until it is released.
func (p *Pane) takeKeyboard(ctx context.Context) (release func(), err error) {
	giveBack, err := p.keyboard.Take(ctx)
	if err != nil {
		return nil, err
	}
	done := p.beginTyping()
	return func() { done(); giveBack() }, nil
}

func (p *Pane) beginTyping() (done func()) {
	p.typists.Add(1)
	p.typings.Add(1)
	return func() {
		p.typings.Add(1)
		p.typists.Add(-1)
		p.ref.Tell(nudge{})
	}
}

func (shellStarted) check(a *actor, need *need) any {
	if a.record.Exit != nil {
		return a.ended()
	}
	if a.starting() && !a.record.Impatient {
		need.reading = true
		return nil
	}
	return a.inputState()
}

func (a *actor) inputState() inputState {
	shells := &a.record.Prompt
	top := shells.Top()
	return inputState{
		modes: a.screen.Modes(), last: a.lastInput, idle: shells.Idle(), prompted: a.record.Freed > a.lastInput.stamp,
		editing:    top.Phase != prompt.Running && top.Phase != prompt.Starting,
		continuing: top.Phase == prompt.Continuing && a.record.Exit == nil,
	}
}

func (a *actor) noteTyping(t typing) {
	last := input{stamp: a.tick(), at: time.Now(), sent: a.lastInput.sent, launched: a.lastInput.launched, column: a.lastInput.column + len(t.data)}
	if end := bytes.LastIndexAny(t.data, "\r\n\x03\x04\x15"); end >= 0 {
		last.column = len(t.data) - end - 1
	}
	last.wasText, last.wasEnter = t.text != "", bytes.HasSuffix(t.data, []byte{'\r'})
	last.wasEscape = !last.wasText && (string(t.data) == "\x1b" || string(t.data) == "\x03")
	if bytes.ContainsAny(t.data, "\r\n") && a.record.Prompt.Top().Phase == prompt.Ready {
		last.launched = last.at
	}
	if t.first {
		a.record.Mark, last.sent = last.stamp, last.at
	}
	if last.wasText {
		a.record.TextSent, a.typedText = last.stamp, clip(t.text, maxTypedText)
		a.record.Typed = seek.Typed{Offset: a.screen.Offset(), AtPrompt: a.record.Prompt.Marked() && a.inputState().editing, Echoed: t.echoed, Entered: t.entered}
	}
	a.lastInput = last
	a.record.Prompt.Typed(t.data)
	a.sampler.stirred()
	if signal, ok := agent.FromInput(t.data); ok {
		a.signal(signal)
	}
}
