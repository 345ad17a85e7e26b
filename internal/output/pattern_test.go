package output

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(most int, parts ...string) string {
		var text strings.Builder
		for range random.IntN(most) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		return text.String()
	}
	for range 3000 {
		expression := join(7, "a", "b", "k", "É", " ", ".", "(?i)", "(?m)", "^", "$", `\b`, `\B`, `\d`, "[^a]", "*", "+", "?", "|", "(a|bk)", "{2}", `\pL`)
		want, wantErr := regexp.Compile(expression)
		got, err := Compile(expression)
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("%q: %v, want %v", expression, err, wantErr)
		}
		for i := 0; err == nil && i < 20; i++ {
			line := []byte(join(7, "a", "A", "b", "k", "\u212a", "é", "É", " ", "1", "\n", "\xff"))
			if got.Match(line) != want.Match(line) {
				t.Fatalf("%q on %q: want %v", expression, line, want.Match(line))
			}
		}
	}
}

func TestMemoryIsBoundedWhenStatesMultiply(t *testing.T) {
	p, _ := Compile("a[ab]{14}c")
	random, line := rand.New(rand.NewPCG(1, 2)), make([]byte, 20000)
	for i := range line {
		line[i] = "ab"[random.IntN(2)]
	}
	if p.Match(line) || !p.Match(append(line, "abbbbbbbbbbbbbbc"...)) || len(p.states) > maxStates+1 {
		t.Fatalf("%d states", len(p.states))
	}
}

func BenchmarkMatch(b *testing.B) {
	const expression = `(?i)(error|failed) \d+`
	line := []byte("compiling internal/pane/session/exec.go: 120 files, nothing to report so far")
	ours, _ := Compile(expression)
	for name, match := range map[string]func([]byte) bool{"pattern": ours.Match, "regexp": regexp.MustCompile(expression).Match} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(line)))
			for b.Loop() {
				match(line)
			}
		})
	}
}
