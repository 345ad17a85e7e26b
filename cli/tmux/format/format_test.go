package format

import (
	"strings"
	"testing"
)

type variables map[string]string

func (v variables) Lookup(name string) (string, bool) {
	value, found := v[name]
	return value, found
}

func (v variables) Each(byte) []Item {
	return []Item{{Scope: variables{"n": "b"}, Name: "b"}, {Scope: variables{"n": "a"}, Name: "a", Current: true}}
}

func (variables) Lines() []string { return []string{"one", "two"} }

var known = variables{"session_name": "s", "on": "1", "off": "0", "path": "/a/b c", "wide": "日本語", "self": "#{E:self}#{E:self}"}

var expansions = map[string]string{
	"#S ## #, #} #X #{nothing}#(date) #[fg=#FF0000] #":          "s # , } #X  #[fg=#FF0000] #",
	"#{?on,a,b}#{?off,a,b}#{?nothing,a}#{?off,a,#{on},c#,d,e}":  "abc,d",
	"#{==:#S,s}#{!=:a,a}#{<:10,9}#{||:0,,1}#{&&:1,0}#{!:0}":     "101101",
	"#{m:*/?*,#{path}}#{m:[!a],a}#{m/ri:^A,abc}#{m/r:(,(}":      "1010",
	"#{e|*|f|1:5.5,3} #{e|/:7,2} #{e|<:9,10} #{e|+:x,1}.":       "16.5 3 1 .",
	"#{b:path}|#{d:path}|#{q:path}|#{s|/(.)|\\1$|:path}":        `b c|/a|/a/b\ c|a$b$ c`,
	"#{=3:wide}|#{=/-4/…:wide}|#{p-7:wide}|#{n:wide}|#{w:wide}": "日|…本語| 日本語|9|6",
	"#{W:#{n},[#{n}]}#{W/n:#{n}#{loop_last_flag}}#{N:a}#{C:tw}": "b[a]a0b112",
	"#{l:#{on}#,}#{a:98}#{R:ab,2}#{R:ab,99999999999}":           "#{on},babab",
	"kept#{==:a}lost": "kept",
	"kept#{open":      "kept",
}

func TestExpand(t *testing.T) {
	for text, want := range expansions {
		if got := Expand(text, known); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
	if got := Expand("a#{E:self}b", known); got != "ab" {
		t.Errorf("a format that doubles itself gave %.20q", got)
	}
}

func FuzzExpand(f *testing.F) {
	for text := range expansions {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ExpandTime(text, known)
		if escaped := Expand("#{q/h:text}", variables{"text": text}); !containsStyle(text) && Expand(escaped, known) != text {
			t.Errorf("%q is escaped as %q, which does not expand to it", text, escaped)
		}
	})
}

func containsStyle(text string) bool { return strings.Contains(text, "#[") }

// Each of these would take minutes if it were scanned anew at every #.
func TestLongFormats(t *testing.T) {
	const n = 500_000
	styles := strings.Repeat("#[", n)
	for text, want := range map[string]string{styles: styles, styles + "#S]#S": styles + "#S]s", strings.Repeat("##", n): strings.Repeat("#", n)} {
		if got := Expand(text, known); got != want {
			t.Errorf("%.10q... gives %d bytes, want %d", text, len(got), len(want))
		}
	}
}
