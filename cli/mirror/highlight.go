package mirror

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// A hunk is coloured a block at a time, when one of the block's lines is first drawn. A block ends
// after a blank line if it can, where a comment or a string is least likely to be open.
const (
	leastBlock, mostBlock = 24, 96
	// maxColouredBytes leaves out lines that a program wrote, on which a lexer can take seconds.
	maxColouredBytes = 500
)

// A Token is what some code is, for a front end to give it a colour. Most code has none.
type Token string

const (
	KeywordToken  Token = "keyword"
	TypeToken     Token = "type"
	FunctionToken Token = "function"
	StringToken   Token = "string"
	NumberToken   Token = "number"
	CommentToken  Token = "comment"
)

// A Span is a piece of a line. Changed marks the words by which the line differs from its counterpart.
type Span struct {
	Text    string `json:"text"`
	Token   Token  `json:"token,omitempty"`
	Changed bool   `json:"changed,omitempty"`
}

// Spans is the text of one of the Lines, highlighted.
func (f *File) Spans(at int) []Span {
	lines := f.Lines()
	if f.spans == nil {
		f.spans = make([][]Span, len(lines))
	}
	if f.spans[at] == nil {
		from, to := blockAround(lines, at)
		f.colour(from, to, Added)
		f.colour(from, to, Removed)
		for i := from; i < to; i++ {
			if f.spans[i] == nil {
				f.spans[i] = []Span{{Text: lines[i].Text}}
			}
			if other, paired := counterpart(lines, i); paired {
				f.spans[i] = emphasize(f.spans[i], lines[i].Text, other)
			}
		}
	}
	return f.spans[at]
}

func blockAround(lines []Line, at int) (from, to int) {
	for from = at; from > 0 && lines[from].Kind != Hunk; {
		from--
	}
	for to = from + 1; to < len(lines) && lines[to].Kind != Hunk; to++ {
		if size := to - from; size >= mostBlock || size >= leastBlock && lines[to-1].Text == "" {
			if to > at {
				break
			}
			from = to
		}
	}
	return from, to
}

// colour lexes a block as it is in one of the two files.
func (f *File) colour(from, to int, side LineKind) {
	var code strings.Builder
	var chosen []int
	for i := from; i < to; i++ {
		if line := f.lines[i]; (line.Kind == side || line.Kind == Context) && len(line.Text) <= maxColouredBytes {
			code.WriteString(line.Text + "\n")
			chosen = append(chosen, i)
		}
	}
	if !slices.ContainsFunc(chosen, func(i int) bool { return f.spans[i] == nil }) {
		return
	}
	lexer := lexerFor(f.Path)
	if lexer == nil {
		return
	}
	tokens, err := lexer.Tokenise(nil, code.String())
	if err != nil {
		return
	}
	for n, line := range chroma.SplitTokensIntoLines(tokens.Tokens()) {
		// A lexer must never change what a reviewer reads.
		if spans, text := spansOf(line); n < len(chosen) && f.spans[chosen[n]] == nil && text == f.lines[chosen[n]].Text {
			f.spans[chosen[n]] = spans
		}
	}
}

func spansOf(tokens []chroma.Token) (spans []Span, whole string) {
	for _, token := range tokens {
		span := Span{Text: strings.TrimSuffix(token.Value, "\n"), Token: tokenOf(token.Type)}
		if whole += span.Text; len(spans) > 0 && spans[len(spans)-1].Token == span.Token {
			spans[len(spans)-1].Text += span.Text
		} else if span.Text != "" {
			spans = append(spans, span)
		}
	}
	return spans, whole
}

func tokenOf(kind chroma.TokenType) Token {
	switch {
	case kind == chroma.KeywordType, kind == chroma.NameClass, kind == chroma.NameAttribute, kind.InSubCategory(chroma.NameBuiltin):
		return TypeToken
	case kind.InCategory(chroma.Keyword), kind.InSubCategory(chroma.CommentPreproc), kind == chroma.NameTag, kind == chroma.GenericHeading, kind == chroma.GenericSubheading:
		return KeywordToken
	case kind == chroma.NameFunction, kind == chroma.NameDecorator:
		return FunctionToken
	case kind.InSubCategory(chroma.LiteralString):
		return StringToken
	case kind.InSubCategory(chroma.LiteralNumber):
		return NumberToken
	case kind.InCategory(chroma.Comment):
		return CommentToken
	}
	return ""
}

// knownLexers spares the search, which takes milliseconds, for all but the first file of a kind.
var knownLexers sync.Map

// lexerFor is nil for a language that is not known.
func lexerFor(file string) chroma.Lexer {
	name := path.Base(file)
	// CMakeLists.txt and its like are known by their whole names.
	if extension := path.Ext(name); extension != "" && extension != ".txt" {
		name = "file" + extension
	}
	found, known := knownLexers.Load(name)
	if !known {
		found = lexers.Match(name)
		knownLexers.Store(name, found)
	}
	lexer, _ := found.(chroma.Lexer)
	return lexer
}

// counterpart pairs removed lines with the added ones that follow, if there are as many of each.
func counterpart(lines []Line, at int) (text string, paired bool) {
	run := func(from, step int, kind LineKind) (count int) {
		for i := from; i >= 0 && i < len(lines) && lines[i].Kind == kind && count <= mostBlock; i += step {
			count++
		}
		return count
	}
	firstAdded := at + run(at, 1, Removed)
	if lines[at].Kind == Added {
		firstAdded = at + 1 - run(at, -1, Added)
	} else if lines[at].Kind != Removed {
		return "", false
	}
	count := run(firstAdded, 1, Added)
	switch {
	case count > mostBlock || count != run(firstAdded-1, -1, Removed):
		return "", false
	case at < firstAdded:
		return lines[at+count].Text, true
	}
	return lines[at-count].Text, true
}

// emphasize marks what lies between the words with which both texts start and end, unless that is most of the line.
func emphasize(spans []Span, text, other string) (marked []Span) {
	start, tail := 0, 0
	for start < min(len(text), len(other)) && text[start] == other[start] {
		start++
	}
	for tail < min(len(text), len(other))-start && text[len(text)-1-tail] == other[len(other)-1-tail] {
		tail++
	}
	inWord := func(r rune) bool { return r == '_' || r == utf8.RuneError || unicode.IsLetter(r) || unicode.IsDigit(r) }
	start = len(strings.TrimRightFunc(text[:start], inWord))
	end := len(text) - len(strings.TrimLeftFunc(text[len(text)-tail:], inWord))
	if shared := len(strings.TrimSpace(text[:start])) + len(text) - end; 4*shared < len(strings.TrimSpace(text)) {
		return spans
	}
	at := 0
	for _, span := range spans {
		from, to := min(max(start-at, 0), len(span.Text)), min(max(end-at, 0), len(span.Text))
		for i, part := range [...]string{span.Text[:from], span.Text[from:to], span.Text[to:]} {
			if part != "" {
				marked = append(marked, Span{part, span.Token, i == 1})
			}
		}
		at += len(span.Text)
	}
	if marked == nil {
		return spans
	}
	return marked
}
