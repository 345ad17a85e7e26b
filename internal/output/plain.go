package output

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// stripped appends whole lines of output, less their colours and tabs. It reports whether they are
// plain: such that a terminal shows the characters of each line in order, and does nothing else.
func stripped(dst, lines []byte) (_ []byte, plain bool) {
	for len(lines) > 0 {
		n := printable(lines)
		dst, lines = append(dst, lines[:n]...), lines[n:]
		switch {
		case len(lines) == 0:
		case lines[0] == '\t':
			lines = lines[1:]
		case lines[0] == '\r' && len(lines) > 1 && lines[1] == '\n':
			dst, lines = append(dst, '\n'), lines[2:]
		case lines[0] == '\r' && len(lines) > 1 && lines[1] == '\r':
			lines = lines[1:]
		default:
			if n = colouring(lines); n == 0 {
				return dst, false
			}
			lines = lines[n:]
		}
	}
	return dst, !hasC1(dst)
}

// printable is the length of the run before the first control byte.
func printable(data []byte) (n int) {
	for ; n+8 <= len(data); n += 8 {
		word := binary.LittleEndian.Uint64(data[n:])
		low := word &^ highs
		if found := (^(low + (0x80-' ')*ones) | (low + ones)) &^ word & highs; found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	for n < len(data) && data[n] >= ' ' && data[n] != 0x7f {
		n++
	}
	return n
}

// colouring is the length of a leading SGR sequence, or of the EL with which gcc and grep follow one.
func colouring(data []byte) int {
	if !bytes.HasPrefix(data, []byte("\x1b[")) {
		return 0
	}
	for i := 2; i < len(data); i++ {
		if b := data[i]; b == 'm' || b == 'K' && i == 2 {
			return i + 1
		} else if b < '0' || b > ';' {
			break
		}
	}
	return 0
}

// hasC1 finds the controls that a terminal drops, which joins the text on their two sides.
func hasC1(text []byte) bool {
	for {
		at := bytes.IndexByte(text, 0xc2)
		if at < 0 || at+1 == len(text) {
			return false
		}
		if text = text[at+1:]; text[0] >= 0x80 && text[0] < 0xa0 {
			return true
		}
	}
}
