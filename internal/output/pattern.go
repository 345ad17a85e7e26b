package output

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// This file tests lines against a regular expression at one table look-up a byte.
//
// Package regexp is quick only if a pattern starts with a literal. With (?i) or an alternation it is
// many times slower than a terminal. This runs the same compiled program as a DFA, whose states are
// made as the text reaches them.

const (
	// maxStates bounds the memory to about 2 MiB. Past it the states are forgotten and made again.
	maxStates = 2000
	// maxOthers bounds the transitions that are kept for characters beyond ASCII.
	maxOthers = 1 << 15
	// edge stands for the character before a line or after it.
	edge rune = -1
)

// A Pattern has the syntax and the meaning of package regexp. It belongs to one goroutine.
type Pattern struct {
	program *syntax.Prog
	start   *state
	states  map[string]*state
	others  map[transition]*state
}

// A state is the instructions that are alive between two characters.
type state struct {
	alive []uint32
	// before is of the same kind as the last character, which is all that ^, $ and \b ask of it.
	before rune
	next   [utf8.RuneSelf]*state
}

type transition struct {
	from *state
	on   rune
}

// matched is where a line goes once it is known to match.
var matched = &state{}

// Compile parses a pattern.
func Compile(expression string) (*Pattern, error) {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p := &Pattern{}
	p.program, err = syntax.Compile(parsed.Simplify())
	p.forget()
	return p, err
}

// Match reports whether the line holds a match.
func (p *Pattern) Match(line []byte) bool {
	at := p.start
	for i := 0; i < len(line) && at != matched; {
		if b := line[i]; b < utf8.RuneSelf && at.next[b] != nil {
			at = at.next[b]
			i++
			continue
		}
		r, size := utf8.DecodeRune(line[i:])
		at, i = p.follow(at, r), i+size
	}
	return at == matched || p.follow(at, edge) == matched
}

func (p *Pattern) forget() {
	p.states, p.others = map[string]*state{}, map[transition]*state{}
	p.start = &state{before: edge}
}

func (p *Pattern) follow(from *state, r rune) *state {
	if to := p.others[transition{from, r}]; to != nil {
		return to
	}
	if len(p.states) > maxStates || len(p.others) > maxOthers {
		p.forget()
	}
	to := p.step(from, r)
	if r >= 0 && r < utf8.RuneSelf {
		from.next[r] = to
	} else {
		p.others[transition{from, r}] = to
	}
	return to
}

// step runs every live instruction, and a new attempt from the start, on one character.
func (p *Pattern) step(from *state, r rune) *state {
	context, seen := syntax.EmptyOpContext(from.before, r), make([]bool, len(p.program.Inst))
	var alive []uint32
	for pending := append(slices.Clone(from.alive), uint32(p.program.Start)); len(pending) > 0; {
		at := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[at] {
			continue
		}
		seen[at] = true
		switch inst := &p.program.Inst[at]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				pending = append(pending, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if inst.MatchRune(r) {
				alive = append(alive, inst.Out)
			}
		}
	}
	slices.Sort(alive)
	return p.intern(slices.Compact(alive), kindOf(r))
}

func (p *Pattern) intern(alive []uint32, before rune) *state {
	key := []byte{byte(before)}
	for _, at := range alive {
		key = binary.AppendUvarint(key, uint64(at))
	}
	known := p.states[string(key)]
	if known == nil {
		known = &state{alive: alive, before: before}
		p.states[string(key)] = known
	}
	return known
}

func kindOf(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}
