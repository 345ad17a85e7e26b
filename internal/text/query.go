package text

import (
	"errors"
	"regexp/syntax"
	"slices"
)

// A Query is for the lines that hold Text or match Regex, which is in RE2's syntax.
type Query struct {
	Text, Regex string
	IgnoreCase  bool
}

// ParseQuery refuses a query that no line could match.
func ParseQuery(query Query) (*syntax.Regexp, error) {
	flags := syntax.Perl
	if query.IgnoreCase {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(query.Regex, flags)
	if err == nil && query.Text != "" {
		either := &syntax.Regexp{Op: syntax.OpAlternate, Sub: []*syntax.Regexp{tree, nil}}
		either.Sub[1], err = syntax.Parse(query.Text, flags|syntax.Literal)
		if tree = either; query.Regex == "" {
			tree = either.Sub[1]
		}
	}
	if err == nil && spansLines(tree) {
		err = errors.New(`a match lies within one line, so \n can only be its end`)
	}
	return tree, err
}

// NamesNewline is true of `\n` and `[\r\n]`, and not of `\s` or `[^a]`, which merely include it.
func NamesNewline(re *syntax.Regexp) bool {
	isEnd := func(r rune) bool { return r == '\r' || r == '\n' }
	switch re.Op {
	case syntax.OpLiteral:
		return slices.ContainsFunc(re.Rune, isEnd)
	case syntax.OpCharClass:
		return !slices.ContainsFunc(re.Rune, func(r rune) bool { return !isEnd(r) })
	}
	return slices.ContainsFunc(re.Sub, NamesNewline)
}

// spansLines reports that every match would have text after a newline.
func spansLines(re *syntax.Regexp) bool {
	program, err := syntax.Compile(re.Simplify())
	if err != nil || !NamesNewline(re) {
		return false
	}
	type place struct {
		at    uint32
		ended bool
	}
	seen := map[place]bool{}
	for pending := []place{{at: uint32(program.Start)}}; len(pending) > 0; pending = pending[1:] {
		now := pending[0]
		if seen[now] {
			continue
		}
		seen[now] = true
		switch inst := program.Inst[now.at]; inst.Op {
		case syntax.InstMatch:
			return false
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, place{inst.Out, now.ended}, place{inst.Arg, now.ended})
		case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
			pending = append(pending, place{inst.Out, now.ended})
		default:
			if !now.ended {
				pending = append(pending, place{inst.Out, slices.Equal(inst.Rune, []rune{'\n'})})
			}
		}
	}
	return true
}
