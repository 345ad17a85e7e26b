package output

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A GrepPattern is a test for lines, and what their raw output must hold for it to be worth rendering.
type GrepPattern struct {
	regexp *regexp.Regexp
	// needles are words of which every matching line has one. With none, any line may match.
	needles [][]byte
	// folded says that the needles are in lower case, and stand for any.
	folded bool
}

// CompileGrep reads a regular expression in RE2's syntax, or with fixed plain text.
func CompileGrep(pattern string, fixed, ignoreCase bool) (*GrepPattern, error) {
	flags := syntax.Perl
	if fixed {
		pattern = regexp.QuoteMeta(pattern)
	}
	if ignoreCase {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(pattern, flags)
	if err != nil {
		return nil, err
	}
	p := &GrepPattern{}
	if p.regexp, err = regexp.Compile(tree.String()); err != nil {
		return nil, err
	}
	for _, word := range p.required(tree) {
		p.needles = append(p.needles, []byte(word))
	}
	if p.folded {
		for _, needle := range p.needles {
			lower(needle)
		}
	}
	return p, nil
}

// maxNeedles is where looking for each costs as much as rendering.
const maxNeedles = 16

// required gives words of which any match holds one, or nil if it knows of none.
func (p *GrepPattern) required(re *syntax.Regexp) (words []string) {
	switch re.Op {
	case syntax.OpLiteral:
		folds := re.Flags&syntax.FoldCase != 0
		// Blanks and marks are left out, since a screen does not keep them as they were printed.
		for word := range strings.FieldsFuncSeq(string(re.Rune), func(r rune) bool {
			return !unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) || r == utf8.RuneError ||
				folds && r >= utf8.RuneSelf && unicode.SimpleFold(r) != r
		}) {
			words, p.folded = rarer(words, []string{word}), p.folded || folds
		}
	case syntax.OpCapture, syntax.OpPlus:
		return p.required(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return p.required(re.Sub[0])
		}
	case syntax.OpConcat:
		for _, part := range re.Sub {
			words = rarer(words, p.required(part))
		}
	case syntax.OpAlternate:
		for _, choice := range re.Sub {
			some := p.required(choice)
			if words = append(words, some...); some == nil || len(words) > maxNeedles {
				return nil
			}
		}
	}
	return words
}

// rarer is the set whose shortest word is the longer.
func rarer(a, b []string) []string {
	shortest := func(words []string) int {
		return len(slices.MinFunc(words, func(x, y string) int { return len(x) - len(y) }))
	}
	if a == nil || b != nil && shortest(b) > shortest(a) {
		return b
	}
	return a
}

func (p *GrepPattern) matches(line []byte) bool {
	return (p.needles == nil || p.folded || p.hasNeedle(line)) && p.regexp.Match(line)
}

func (p *GrepPattern) hasNeedle(text []byte) bool {
	return slices.ContainsFunc(p.needles, func(needle []byte) bool { return bytes.Contains(text, needle) })
}

// mayMatch looks at lines as stripped gives them, and changes their case.
func (p *GrepPattern) mayMatch(text []byte) bool {
	if p.folded {
		// These two are other cases of k and s.
		if lower(text); bytes.Contains(text, []byte("\u212a")) || bytes.Contains(text, []byte("\u017f")) {
			return true
		}
	}
	return p.hasNeedle(text)
}

const ones, highs = 0x0101010101010101, 0x8080808080808080

// lower changes the ASCII letters, eight at a time.
func lower(text []byte) {
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		low := word &^ highs
		capitals := (low + (0x80-'A')*ones) &^ (low + (0x7f-'Z')*ones) &^ word & highs
		binary.LittleEndian.PutUint64(text, word|capitals>>2)
	}
	for i, b := range text {
		if b >= 'A' && b <= 'Z' {
			text[i] = b + 'a' - 'A'
		}
	}
}
