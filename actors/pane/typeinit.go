package pane

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/session"
	"tty7/internal/shell"
	"tty7/messages"
	"tty7/ptyio/proc"
)

// This file is `shell-init --into`. Nothing is known of the reader, which may be far away, so each
// step risks little more than the last has shown to be safe: a space, a line, Enter, the script.

const (
	// readerTime is how long a pane gets to show a prompt, and probeTime how long all that may fail
	// harmlessly takes together.
	readerTime = 1500 * time.Millisecond
	probeTime  = 2800 * time.Millisecond
	// promptQuiet is how long a prompt must stand before it is taken for one.
	promptQuiet = 100 * time.Millisecond
	// loadTime is how long a shell that has answered gets for each later step.
	loadTime = 10 * time.Second
	// maxAnswerSearch is more than an editor prints while it takes one line.
	maxAnswerSearch = 1 << 20
)

var dialects = []shell.Dialect{shell.Bash, shell.Zsh, shell.Fish}

type (
	// awaitReader is answered by a reader once the pane is quiet at what may be a prompt, or at Until.
	awaitReader struct{ Until time.Time }
	// awaitEcho is answered by Done once the cursor has left a place, and the screen shows Text.
	awaitEcho struct {
		Col, Row int
		Text     string
	}
	// awaitAnswer is answered by the shell.Dialect that has answered a probe since an offset. With Ready
	// it waits for the loader too.
	awaitAnswer struct {
		Injection shell.Injection
		Since     int64
		Ready     bool
	}
	// awaitMarks is answered by Done once the innermost shell is idle, with marks of ours.
	awaitMarks struct{}
)

// A reader is what a pane shows of the program that reads its input.
type reader struct {
	// Marked is set for a shell that has our marks, and Unfit says why nothing may be typed.
	Marked   shell.Dialect
	Unfit    string
	Col, Row int
	Offset   int64
}

func (a *inputActor) initShell(_ messages.InitShell, caller *supervise.Caller) {
	a.enqueue(attemptOf(caller.Context()), operation(a, caller, (*writer).initShell))
}

func (w *writer) initShell(ctx context.Context) (messages.ShellReady, error) {
	began, found := time.Now(), reader{}
	if !w.progress.Resumed {
		var err error
		switch found, err = supervise.Await[reader](ctx, w.pane, awaitReader{began.Add(readerTime)}); {
		case err != nil:
			return messages.ShellReady{}, err
		case found.Marked != "":
			return messages.ShellReady{Pane: w.id, Shell: string(found.Marked), Already: true}, nil
		case found.Unfit != "":
			return messages.ShellReady{}, messages.Failf("nothing was typed into pane %%%d, because %s", w.id, found.Unfit)
		}
	}
	// A loader that is left reading would swallow the next command.
	ctx = context.WithoutCancel(ctx)
	answer := awaitAnswer{Injection: shell.Injection(w.keep(rand.Uint64())), Since: int64(w.keep(uint64(found.Offset)))}
	found.Col, found.Row = int(w.keep(uint64(found.Col))), int(w.keep(uint64(found.Row)))
	dialect, err := w.probeShell(ctx, began.Add(probeTime), found, answer)
	if err == nil {
		err = w.loadMarks(ctx, dialect, answer)
	}
	return messages.ShellReady{Pane: w.id, Shell: string(dialect)}, err
}

// probeShell presses Enter only on a line that it has seen echoed, so never at a password prompt.
func (w *writer) probeShell(ctx context.Context, until time.Time, found reader, answer awaitAnswer) (shell.Dialect, error) {
	limited, cancel := deadline.Until(ctx, until)
	defer cancel()
	for _, step := range []struct{ text, shows, erase string }{{" ", "", "\x7f"}, {answer.Injection.Probe(), answer.Injection.Tag(), eraseKey}} {
		err := w.write(ctx, session.Typing{Data: []byte(step.text), First: step.shows == ""}, []byte(step.text))
		if err == nil && !w.progress.Partial() {
			_, err = supervise.Await[messages.Done](limited, w.pane, awaitEcho{found.Col, found.Row, step.shows})
		}
		if errors.Is(err, deadline.ErrPassed) {
			// The pane is told of an erased line either way, and the key is not counted as a piece.
			_, _ = askPane[messages.Done](ctx, w, noteWriting{Operation: w.turn.ID, Typing: session.Typing{Data: []byte(eraseKey)}})
			_, _ = w.keyboard.Write(ctx, []byte(step.erase), stallTime)
			return "", messages.Failf("pane %%%d does not show what is typed, as at a password prompt, so no line was entered", w.id)
		} else if err != nil {
			return "", err
		}
	}
	if err := w.write(ctx, session.Typing{Data: []byte("\r")}, []byte("\r")); err != nil {
		return "", err
	}
	if w.progress.Partial() {
		return dialects[w.keep(0)], nil
	}
	dialect, err := supervise.Await[shell.Dialect](limited, w.pane, answer)
	if errors.Is(err, deadline.ErrPassed) {
		return "", messages.Failf("no bash, zsh or fish answered in pane %%%[1]d; one harmless line was typed, as `tty7 capture %%%[1]d --screen` shows", w.id)
	} else if err == nil {
		w.keep(uint64(slices.Index(dialects, dialect)))
	}
	return dialect, err
}

