package output

import (
	"context"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tty7/internal/text"
	"tty7/vtgrid"
)

func TestAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(most int, parts ...string) string {
		var joined strings.Builder
		for range random.IntN(most) {
			joined.WriteString(parts[random.IntN(len(parts))])
		}
		return joined.String()
	}
	for range 3000 {
		expression := join(7, "a", "b", "k", "É", " ", ".", "(?i)", "(?m)", "^", "$", `\b`, `\B`, `\d`, "[^a]", "*", "+", "?", "|", "(a|bk)", "{2}", `\pL`)
		want, wantErr := regexp.Compile(expression)
		got, err := Compile(text.Query{Regex: expression})
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("%q: %v, want %v", expression, err, wantErr)
		}
		for i := 0; err == nil && i < 20; i++ {
			line := []byte(join(7, "a", "A", "b", "k", "\u212a", "é", "É", " ", "1", "\xff"))
			if got.matches(t.Context(), line, true) != want.Match(line) {
				t.Fatalf("%q on %q: want %v", expression, line, want.Match(line))
			}
		}
	}
}

func TestANewlineAsksForAFinishedLine(t *testing.T) {
	for _, expression := range []string{`(\d+)(x)?\n`, `(\d+)(x)?\r\n`, `(\d+)(x)?[\r\n]`} {
		p := compile(t, expression)
		if p.matches(t.Context(), []byte("is 4"), false) || !p.matches(t.Context(), []byte("is 42"), true) {
			t.Errorf("%s does not tell a finished line from another", expression)
		}
		if groups := p.found(t.Context(), "is 42", 0).Groups; len(groups) != 2 || *groups[0] != "42" || groups[1] != nil {
			t.Errorf("%s has the groups %v", expression, groups)
		}
	}
	for _, query := range []text.Query{{Regex: `a\nb`}, {Text: "a\nb"}, {Regex: `\n\n`}} {
		if _, err := Compile(query); err == nil {
			t.Errorf("%+v is taken, and no line can match it", query)
		}
	}
}

func TestWorkEndsWithItsCall(t *testing.T) {
	call, end := context.WithCancel(t.Context())
	if line := slices.Repeat([]byte("a"), longLine); compile(t, "a$").matches(call, line, true) {
		end()
		if compile(t, "a$").matches(call, line, true) {
			t.Error("a long line was searched to its end")
		}
	} else {
		t.Error("a long line does not match")
	}
	call, end = context.WithCancel(t.Context())
	defer end()
	terminal := vtgrid.New(1000, 1000)
	terminal.Transcribe(vtgrid.Changes, func([]byte, bool) { end() })
	if err := draw(call, terminal, slices.Repeat([]byte("\x1b#8"), 1000)); err == nil || terminal.Offset() > 12 {
		t.Errorf("%d bytes were drawn, with the error %v", terminal.Offset(), err)
	}
}
