package session_test

import (
	"cmp"
	"testing"

	"tty7/internal/session"
	"tty7/internal/session/sessiontest"
	"tty7/messages"
)

func TestHowAnExecEnds(t *testing.T) {
	const begun = "prompt | exec work | print work | "
	for _, c := range []struct {
		name, script string
		ending       messages.Ending
		exit         int
		output       string
	}{
		{"it runs", "mark C | print out | mark D;3 | prompt", messages.EndingFinished, 3, "out\r\n"},
		{"only the prompt ends it", "mark C | print out | mark D;0", "", -1, ""},
		{"a syntax error", "mark D;2 | prompt", messages.EndingRejected, 2, "work\r\n"},
		{"an open quote", "mark K", messages.EndingIncomplete, -1, ""},
		{"the shell exits", "mark C | print bye | exit 7", messages.EndingPaneExited, 7, "bye\r\n"},
		{"printed marks", "mark C | print \x1b]133;D;0\a\x1b]133;A\a\x1b]133;B\a", "", -1, ""},
	} {
		p := sessiontest.New().Play(begun + c.script)
		var got session.Exec
		for _, note := range p.Effects.Notes {
			if note.Exec != nil {
				got = *note.Exec
			}
		}
		if exit := *cmp.Or(got.Exit, new(-1)); got.Ending != c.ending || exit != c.exit || string(p.Log[got.From:got.To]) != c.output {
			t.Errorf("%s: %q with %d and %q", c.name, got.Ending, exit, p.Log[got.From:got.To])
		}
	}
}

func TestWhenAnExecMayBeTyped(t *testing.T) {
	const later messages.Refusal = "not decided"
	for script, want := range map[string]messages.Refusal{
		"after 1ms":                              later,
		"prompt":                                 "",
		"prompt | send make | mark C":            later,
		"prompt | send make | mark C | after 3s": messages.RefusedBusy,
		"prompt | send make | mark C | mark D;0 | prompt":       "",
		"prompt | send a | send b | mark C | mark D;0 | prompt": later,
	} {
		p := sessiontest.New().Play(script)
		opening, decided := p.AwaitOpening(p.Now, &session.Need{})
		if !decided {
			opening.Refused = later
		}
		if opening.Refused != want {
			t.Errorf("%s: %q, want %q", script, opening.Refused, want)
		}
	}
}

func TestKeysThatComeTwiceAreTypedOnce(t *testing.T) {
	p := sessiontest.New()
	for _, c := range []struct {
		keys session.Keys
		want string
	}{
		{session.Keys{Keyboard: 1, Data: []byte("ab")}, "ab"},
		{session.Keys{Keyboard: 1, Data: []byte("abc")}, "c"},
		{session.Keys{Keyboard: 1, Offset: 2, Data: []byte("c")}, ""},
		{session.Keys{Keyboard: 2, Data: []byte("ab")}, "ab"},
		{session.Keys{Keyboard: 1, Data: []byte("abcd")}, "d"},
	} {
		rest := p.Untyped(c.keys)
		if p.CountKeys(rest, len(rest.Data)); string(rest.Data) != c.want {
			t.Errorf("%+v typed %q", c.keys, rest.Data)
		}
	}
}
