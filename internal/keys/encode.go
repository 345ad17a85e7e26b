package keys

import (
	"fmt"
	"strconv"
	"unicode"
)

// The flags of the kitty keyboard protocol.
const (
	unambiguous = 1 << iota
	withEvents
	withAlternate
	allEscaped
	withText
)

// Protocol is what a program has asked of the keyboard.
type Protocol struct {
	CursorKeys bool  // DECCKM, private mode 1
	Kitty      uint8 // the kitty protocol's flags
	OtherKeys  uint8 // the level of modifyOtherKeys
}

// kitty is false for the flags that only add to reports made for another reason.
func (p Protocol) kitty() bool { return p.Kitty&(unambiguous|allEscaped) != 0 }

// Encode is a press of the key. It is not ok if the protocol would have to leave a modifier out.
func (k Key) Encode(p Protocol) (_ []byte, ok bool) {
	plain, ok := k.plain(p.CursorKeys)
	typed := k.form == literal && (k.mods == 0 || k.name == "backtab" && k.mods == shift && !p.kitty())
	switch {
	case p.Kitty&allEscaped != 0, p.kitty() && (!typed || k.name == "escape"), p.Kitty != 0 && !ok:
		return k.report().bytes(p.Kitty), true
	case p.OtherKeys == 2 && k.form == literal && !typed, p.OtherKeys != 0 && !ok:
		r, mods := k.unshifted()
		if mods&shift != 0 {
			r = unicode.ToUpper(r)
		}
		return fmt.Appendf(nil, esc+"[27;%d;%d~", mods+1, r), true
	}
	return []byte(plain), ok
}

// Bytes is the key for a program that has asked for no protocol. One that xterm has no bytes for
// comes in the kitty protocol's form.
func (k Key) Bytes(cursorKeysMode bool) []byte {
	if plain, ok := k.plain(cursorKeysMode); ok {
		return []byte(plain)
	}
	return k.report().bytes(unambiguous)
}

// plain is what xterm sends unless it is asked for more.
func (k Key) plain(cursorKeysMode bool) (_ string, ok bool) {
	switch {
	case k.form == literal:
		return k.plainLiteral()
	case k.form == tilde && k.mods != 0:
		return fmt.Sprintf(esc+"[%s;%d~", k.code, k.mods+1), true
	case k.form == tilde:
		return esc + "[" + k.code + "~", true
	case k.mods != 0:
		return fmt.Sprintf(esc+"[1;%d%s", k.mods+1, k.code), true
	case k.form == function || cursorKeysMode:
		return esc + "O" + k.code, true
	}
	return esc + "[" + k.code, true
}

func (k Key) plainLiteral() (code string, ok bool) {
	switch k.mods &^ alt {
	case 0:
		code, ok = k.code, true
	case shift:
		code, ok = esc+"[Z", k.name == "backtab"
	case ctrl:
		code, ok = control(k.rune())
	}
	if k.mods&alt != 0 {
		code = esc + code
	}
	return code, ok
}

// control is the byte for Ctrl with a character, as on a VT220.
func control(r rune) (_ string, ok bool) {
	switch {
	case r == '?', r == '8':
		r = 0x7f
	case r == 0x7f:
		r = '\b'
	case r == '/':
		r = 0x1f
	case r == '2':
		r = 0
	case r >= '3' && r <= '7':
		r += 0x1b - '3'
	case r == ' ', r >= '@' && r <= '_', r >= 'a' && r <= 'z':
		r &= 0x1f
	default:
		return "", false
	}
	return string(r), true
}

// unshifted is the key that is pressed for a literal one: A is a with Shift.
func (k Key) unshifted() (rune, modifiers) {
	if lower := unicode.ToLower(k.rune()); lower != k.rune() {
		return lower, k.mods | shift
	}
	return k.rune(), k.mods
}

// report is a press of the key in the kitty protocol's terms.
func (k Key) report() Report {
	r := Report{number: 1, mods: k.mods, action: press, final: k.code[0]}
	switch {
	case k.name == "f3": // whose usual form would be a cursor position report
		r.number, r.final = f3Number, '~'
	case k.form == tilde:
		number, _ := strconv.Atoi(k.code)
		r.number, r.final = rune(number), '~'
	case k.form == literal:
		r.number, r.mods = k.unshifted()
		r.final = 'u'
		if upper := unicode.ToUpper(r.number); r.mods&shift != 0 && upper != r.number {
			r.shifted = upper
		}
		if k.mods == 0 && !unicode.IsControl(r.number) {
			r.text = k.code
		}
	}
	return r
}
