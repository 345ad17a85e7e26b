package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var host = Host{Getenv: func(name string) string { return "<" + name + ">" }, True: func(format string) bool { return format == "1" }}

func spelled(commands []Command) string {
	var lines []string
	for _, c := range commands {
		lines = append(lines, strings.Join(c.Words, "|"))
	}
	return strings.Join(lines, " / ")
}

func TestSplit(t *testing.T) {
	if got, want := spelled(Split([]string{"a", "", "b;", "c", `d\;`, `\;`, "e;f", ";", ";", "g"})), "a||b / c|d;|;|e;f / g"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestParseArgs(t *testing.T) {
	for line, want := range map[string]string{
		"-dt x a -d": `true ["x"] ["a" "-d"] <nil>`,
		"-tx -t -d":  `false ["x" "-d"] [] <nil>`,
		"-- -d":      `false [] ["-d"] <nil>`,
		"- x":        `false [] ["-" "x"] <nil>`,
		"-z":         `false [] [] unknown flag -z`,
		"-:":         `false [] [] invalid flag -:`,
		"-t":         `false [] [] -t expects an argument`,
	} {
		args, err := ParseArgs("dt:", strings.Fields(line))
		if got := fmt.Sprintf("%t %q %q %v", args.Has('d'), args.All('t'), args.Operands, err); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffa b # note\r\nc;d \\; \\\r\n e\r\n":                 "a|b / c / d|;|e",
		`a "$X ${Y}z \$ \101\u00e9\e" '$X\n' ~/b c~`:               "a|<X> <Y>z $ Aé\x1b|$X\\n|<HOME>/b|c~",
		"if x { a '}' ; b { c } } d":                               "if|x| a '}' ; b { c } |d",
		"N=v\na $N":                                                "set-environment|-g|N|v / a|v",
		"%if 0\na\n%if 1\nb\n%endif\n%elif 1\nc\n%else\nd\n%endif": "c",
		"a\nb {":   "2: syntax error",
		"%if 1\na": "2: syntax error",
		"a ${x":    "1: invalid environment variable",
	} {
		commands, err := Parse(text, host)
		got := spelled(commands)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzQuoteIsReadBack(f *testing.F) {
	for _, seed := range []string{"", " ", "~", "~/x", "a b", `"`, `a"b`, `a"b\`, "it's $HOME ${x}", "\x00\xff\n", "{ a ; b }", "%if", "#"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, word string) {
		_, _ = Parse(word, host)
		quoted := Quote(word)
		if strings.HasPrefix(quoted, "'") && strings.Contains(quoted, `\`) {
			return // tmux too writes escapes inside single quotes, where they mean nothing.
		}
		if got, err := Parse("x "+quoted, host); err != nil || len(got) != 1 || len(got[0].Words) != 2 || got[0].Words[1] != word {
			t.Errorf("%q is written %s and read as %v, %v", word, quoted, got, err)
		}
	})
}

func FuzzArguments(f *testing.F) {
	f.Add("send-keys|-lt|x|-N5|--|-a|b;|kill-pane|-a|\\;")
	f.Fuzz(func(t *testing.T, line string) {
		for _, command := range Split(strings.Split(line, "|")) {
			words := command.Words[1:]
			args, err := ParseArgs("alN:t:", words)
			// The operands are the last of the words, untouched.
			if first := len(words) - len(args.Operands); err == nil && (first < 0 || !slices.Equal(args.Operands, words[first:])) {
				t.Errorf("%q has the operands %q", words, args.Operands)
			}
		}
	})
}
