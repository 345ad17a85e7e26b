package pane

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/keys"
	"tty7/internal/session"
	"tty7/internal/shell"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
)

const (
	// holdTime is how long input is held for a shell that is still starting.
	holdTime = 10 * time.Second
	// stallTime is how long a terminal may stay full. It lets a send fail within ten seconds.
	stallTime = 9 * time.Second
	// rawTime is how long a program that has just begun gets to leave line mode, if a line needs it.
	rawTime = 300 * time.Millisecond
	// interruptPause lets a line that was just entered start, so that a C-c finds it running.
	interruptPause = 50 * time.Millisecond
)

func (a *inputActor) send(request messages.Send, caller *supervise.Caller) {
	pressed, err := keysOf(request)
	switch {
	case err != nil:
		caller.Fail(err)
	case len(request.Text)+len(request.Mouse) == 0 && len(pressed) == 1 && pressed[0].String() == "C-c":
		interrupt := operation(a, caller, func(w *writer, ctx context.Context) (messages.Sent, error) {
			return w.interrupt(ctx, pressed[0])
		})
		interrupt.Groups = []string{interrupts}
		a.self.Overtake(interrupt)
	default:
		a.enqueue(attemptOf(caller.Context()), operation(a, caller, func(w *writer, ctx context.Context) (messages.Sent, error) {
			return w.send(ctx, request, pressed)
		}))
	}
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

func (w *writer) interrupt(ctx context.Context, key keys.Key) (messages.Sent, error) {
	state, err := askPane[session.InputState](ctx, w, inspect{Urgent: true})
	if err != nil {
		return messages.Sent{}, err
	}
	sent := messages.Sent{BracketedPasteMode: state.Modes.BracketedPaste, Cursor: int64(w.keep(uint64(state.Cursor)))}
	if w.progress.Skip() {
		return sent, nil
	}
	if state.Last.WasEnter {
		err = deadline.Sleep(ctx, state.Last.At.Add(interruptPause))
	}
	if err == nil {
		_, err = askPane[messages.Done](ctx, w, noteWriting{Operation: w.turn.ID, Typing: session.Typing{Data: []byte(shell.CancelKey), First: true}, Urgent: true})
	}
	if err != nil {
		return sent, err
	}
	w.typings.Abandon()
	data, _ := w.encode(key, state.Modes) // every protocol has a C-c
	return sent, w.explain(0, w.progress.Write(data, w.keyboard.InterruptCounted))
}

// A sender makes one send.
type sender struct {
	*writer
	gap   *time.Duration
	state session.InputState
	sent  messages.Sent
	// begun says that a piece of it has been typed, and unprompted that it gave up waiting for a shell to start.
	begun, unprompted bool
}

func (w *writer) send(ctx context.Context, request messages.Send, pressed []keys.Key) (_ messages.Sent, err error) {
	s := sender{writer: w, gap: request.Gap}
	if w.progress.Partial() {
		s.state, err = askPane[session.InputState](ctx, w, inspect{})
	} else if err = s.awaitShell(ctx, isAnswer(request, pressed)); err == nil {
		err = s.checkKeys(ctx, request.Text, pressed)
	}
	if err != nil {
		return s.sent, err
	}
	asLine := s.choose(request)
	// A caller whose link breaks will be back for the answer, and nothing may be typed in between.
	if supervise.OriginOf(ctx).Relayed {
		ctx = context.WithoutCancel(ctx)
	}
	if asLine {
		return s.sent, s.enterLine(ctx, string(request.Text))
	}
	if len(request.Mouse) > 0 {
		err = s.useMouse(ctx, request.Mouse)
	}
	if err == nil && len(request.Text) > 0 {
		err = s.typeText(ctx, request)
	}
	for _, key := range pressed {
		if err == nil {
			err = s.press(ctx, key)
		}
	}
	return s.sent, err
}

// choose settles how the send is typed and what it will answer. It reports that it goes as a command line.
func (s *sender) choose(request messages.Send) (asLine bool) {
	asLine, s.sent.BracketedPasteMode = s.takesLine(request), s.state.Modes.BracketedPaste
	s.keepFlags(&asLine, &s.sent.BracketedPasteMode, &s.unprompted)
	s.sent.Cursor = int64(s.keep(uint64(s.state.Cursor)))
	if s.unprompted {
		s.sent.Notes = append(s.sent.Notes, fmt.Sprintf("the shell of pane %%%d showed no prompt within %v; sent anyway", s.id, holdTime))
	}
	return asLine
}

// isAnswer reports a lone key, with or without Enter. Nobody means that as a command.
func isAnswer(request messages.Send, pressed []keys.Key) bool {
	count := utf8.RuneCount(request.Text) + len(pressed)
	return count == 1 || count == 2 && len(pressed) > 0 && pressed[len(pressed)-1].String() == "enter"
}

// takesLine reports that the send is a command line, and that a shell is ready for one.
func (s *sender) takesLine(request messages.Send) bool {
	thenEnter := request.Enter && len(request.Keys) == 0 || !request.Enter && slices.Equal(request.Keys, []string{"enter"})
	return thenEnter && len(request.Text) > 0 && len(request.Mouse) == 0 && s.gap == nil && !request.Paste && s.state.Plain && s.state.Opening.Editor.Literal() &&
		utf8.Valid(request.Text) && !bytes.ContainsFunc(request.Text, unicode.IsControl)
}

// enterLine goes past the user's widgets and bindings, which could change the line as it is typed.
func (s *sender) enterLine(ctx context.Context, line string) error {
	opening := s.state.Opening
	typed := session.Typing{Data: []byte(line + "\r"), Text: line[:min(len(line), session.MaxTypedText)], Echoed: true, Entered: true}
	if opening.Answered && !opening.Dirty && !s.progress.Partial() {
		if _, err := s.checkLineEmpty(ctx, opening); err != nil {
			return err
		}
	}
	if err := s.pause(ctx, false); err != nil {
		return err
	}
	return s.writeAs(ctx, typed, s.state.Editor.Enter(line))
}

func (s *sender) awaitShell(ctx context.Context, answer bool) (err error) {
	hold, cancel := deadline.Within(ctx, holdTime)
	defer cancel()
	s.state, err = supervise.Await[session.InputState](hold, s.pane, shellStarted{answer})
	if errors.Is(err, deadline.ErrPassed) {
		s.unprompted = true
		s.state, err = askPane[session.InputState](ctx, s.writer, stopHolding{})
	}
	if err == nil {
		err = s.awaitProgram(ctx)
	}
	return err
}

func (s *sender) typeText(ctx context.Context, request messages.Send) error {
	text, data := request.Text, request.Text
	if request.Paste {
		s.sent.Bracketed = s.sent.BracketedPasteMode
		if !s.sent.Bracketed {
			s.sent.Notes = append(s.sent.Notes, fmt.Sprintf("pane %%%d has bracketed paste off, so each line break went as Enter", s.id))
		}
		data = pasted(text, s.sent.Bracketed)
	}
	if longest := longestLine(data, s.state.Last.Column); longest > ptyio.MaxLine && !s.progress.Partial() {
		raw, err := deadline.Poll(ctx, rawTime, func() bool { return !proc.LineMode(s.terminal.Master) })
		if err != nil || !raw {
			return cmp.Or(err, lineTooLong(s.id, longest))
		}
	}
	if err := s.pause(ctx, false); err != nil {
		return err
	}
	return s.typePiece(ctx, session.Typing{
		Data: data, Text: string(text[:min(len(text), session.MaxTypedText)]), Echoed: !proc.Silent(s.terminal.Master), Entered: request.Enter,
	})
}

func (s *sender) press(ctx context.Context, key keys.Key) (err error) {
	if s.progress.Skip() {
		s.begun = true
		return nil
	}
	if s.state, err = askPane[session.InputState](ctx, s.writer, inspect{}); err != nil {
		return err
	}
	// A shell that speaks a keyboard protocol drops it for the command that Enter has just started.
	if s.state.Last.WasEnter && (s.state.Modes.KeyFlags != 0 || s.state.Modes.OtherKeys != 0) {
		if err := s.awaitProgram(ctx); err != nil {
			return err
		}
	}
	if err := s.pause(ctx, key.String() == "enter"); err != nil {
		return err
	}
	data, err := s.awaitEncoding(ctx, key)
	if err != nil {
		return err
	}
	return s.typePiece(ctx, session.Typing{Data: data})
}

func (s *sender) typePiece(ctx context.Context, piece session.Typing) error {
	return s.writeAs(ctx, piece, piece.Data)
}

// writeAs gives the terminal data, which has the effect of typing the piece.
func (s *sender) writeAs(ctx context.Context, piece session.Typing, data []byte) error {
	piece.First, s.begun = !s.begun, true
	return s.write(ctx, piece, data)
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
		length++
		if b == '\r' || b == '\n' || b == 'D'&0x1f {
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
