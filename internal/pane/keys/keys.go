// Package keys turns key names such as "enter", "C-c" and "M-left" into the
// bytes that xterm sends for them.
//
// Names and modifiers match in any letter case. The character after "M-" keeps
// its case, because programs tell M-f from M-F.
package keys

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const esc = "\x1b"

// modifiers has xterm's bit values: a sequence carries their sum plus one.
type modifiers uint8

const (
	shift modifiers = 1 << iota
	alt
	ctrl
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
	{name: "backtab", code: esc + "[Z"},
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
}{{"C-", "ctrl-", ctrl}, {"M-", "alt-", alt}, {"S-", "shift-", shift}}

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
	if !ok && mods != 0 {
		key, ok = character(base, mods)
	}
	if ok {
		key, ok = key.with(mods)
	}
	if !ok {
		return Key{}, fmt.Errorf("unknown key %q; use C-<char>, M-<char>, f1 to f12, or one of: %s",
			name, strings.Join(Names()[:len(named)-12], " "))
	}
	return key, nil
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
	if mods&ctrl != 0 && r < utf8.RuneSelf {
		text = strings.ToLower(text)
	}
	return Key{name: text, code: text}, true
}

// with refuses the combinations for which a terminal has no bytes.
func (k Key) with(mods modifiers) (Key, bool) {
	if k.name == "tab" && mods&shift != 0 {
		k, _ = lookUp("backtab")
		mods &^= shift
	}
	k.mods = mods
	if k.form != literal {
		return k, true
	}
	if mods&ctrl != 0 {
		switch c := k.code[0]; {
		case c == '?':
			k.code = "\x7f"
		case c == ' ', c >= '@' && c <= '_', c >= 'a' && c <= 'z':
			k.code = string(rune(c & 0x1f))
		default:
			return k, false
		}
	}
	return k, mods&shift == 0
}

// String is the key's one spelling, which Parse reads back.
func (k Key) String() string {
	var spelled string
	for _, prefix := range prefixes {
		if k.mods&prefix.modifier != 0 {
			spelled += prefix.short
		}
	}
	return spelled + k.name
}

// Bytes is what a terminal sends for the key. cursorKeysMode is DECCKM, private mode 1.
func (k Key) Bytes(cursorKeysMode bool) []byte {
	switch {
	case k.form == literal && k.mods&alt != 0:
		return []byte(esc + k.code)
	case k.form == literal:
		return []byte(k.code)
	case k.form == tilde && k.mods != 0:
		return fmt.Appendf(nil, esc+"[%s;%d~", k.code, k.mods+1)
	case k.form == tilde:
		return []byte(esc + "[" + k.code + "~")
	case k.mods != 0:
		return fmt.Appendf(nil, esc+"[1;%d%s", k.mods+1, k.code)
	case k.form == function || cursorKeysMode:
		return []byte(esc + "O" + k.code)
	}
	return []byte(esc + "[" + k.code)
}