func (w *writer) loadMarks(ctx context.Context, dialect shell.Dialect, answer awaitAnswer) error {
	limited, cancel := deadline.Within(ctx, loadTime)
	defer cancel()
	var err error
	// A line that comes before the editor has the terminal is echoed twice, and some editors drop it.
	if !w.progress.Partial() {
		_, err = supervise.Await[reader](limited, w.pane, awaitReader{time.Now().Add(readerTime)})
	}
	if line := []byte(answer.Injection.Loader(dialect) + "\r"); err == nil {
		err = w.write(ctx, session.Typing{Data: line}, line)
	}
	if answer.Ready = true; err == nil {
		_, err = supervise.Await[shell.Dialect](limited, w.pane, answer)
	}
	if err == nil {
		err = w.writePiece(ctx, []byte(answer.Injection.Script(dialect)))
	}
	if err == nil {
		// The pane is not idle while anything is typing.
		w.progress.End(false)
		w.pane.Tell(typingEnded{w.turn.ID})
		_, err = supervise.Await[messages.Done](limited, w.pane, awaitMarks{})
	}
	if errors.Is(err, deadline.ErrPassed) {
		return messages.Failf("the %[2]s in pane %%%[1]d showed no marked prompt; `tty7 capture %%%[1]d --screen` may show why", w.id, dialect)
	}
	return err
}

func (a *actor) awaitReader(await awaitReader, need *session.Need) any {
	if a.Exit != nil {
		return a.Ended()
	}
	top, cursor, late := a.Prompt.Top(), a.Screen.Cursor(), a.Passed(await.Until, need)
	found := reader{Col: cursor.Col, Row: cursor.Row, Offset: a.Screen.Offset()}
	switch ours := top.Token != "" && top.Phase != session.Running; {
	case ours && a.AtPrompt(need):
		return reader{Marked: top.Dialect}
	case a.Screen.Modes().AltScreen:
		found.Unfit = "a full-screen program is reading there"
	case a.HasAgent():
		found.Unfit = "an agent is reading there"
	case !a.Passed(a.QuietSince().Add(promptQuiet), need) && !late:
		return nil
	case ours:
		found.Unfit = "its shell has marks, and is not at its prompt"
	case proc.LineMode(a.terminal.Master):
		found.Unfit = "no shell's line editor is reading there"
	case a.LastInput.Column > 0, a.LastInput.Stamp == 0 && a.Prompt.Dirty:
		found.Unfit = "its line may hold text; `send --key C-u` clears that"
	case cursor.Col > 0 || late:
		return found
	}
	return when(found, late)
}

func (a *actor) awaitEcho(await awaitEcho, _ *session.Need) any {
	cursor := a.Screen.Cursor()
	moved := cursor.Col != await.Col || cursor.Row != await.Row
	return errorOr(a.Ended(), messages.Done{}, moved && strings.Contains(strings.Join(a.Screen.ScreenLines(), ""), await.Text))
}

func (a *actor) awaitAnswer(await awaitAnswer, _ *session.Need) any {
	if a.Exit != nil {
		return a.Ended()
	}
	output := make([]byte, min(a.Screen.Offset()-await.Since, maxAnswerSearch))
	if err := a.ReadLog(output, await.Since); err != nil {
		return err
	}
	dialect, err := await.Injection.Answer(output)
	if err != nil {
		return messages.Failf("pane %%%d can have no marks, because %v; use `send --wait`", a.id, err)
	}
	return when(dialect, dialect != "" && (!await.Ready || await.Injection.Ready(output)))
}

func (a *actor) awaitMarks(_ awaitMarks, need *session.Need) any {
	return errorOr(a.Ended(), messages.Done{}, a.AtPrompt(need) && a.Prompt.Top().Token != "")
}
