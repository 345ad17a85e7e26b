package vtgrid

import (
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// A runeClass says how a rune takes its place on the screen.
type runeClass uint32

const (
	classUnknown runeClass = iota
	classNarrow            // starts a cell, unless it follows a zero-width joiner
	classWide              // the same, two columns wide
	classMark              // has no width, and always joins the cell before it
	classJoiner            // joins some cells: a skin tone, half a flag, a jamo
	classSpacing           // a spacing mark: narrow, or in mode 2027 part of the cell before it
	classControl           // a C1 control, which is dropped

	classBits      = 4
	classesPerWord = 32 / classBits
)

// classCache remembers classify for the two planes that hold nearly all text
// and emoji. It fills as runes are met, so it costs nothing at start-up.
var classCache [0x20000 / classesPerWord]atomic.Uint32

// cachedClass is classUnknown until classOf has seen r.
func cachedClass(r rune) runeClass {
	if i := uint32(r) / classesPerWord; i < uint32(len(classCache)) {
		return runeClass(classCache[i].Load()>>(uint32(r)%classesPerWord*classBits)) % (1 << classBits)
	}
	return classUnknown
}

func classOf(r rune) runeClass {
	class := cachedClass(r)
	if class == classUnknown {
		class = classify(r)
		if i := int(r) / classesPerWord; i < len(classCache) {
			classCache[i].Or(uint32(class) << (r % classesPerWord * classBits))
		}
	}
	return class
}

// classify follows wcwidth, by which programs place the cursor, in giving a
// column to a soft hyphen and to a spacing mark.
func classify(r rune) runeClass {
	const softHyphen = 0xad
	width := displaywidth.Rune(r)
	var pair [2 * utf8.UTFMax]byte
	switch {
	case unicode.IsControl(r):
		return classControl
	case r == softHyphen:
		return classNarrow
	case unicode.Is(unicode.Mc, r):
		return classSpacing
	case width == 0:
		return classMark
	case (width == 2 || unicode.Is(unicode.Hangul, r)) && oneCluster(utf8.AppendRune(utf8.AppendRune(pair[:0], r), r)):
		return classJoiner
	case width == 2:
		return classWide
	}
	return classNarrow
}

func oneCluster(text []byte) bool {
	n, _, _ := graphemes.SplitFunc(text, true) // it has no errors
	return n == len(text)
}
