package shell

import "testing"

func TestParseMark(t *testing.T) {
	for body, want := range map[string]Mark{
		"133;A":                             {Kind: PromptStart},
		"133;A;cl=m;aid=7":                  {Kind: PromptStart},
		"133;D":                             {Kind: CommandEnd},
		"133;D;0;aid=7":                     {Kind: CommandEnd, HasExit: true},
		"133;D;130;tty7=x;n=4":              {Kind: CommandEnd, Exit: 130, HasExit: true, Token: "x", Count: 4},
		"133;B;tty7=x;n=1;sh=bash;edit=0":   {Kind: PromptEnd, Token: "x", Count: 1, Dialect: Bash, NoEditor: true},
		"133;C;tty7=x;n=1;cmd=a;n=9%0A%zz%": {Kind: CommandStart, Token: "x", Count: 1, Command: "a;n=9\n%zz%"},
		"133;L;tty7=x;n=1;len=3":            {Kind: BufferLength, Token: "x", Count: 1, Length: 3},
		"133;L":                             {},
		"133;P;k=i":                         {},
		"133;":                              {},
		"1337;A":                            {},
	} {
		if got, ok := ParseMark([]byte(body)); got != want || ok != (want.Kind != 0) {
			t.Errorf("%q: got %+v, %v; want %+v", body, got, ok, want)
		}
	}
}

func TestParseDirectory(t *testing.T) {
	for body, want := range map[string]string{
		"7;file:///":                    "/",
		"7;file://localhost/a%20b/100%": "/a b/100%",
		"7;file://far.invalid/srv":      "",
		"7;file://":                     "",
		"7;/tmp":                        "",
	} {
		if got, ok := ParseDirectory([]byte(body)); got != want || ok != (want != "") {
			t.Errorf("%q: got %q, %v; want %q", body, got, ok, want)
		}
	}
}

func TestBlank(t *testing.T) {
	for line, want := range map[string]bool{"": true, "  ": true, " # note": true, "a # note": false, `\#`: false} {
		if Blank(line) != want {
			t.Errorf("Blank(%q) is not %v", line, want)
		}
	}
}
