package vtgrid

type charset uint8

const (
	charsetASCII charset = iota
	charsetGraphics
	charsetBritish
)

// charsets is the ISO 2022 state. It affects only ASCII bytes.
type charsets struct {
	slots  [4]charset // G0 to G3
	active uint8      // the slot in use
	single uint8      // the slot for the next character alone, if not 0
}

// graphics is the DEC special graphics set, from '_' to '~'.
var graphics = [...]rune{
	' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼',
	'⎺', '⎻', '─', '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
}

func (c *charsets) designate(slot, final byte) {
	switch final {
	case '0':
		c.slots[slot] = charsetGraphics
	case 'A':
		c.slots[slot] = charsetBritish
	default:
		c.slots[slot] = charsetASCII
	}
}

// plain reports that translate would change nothing.
func (c *charsets) plain() bool { return c.single == 0 && c.slots[c.active] == charsetASCII }

func (c *charsets) translate(r rune) rune {
	set := c.slots[c.active]
	if c.single != 0 {
		set, c.single = c.slots[c.single], 0
	}
	switch {
	case set == charsetGraphics && r >= '_' && r <= '~':
		return graphics[r-'_']
	case set == charsetBritish && r == '#':
		return '£'
	}
	return r
}
