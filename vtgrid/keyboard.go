package vtgrid

import "tty7/vtgrid/parser"

// KeyFlags are the enhancements of the kitty keyboard protocol, with its values.
type KeyFlags uint8

const (
	KeysUnambiguous   KeyFlags = 1 << iota // Escape and modified keys have sequences of their own
	KeysWithEvents                         // repeats and releases are reported
	KeysWithAlternate                      // a report names the shifted key too
	KeysAllEscaped                         // so are keys that would be text
	KeysWithText                           // a report carries the key's text

	allKeyFlags = KeysWithText<<1 - 1
)

const maxOtherKeys = 2

// A keyStack has its top first, so that a push forgets the oldest entry and a
// pop brings in no flags.
type keyStack [8]KeyFlags

func (s *keyStack) top() KeyFlags { return s[0] }

func (t *Terminal) resetKeyboard() {
	t.main.keys, t.alt.keys, t.otherKeys = keyStack{}, keyStack{}, 0
}

func (t *Terminal) kittyKeyboard(p *parser.Parser) {
	const replace, add, remove = 1, 2, 3
	stack, flags := &t.screen.keys, KeyFlags(p.Param(0, 0))&allKeyFlags
	switch p.Prefix {
	case '>':
		copy(stack[1:], stack[:])
		stack[0] = flags
	case '<':
		clear(stack[copy(stack[:], stack[min(p.Param(0, 1), len(stack)):]):])
	case '=':
		switch p.Param(1, replace) {
		case replace:
			stack[0] = flags
		case add:
			stack[0] |= flags
		case remove:
			stack[0] &^= flags
		}
	case '?':
		// With a number it is an answer, and an echoed one must not start a loop.
		if p.Offset()-p.Start() == int64(len("\x1b[?u")) {
			t.answer("\x1b[?#u", int(stack.top()))
		}
	}
}

// modifyOtherKeys handles the one resource of XTMODKEYS that programs change.
func (t *Terminal) modifyOtherKeys(p *parser.Parser) {
	const otherKeys = 4
	resource := p.Param(0, 0)
	all := p.Prefix == '>' && p.Final == 'm' && p.Offset()-p.Start() == int64(len("\x1b[>m"))
	switch {
	case resource != otherKeys && !all:
	case p.Prefix == '?':
		t.answer("\x1b[>#;#m", otherKeys, int(t.otherKeys))
	case p.Final == 'n':
		t.otherKeys = 0
	default:
		t.otherKeys = uint8(min(p.Param(1, 0), maxOtherKeys))
	}
}
