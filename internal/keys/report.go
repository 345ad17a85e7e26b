package keys

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// What happened to a key, as the kitty protocol numbers it. 2 is a repeat.
const (
	press   = 1
	release = 3
)

const (
	f3Number = 13
	// locks are Caps Lock and Num Lock, which a report counts among its modifiers.
	capsLock, locks modifiers = 64, 64 | 128
	// The kitty protocol numbers keys that have no character in a private use area. The keypad
	// starts at firstKeypad.
	firstKeypad = 57399
)

var keypad = [...]string{
	"0", "1", "2", "3", "4", "5", "6", "7", "8", "9", ".", "/", "*", "-", "+", "enter", "=", ",",
	"left", "right", "up", "down", "pageup", "pagedown", "home", "end", "insert", "delete",
}

// A Report is a key as a terminal sent it in the kitty protocol or under modifyOtherKeys.
type Report struct {
	// number is the key, shifted the same with Shift, and base its place on a US keyboard.
	number, shifted, base rune
	mods                  modifiers
	action                int
	text                  string
	final                 byte
}

// ParseReport reads one whole sequence. Cursor and function keys have one form in all protocols,
// so it reads those too.
func ParseReport(sequence string) (Report, bool) {
	body, isCSI := strings.CutPrefix(sequence, esc+"[")
	if !isCSI || body == "" || !strings.Contains("u~ABCDEFHPQS", body[len(body)-1:]) {
		return Report{}, false
	}
	var fields [3][]rune
	for i, field := range strings.Split(body[:len(body)-1], ";") {
		for digits := range strings.SplitSeq(field, ":") {
			n, err := strconv.ParseUint(cmp.Or(digits, "0"), 10, 21)
			if err != nil || i >= len(fields) {
				return Report{}, false
			}
			fields[i] = append(fields[i], rune(n))
		}
	}
	key, state := append(fields[0], 0, 0), append(fields[1], 0, 0)
	r := Report{
		number: key[0], shifted: key[1], base: key[2], final: body[len(body)-1],
		mods: modifiers(max(state[0], 1) - 1), action: int(max(state[1], press)), text: strings.Trim(string(fields[2]), "\x00"),
	}
	switch {
	case r.final == '~' && r.number == 27 && len(fields[2]) == 1:
		return otherKey(fields[2][0], r.mods), true
	case r.final != 'u' && r.final != '~':
		r.number = 1
	}
	return r, true
}

// otherKey is a report of modifyOtherKeys, which names the character that Shift made.
func otherKey(character rune, mods modifiers) Report {
	r := Report{number: unicode.ToLower(character), mods: mods, action: press, final: 'u'}
	if mods&shift != 0 && unicode.IsGraphic(character) && character != ' ' {
		r.shifted = character
	}
	if mods == shift && unicode.IsGraphic(character) {
		r.text = string(character)
	}
	return r
}

// Released reports that the key has come up.
func (r Report) Released() bool { return r.action == release }

// Key is the key that the report is of, if it has a name.
func (r Report) Key() (Key, bool) {
	mods := r.mods &^ locks
	if mods >= super<<1 {
		return Key{}, false
	}
	if i := int(r.number - firstKeypad); r.final == 'u' && i >= 0 && i < len(keypad) {
		key, _ := Parse(keypad[i])
		return key.with(mods), true
	}
	for _, key := range named {
		if own := key.report(); own.final == r.final && own.number == r.number {
			return key.with(mods), true
		}
	}
	typed := r.number
	switch {
	case r.final != 'u' || !unicode.IsGraphic(typed):
		return Key{}, false
	case mods&ctrl != 0 && typed >= utf8.RuneSelf && r.base != 0:
		typed = r.base // C-c is in the same place on a Cyrillic keyboard
	case mods&ctrl != 0 && Latin(typed) != typed:
		typed = Latin(typed) // modifyOtherKeys does not say where the key is
	case mods&shift != 0 && r.shifted != 0 && !unicode.IsLetter(r.shifted):
		typed, mods = r.shifted, mods&^shift
	case mods == 0 && r.mods&capsLock != 0:
		typed = unicode.ToUpper(typed)
	}
	key, ok := character(string(typed), mods)
	return key.with(mods), ok
}

// Text is what the key types, if anything.
func (r Report) Text() string {
	if key, ok := r.Key(); r.text == "" && ok && (key.IsText() || key.name == "space" && key.mods&^shift == 0) {
		return key.code
	}
	return r.text
}

// Translate is what a terminal that spoke only that protocol would have sent. As there, a modifier
// that cannot be expressed is left out, and so is a key.
func (r Report) Translate(p Protocol) []byte {
	key, isNamed := r.Key()
	switch text := r.Text(); {
	case r.Released() && (p.Kitty&withEvents == 0 || !p.kitty()):
		return nil
	case text != "" && !r.Released() && p.Kitty&allEscaped == 0:
		return []byte(text)
	case p.kitty():
		return r.bytes(p.Kitty)
	case !isNamed && r.final != 'u':
		return r.bytes(0)
	case !isNamed || key.mods&super != 0 && key.form == literal:
		return nil
	}
	for _, dropped := range [...]modifiers{0, shift, ctrl, shift | ctrl} {
		simpler := key
		simpler.mods &^= dropped
		if data, ok := simpler.Encode(p); ok {
			return data
		}
	}
	return nil
}

// bytes has only the fields that the flags ask for, and none that is at its default.
func (r Report) bytes(flags uint8) []byte {
	key, state, text := fmt.Sprint(r.number), "", ""
	switch {
	case flags&withAlternate == 0:
	case r.base != 0 && r.shifted == 0:
		key += fmt.Sprintf("::%d", r.base)
	case r.base != 0:
		key += fmt.Sprintf(":%d:%d", r.shifted, r.base)
	case r.shifted != 0:
		key += fmt.Sprintf(":%d", r.shifted)
	}
	if flags == 0 {
		r.mods &^= locks
	}
	switch {
	case flags&withEvents != 0 && r.action != press:
		state = fmt.Sprintf("%d:%d", int(r.mods)+1, r.action)
	case r.mods != 0:
		state = fmt.Sprint(int(r.mods) + 1)
	case r.final != 'u' && r.final != '~':
		key = ""
	}
	if flags&withText != 0 {
		for _, character := range r.text {
			text += fmt.Sprintf(":%d", character)
		}
	}
	params := strings.TrimRight(key+";"+state+";"+strings.TrimPrefix(text, ":"), ";")
	return append([]byte(esc+"["+params), r.final)
}

// Plain rewrites the key reports in typed input as the plain bytes that mean the same, for rules
// that look for Enter, Escape or C-c. Releases go, and a key with no plain form stays as it is.
func Plain(input []byte) []byte {
	var plain []byte
	for {
		start := bytes.Index(input, []byte(esc+"["))
		if start < 0 && plain == nil {
			return input
		}
		if start < 0 {
			return append(plain, input...)
		}
		rest := bytes.TrimLeft(input[start+2:], "0123456789:;")
		end := len(input) - len(rest)
		if len(rest) > 0 && rest[0] != esc[0] {
			end++
		}
		plain = append(append(plain, input[:start]...), plainKey(string(input[start:end]))...)
		input = input[end:]
	}
}

func plainKey(sequence string) string {
	report, isReport := ParseReport(sequence)
	key, isNamed := report.Key()
	if report.Released() {
		return ""
	}
	if plain, ok := key.plain(false); isReport && isNamed && ok && report.final == 'u' {
		return plain
	}
	return sequence
}
