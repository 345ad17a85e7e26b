package pane

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"tty7/internal/pane/keys"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
)

const (
	// holdTime is how long input is held for a shell that is still starting.
	holdTime = 10 * time.Second
	// stallTime is how long a terminal may stay full.
	stallTime = 10 * time.Second
	// rawTime is how long a program that has just begun gets to leave line mode, if a line needs it.
	rawTime = 300 * time.Millisecond
	// interruptPause lets a line that was just entered start, so that a C-c finds it running.
	interruptPause = 50 * time.Millisecond
)

// Send types text and keys.
func (p *Pane) Send(ctx context.Context, request messages.Send) (messages.Sent, error) {
	pressed, err := keysOf(request)
	if err != nil {
		return messages.Sent{}, err
	}
	if len(request.Text) == 0 && len(pressed) == 1 && pressed[0].String() == "C-c" {
		return p.interrupt(ctx)
	}
	giveBack, err := p.keyboard.Take(ctx)
	if err != nil {
		return messages.Sent{}, err
	}
	defer giveBack()
	t := typist{Pane: p, gap: request.Gap}
	if err := t.awaitShell(ctx); err != nil {
		return messages.Sent{}, err
	}
	defer p.beginTyping()()
	if len(request.Text) > 0 {
		err = t.typeText(ctx, request)
	}
	for _, key := range pressed {
		if err == nil {
			err = t.press(ctx, key)
		}
	}
	return t.sent, err
}

func keysOf(request messages.Send) ([]keys.Key, error) {
	if len(request.Text) > messages.MaxPayload {
		return nil, messages.Failf("%d bytes is over the limit of 16 MiB for one send", len(request.Text))
	}
	names := request.Keys
	if request.Enter {
		names = append(names[:len(names):len(names)], "enter")
	}
	pressed := make([]keys.Key, len(names))
	for i, name := range names {
		var err error
		if pressed[i], err = keys.Parse(name); err != nil {
			return nil, messages.CauseUsage.Failf("%v", err)
		}
	}
	return pressed, nil
}

func (p *Pane) interrupt(ctx context.Context) (messages.Sent, error) {
	defer p.beginTyping()()
	state, err := ask[inputState](p, inspectInput{})
	if err == nil && state.last.wasEnter {
		err = sleepUntil(ctx, state.last.at.Add(interruptPause))
	}
	if err == nil {
		_, err = ask[messages.Done](p, typing{data: []byte{'C' & 0x1f}, first: true})
	}
	if err == nil {
		err = p.keyboard.Interrupt()
	}
	return messages.Sent{BracketedPasteMode: state.modes.BracketedPaste}, err
}

// A typist makes one send, and has the keyboard's turn.
type typist struct {
	*Pane
	gap       *time.Duration
	state     inputState
	sent      messages.Sent
	delivered int
}

func (t *typist) awaitShell(ctx context.Context) (err error) {
	hold, cancel := within(ctx, new(holdTime))
	defer cancel()
	if t.state, err = await[inputState](hold, t.Pane, shellStarted{}); errors.Is(err, errTimedOut) {
		t.sent.Notes = append(t.sent.Notes, fmt.Sprintf("the shell of pane %%%d showed no prompt within %v; sent anyway", t.ID, holdTime))
		t.state, err = ask[inputState](t.Pane, losePatience{})
	}
	if err == nil {
		err = t.awaitProgram(ctx)
	}
	t.sent.BracketedPasteMode = t.state.modes.BracketedPaste
	return err
}

func (t *typist) typeText(ctx context.Context, request messages.Send) error {
	text, data := request.Text, request.Text
	if request.Paste {
		if t.sent.Bracketed = t.state.modes.BracketedPaste; !t.sent.Bracketed {
			t.sent.Notes = append(t.sent.Notes, fmt.Sprintf("pane %%%d has bracketed paste off, so each line break went as Enter", t.ID))
		}
		data = pasted(text, t.sent.Bracketed)
	}
	if longest := longestLine(data, t.state.last.column); longest > ptyio.MaxLine {
		raw, err := poll(ctx, rawTime, func() bool { return !proc.LineMode(t.master) })
		if err != nil || !raw {
			return firstError(err, lineTooLong(t.ID, longest))
		}
	}
	if err := t.pause(ctx, false); err != nil {
		return err
	}
	return t.write(ctx, typing{data: data, text: string(text[:min(len(text), maxTypedText)]), echoed: !proc.Silent(t.master), entered: request.Enter})
}

func (t *typist) press(ctx context.Context, key keys.Key) (err error) {
	if t.state, err = ask[inputState](t.Pane, inspectInput{}); err != nil {
		return err
	}
	if err := t.pause(ctx, key.String() == "enter"); err != nil {
		return err
	}
	return t.write(ctx, typing{data: key.Bytes(t.state.modes.CursorKeys)})
}

func (t *typist) write(ctx context.Context, piece typing) error {
	piece.first = t.delivered == 0
	if _, err := ask[messages.Done](t.Pane, piece); err != nil {
		return err
	}
	written, err := t.keyboard.Write(ctx, piece.data, stallTime)
	if t.delivered += written; err != nil {
		return messages.Failf("only %d bytes were delivered to pane %%%d, because %v; what its program had not read was discarded", t.delivered, t.ID, err)
	}
	return nil
}

// pasted is what a terminal sends for a paste. An ESC in it could end the brackets early.
func pasted(text []byte, bracketed bool) []byte {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if !bracketed {
		return bytes.ReplaceAll(text, []byte("\n"), []byte("\r"))
	}
	return fmt.Appendf(nil, "\x1b[200~%s\x1b[201~", bytes.ReplaceAll(text, []byte("\x1b"), nil))
}

// longestLine measures data that continues a line of this length.
func longestLine(data []byte, length int) (longest int) {
	for _, b := range data {
		if length++; b == '\r' || b == '\n' || b == 'D'&0x1f {
			length = 0
		}
		longest = max(longest, length)
	}
	return longest
}

func lineTooLong(pane uint64, length int) error {
	return messages.Failf("pane %%%d is in line mode, where the kernel cuts a line at %d bytes, and this one has %d; nothing was sent; put the text in a file",
		pane, ptyio.MaxLine, length)
}
