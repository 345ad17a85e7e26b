package pane

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"tty7/internal/session"
	"tty7/messages"
)

func hook[T any](t *testing.T, point *T, with T) {
	old := *point
	*point = with
	t.Cleanup(func() { *point = old })
}

// panicAtBang makes the parser panic so many times at an exclamation mark.
func panicAtBang(t *testing.T, times int) {
	hook(t, &beforeParse, func(chunk []byte) {
		if bytes.ContainsRune(chunk, '!') && times > 0 {
			times--
			panic("parse")
		}
	})
}

func execAcrossBang(t *testing.T) (*testPane, outcome, error) {
	p := newPane(t)
	p.ShowPrompt()
	finish := p.BeginExec("work")
	p.Print("before\r\n")
	p.Sees("before")
	p.Print("bang!\r\nafter\r\n")
	p.EndCommand(3)
	got, err := finish()
	return p, got, err
}

func isTrue(got outcome, err error, output string) bool {
	return err == nil && got.Ending == messages.EndingFinished && *got.Exit == 3 && got.Output == output
}

func TestAPanicWhileParsingCostsAnExecNothing(t *testing.T) {
	panicAtBang(t, 1)
	if _, got, err := execAcrossBang(t); !isTrue(got, err, "before\nbang!\nafter\n") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnExecIsToldThatOutputCouldNotBeParsed(t *testing.T) {
	panicAtBang(t, math.MaxInt)
	p, got, err := execAcrossBang(t)
	if err == nil || !strings.Contains(err.Error(), "could not be parsed") {
		t.Errorf("got %+v, %v", got, err)
	}
	p.Sees("after")
}

func TestAnExecIsToldThatAReplayFailed(t *testing.T) {
	panicAtBang(t, 1)
	replays := 0
	hook(t, &beforeReplay, func() {
		if replays++; replays == 2 {
			panic("replay")
		}
	})
	p, got, err := execAcrossBang(t)
	if err == nil || !strings.Contains(err.Error(), "unknown") {
		t.Errorf("got %+v, %v", got, err)
	}
	p.Sees("after")
}

func TestAPanicInACheckFailsOnlyItsSubscriber(t *testing.T) {
	hook(t, &beforeCheck, func(w session.Wait) {
		if w.Text == "poison" {
			panic("check")
		}
	})
	p := newPane(t)
	p.ShowPrompt()
	finish := p.BeginExec("work")
	if _, err := p.wait(t.Context(), messages.Wait{Text: "poison"}); err == nil || !strings.Contains(err.Error(), "crashed") {
		t.Errorf("the wait got %v", err)
	}
	p.Print("whole\r\n")
	p.EndCommand(3)
	if got, err := finish(); !isTrue(got, err, "whole\n") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestHugeTokensAreIgnored(t *testing.T) {
	replays := 0
	hook(t, &beforeReplay, func() { replays++ })
	p := newPane(t)
	p.ShowPrompt()
	finish := p.BeginExec("work")
	for _, letter := range "abcd" {
		token := "1x" + strings.Repeat(string(letter), 60_000)
		p.Print("\x1b]133;B;tty7=" + token + ";n=1\a\x1b]133;C;tty7=" + token + ";n=1\a")
	}
	p.EndCommand(3)
	if got, err := finish(); !isTrue(got, err, "") || replays != 1 {
		t.Errorf("got %+v, %v, after %d starts", got, err, replays)
	}
}
