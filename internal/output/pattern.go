package output

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tty7/internal/text"
)

// longLine is the size from which a match can be stopped part of the way through a line.
const longLine = 4 << 10

// A Pattern is a test for lines, which goroutines may share. Package regexp is many times slower than
// a terminal, so it sees only the lines that hold a word which the pattern needs.
type Pattern struct {
	regexp *regexp.Regexp
	// needles are words of which every matching line has one. With none, any line may match.
	needles [][]byte
	// folded says that the needles are in lower case, and stand for any.
	folded bool
	// lineEnds are tried after a finished line, if the pattern names a newline.
	lineEnds []string
}

// Compile refuses a query that no line could match.
func Compile(query text.Query) (*Pattern, error) {
	tree, err := text.ParseQuery(query)
	if err != nil {
		return nil, err
	}
	p := &Pattern{}
	if p.regexp, err = regexp.Compile(tree.String()); err != nil {
		return nil, err
	}
	if text.NamesNewline(tree) {
		p.lineEnds = []string{"\n", "\r\n"}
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
func (p *Pattern) required(re *syntax.Regexp) (words []string) {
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

// matches tries a line, and one that a line feed has finished also with that. It is false once ctx has ended.
func (p *Pattern) matches(ctx context.Context, line []byte, finished bool) bool {
	if p.needles != nil {
		var short [256]byte
		if p.folded && !p.mayMatch(append(short[:0], line...)) || !p.folded && !p.hasNeedle(line) {
			return false
		}
	}
	match := func(text []byte) bool {
		if len(text) < longLine {
			return ctx.Err() == nil && p.regexp.Match(text)
		}
		return p.regexp.MatchReader(runesUntil{ctx, bytes.NewReader(text)}) && ctx.Err() == nil
	}
	return match(line) || finished && slices.ContainsFunc(p.lineEnds, func(end string) bool { return match(append(slices.Clip(line), end...)) })
}

// matchesShown is matches for a line on the screen, which has lost the blank that ends a prompt such as ">>> ".
func (p *Pattern) matchesShown(ctx context.Context, line []byte, finished bool) bool {
	return p.matches(ctx, line, finished) || len(line) < longLine && p.matches(ctx, append(slices.Clip(line), ' '), false)
}

// found describes a line that has matched.
func (p *Pattern) found(ctx context.Context, text string, end int64) *Line {
	line := &Line{Text: text, End: end}
	if p.regexp.NumSubexp() == 0 {
		return line
	}
	for _, ending := range slices.Concat([]string{""}, p.lineEnds, []string{" "}) {
		whole := text + ending
		bounds := p.regexp.FindReaderSubmatchIndex(runesUntil{ctx, strings.NewReader(whole)})
		for at := 2; at < len(bounds); at += 2 {
			var group *string
			if bounds[at] >= 0 {
				group = new(whole[bounds[at]:bounds[at+1]])
			}
			line.Groups = append(line.Groups, group)
		}
		if bounds != nil {
			break
		}
	}
	return line
}

// runesUntil is a text that ends early if ctx does.
type runesUntil struct {
	ctx  context.Context
	text io.RuneReader
}

func (r runesUntil) ReadRune() (rune, int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, 0, err
	}
	return r.text.ReadRune()
}

func (p *Pattern) hasNeedle(text []byte) bool {
	return slices.ContainsFunc(p.needles, func(needle []byte) bool { return bytes.Contains(text, needle) })
}

// mayMatch looks at lines as stripped gives them, and changes their case.
func (p *Pattern) mayMatch(text []byte) bool {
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
