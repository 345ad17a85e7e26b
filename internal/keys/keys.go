// Package keys turns key names such as "enter", "C-c" and "M-left" into the
// bytes that a terminal sends for them, in whichever protocol a program has
// asked for: xterm's plain one, its modifyOtherKeys, or kitty's.
//
// Names and modifiers match in any letter case. A character keeps its case
// unless it follows "C-", because programs tell M-f from M-F.
package keys

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const esc = "\x1b"

// modifiers has the protocols' bit values: a sequence carries their sum plus one.
type modifiers uint8

const (
	shift modifiers = 1 << iota
	alt
	ctrl
	super
)

// form says how a key's code becomes bytes.
type form uint8

const (
	literal  form = iota // the code itself
	cursor               // CSI code, or SS3 code in cursor-key mode
	function             // SS3 code
	tilde                // CSI code ~
)

// Key is one key with its modifiers. Keys compare with ==.
type Key struct {
	name string
	form form
	code string
	mods modifiers
}

var named = [...]Key{
	{name: "enter", code: "\r"},
	{name: "escape", code: esc},
	{name: "tab", code: "\t"},
	{name: "backtab", code: "\t", mods: shift},
	{name: "space", code: " "},
	{name: "backspace", code: "\x7f"},
	{name: "delete", form: tilde, code: "3"},
	{name: "insert", form: tilde, code: "2"},
	{name: "up", form: cursor, code: "A"},
	{name: "down", form: cursor, code: "B"},
	{name: "right", form: cursor, code: "C"},
	{name: "left", form: cursor, code: "D"},
	{name: "home", form: cursor, code: "H"},
	{name: "end", form: cursor, code: "F"},
	{name: "pageup", form: tilde, code: "5"},
	{name: "pagedown", form: tilde, code: "6"},
	{name: "f1", form: function, code: "P"},
	{name: "f2", form: function, code: "Q"},
	{name: "f3", form: function, code: "R"},
	{name: "f4", form: function, code: "S"},
	{name: "f5", form: tilde, code: "15"},
	{name: "f6", form: tilde, code: "17"},
	{name: "f7", form: tilde, code: "18"},
	{name: "f8", form: tilde, code: "19"},
	{name: "f9", form: tilde, code: "20"},
	{name: "f10", form: tilde, code: "21"},
	{name: "f11", form: tilde, code: "23"},
	{name: "f12", form: tilde, code: "24"},
}

var aliases = [...]struct{ alias, name string }{
	{"return", "enter"}, {"cr", "enter"}, {"esc", "escape"}, {"del", "delete"}, {"bs", "backspace"},
	{"pgup", "pageup"}, {"pgdn", "pagedown"}, {"pgdown", "pagedown"},
}

var prefixes = [...]struct {
	short, long string
	modifier    modifiers
}{{"C-", "ctrl-", ctrl}, {"M-", "alt-", alt}, {"S-", "shift-", shift}, {"super-", "cmd-", super}}

// Names lists the named keys, without aliases or modifiers.
func Names() []string {
	names := make([]string, len(named))
	for i, key := range named {
		names[i] = key.name
	}
	return names
}

// Parse reads a key name.
func Parse(name string) (Key, error) {
	mods, base := cutModifiers(name)
	key, ok := lookUp(base)
	if !ok {
		key, ok = character(base, mods)
	}
	if !ok {
		return Key{}, fmt.Errorf("unknown key %q; use one character, f1 to f12, or one of these, each after any of C-, M- and S-: %s",
			name, strings.Join(Names()[:len(named)-12], " "))
	}
	return key.with(mods), nil
}

func cutModifiers(name string) (modifiers, string) {
	for _, prefix := range prefixes {
		for _, spelling := range [...]string{prefix.short, prefix.long} {
			if len(name) > len(spelling) && strings.EqualFold(name[:len(spelling)], spelling) {
				mods, base := cutModifiers(name[len(spelling):])
				return mods | prefix.modifier, base
			}
		}
	}
	return 0, name
}

func lookUp(name string) (Key, bool) {
	name = strings.ToLower(name)
	for _, entry := range aliases {
		if entry.alias == name {
			name = entry.name
		}
	}
	for _, key := range named {
		if key.name == name {
			return key, true
		}
	}
	return Key{}, false
}

func character(text string, mods modifiers) (Key, bool) {
	r, size := utf8.DecodeRuneInString(text)
	if size != len(text) || r == utf8.RuneError || unicode.IsControl(r) {
		return Key{}, false
	}
	if r == ' ' {
		return lookUp("space")
	}
	if mods&ctrl != 0 {
		text = string(unicode.ToLower(r))
	}
	return Key{name: text, code: text}, true
}

// with gives each combination one form: S-tab is backtab, and S-a is A.
func (k Key) with(mods modifiers) Key {
	k.mods |= mods
	switch r, upper := k.rune(), unicode.ToUpper(k.rune()); {
	case k.form != literal || k.mods&shift == 0:
	case r == '\t':
		k.name = "backtab"
	case k.mods&ctrl == 0 && unicode.ToLower(upper) != upper:
		k.name, k.code, k.mods = string(upper), string(upper), k.mods&^shift
	}
	return k
}

func (k Key) rune() rune {
	r, _ := utf8.DecodeRuneInString(k.code)
	return r
}

// IsText reports that the key only types a character.
func (k Key) IsText() bool { return k.form == literal && k.mods == 0 && k.name == k.code }

// String is the key's one spelling, which Parse reads back.
func (k Key) String() string {
	var spelled string
	for _, prefix := range prefixes {
		if k.mods&prefix.modifier != 0 && (prefix.modifier != shift || k.name != "backtab") {
			spelled += prefix.short
		}
	}
	return spelled + k.name
}
