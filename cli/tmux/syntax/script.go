package syntax

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Host gives a script what lies outside it.
type Host struct {
	Getenv func(name string) string
	// True expands the format of a %if.
	True func(format string) bool
}

// An Error is a mistake in a script.
type Error struct {
	Line  int
	Cause error
}

func (e Error) Error() string { return fmt.Sprintf("%d: %v", e.Line, e.Cause) }

var errSyntax = errors.New("syntax error")

// maxBraces bounds the nesting of { }, and so the recursion.
const maxBraces = 100

type scanner struct {
	Host
	text string
	line int
	// assigned holds what NAME=value lines have set, since later lines read it before any has run.
	assigned map[string]string
	// branches has an entry for each open %if.
	branches []branch
}

type branch struct{ active, taken bool }

// Parse reads a configuration file, or a command that is one string. A { } block becomes one word
// that holds its text, and NAME=value becomes a set-environment command.
func Parse(text string, host Host) ([]Command, error) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	s := &scanner{Host: host, text: text, line: 1, assigned: map[string]string{}}
	commands, err := s.commands(0)
	if err == nil && len(s.branches) > 0 {
		err = errSyntax
	}
	if err != nil {
		return nil, Error{s.line, err}
	}
	return commands, nil
}

// commands reads to the end of the text, or up to the } of a block.
func (s *scanner) commands(depth int) (commands []Command, err error) {
	var current Command
	for {
		s.skipBlanks()
		if s.text == "" || strings.IndexByte("\n;}", s.text[0]) >= 0 {
			if commands, err = s.finish(commands, current); err != nil {
				return nil, err
			}
			current = Command{}
			if s.text != "" && s.text[0] != '}' {
				s.take()
				continue
			}
			if (s.text == "") != (depth == 0) {
				return nil, errSyntax
			}
			return commands, nil
		}
		var word string
		switch directive := len(current.Words) == 1 && strings.HasPrefix(current.Words[0], "%"); {
		case directive && strings.HasPrefix(s.text, "#{"):
			word = s.restOfLine()
		case s.text[0] == '#':
			s.restOfLine()
			continue
		case s.text[0] == '{':
			word, err = s.block(depth + 1)
		default:
			word, err = s.word()
		}
		if err != nil {
			return nil, err
		}
		if current.Words == nil {
			current.Line = s.line
		}
		current.Words = append(current.Words, word)
	}
}

func (s *scanner) block(depth int) (string, error) {
	if depth > maxBraces {
		return "", errors.New("too many nested braces")
	}
	s.take()
	inside := s.text
	if _, err := s.commands(depth); err != nil {
		return "", err
	}
	inside = inside[:len(inside)-len(s.text)]
	s.take()
	return inside, nil
}

func (s *scanner) finish(commands []Command, c Command) ([]Command, error) {
	if len(c.Words) == 0 {
		return commands, nil
	}
	flags := "-g"
	if c.Words[0] == "%hidden" && len(c.Words) == 2 {
		flags, c.Words = "-gh", c.Words[1:]
	} else if strings.HasPrefix(c.Words[0], "%") {
		return commands, s.directive(c.Words)
	}
	if !s.active() {
		return commands, nil
	}
	if name, value, is := strings.Cut(c.Words[0], "="); is && name != "" && nameLength(name) == len(name) {
		s.assigned[name] = value
		commands = append(commands, Command{[]string{"set-environment", flags, name, value}, c.Line})
		if c.Words = c.Words[1:]; len(c.Words) == 0 {
			return commands, nil
		}
	}
	return append(commands, c), nil
}

func (s *scanner) active() bool { return len(s.branches) == 0 || s.branches[len(s.branches)-1].active }

func (s *scanner) directive(words []string) error {
	name, tests := words[0], words[0] == "%if" || words[0] == "%elif"
	if name == "%if" {
		s.branches = append(s.branches, branch{taken: !s.active()})
	}
	last := len(s.branches) - 1
	switch {
	case last < 0 || tests && len(words) != 2 || !tests && len(words) != 1:
		return errSyntax
	case name == "%endif":
		s.branches = s.branches[:last]
	case tests || name == "%else":
		b := &s.branches[last]
		b.active = !b.taken && (!tests || s.True(words[1]))
		b.taken = b.taken || b.active
	default:
		return errSyntax
	}
	return nil
}

func (s *scanner) take() byte {
	c := s.text[0]
	if s.text = s.text[1:]; c == '\n' {
		s.line++
	}
	return c
}

func (s *scanner) skipContinuation() bool {
	rest, found := strings.CutPrefix(s.text, "\\\n")
	if found {
		s.text, s.line = rest, s.line+1
	}
	return found
}

func (s *scanner) skipBlanks() {
	for again := true; again; again = s.skipContinuation() {
		s.text = strings.TrimLeft(s.text, " \t")
	}
}

func (s *scanner) restOfLine() string {
	line, _, _ := strings.Cut(s.text, "\n")
	s.text = s.text[len(line):]
	return strings.TrimSpace(line)
}

// word reads one. As in tmux, the end of the text closes an open quote.
func (s *scanner) word() (string, error) {
	var word []byte
	var quote byte
	for s.text != "" && (quote != 0 || strings.IndexByte(" \t\n;}", s.text[0]) < 0) {
		if s.skipContinuation() {
			continue
		}
		var text string
		var err error
		switch c := s.take(); {
		case c == quote && c != 0:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == '\'':
			word = append(word, c)
		case c == '\\':
			text, err = s.escape()
		case c == '$':
			text, err = s.variable()
		case c == '~' && len(word) == 0 && (s.text == "" || strings.IndexByte("/ \t\n\"'", s.text[0]) >= 0):
			text = s.Getenv("HOME")
		default:
			word = append(word, c)
		}
		if err != nil {
			return "", err
		}
		word = append(word, text...)
	}
	return string(word), nil
}

func (s *scanner) escape() (string, error) {
	if s.text == "" {
		return "", errSyntax
	}
	if c := s.text[0]; c >= '0' && c <= '7' || c == 'u' || c == 'U' {
		// The longest is a backslash, U and eight digits.
		spelled := `\` + s.text[:min(len(s.text), 9)]
		r, wide, rest, err := strconv.UnquoteChar(spelled, 0)
		if err != nil {
			return "", errors.New("invalid escape")
		}
		if s.text = s.text[len(spelled)-len(rest)-1:]; wide {
			return string(r), nil
		}
		return string([]byte{byte(r)}), nil
	}
	c := s.take()
	if at := strings.IndexByte(controlLetters+"es", c); at >= 0 {
		c = (controls + "\x1b ")[at]
	}
	return string([]byte{c}), nil
}

func (s *scanner) variable() (string, error) {
	rest, braced := strings.CutPrefix(s.text, "{")
	name := rest[:nameLength(rest)]
	switch rest = rest[len(name):]; {
	case braced && !strings.HasPrefix(rest, "}"):
		return "", errors.New("invalid environment variable")
	case braced:
		rest = rest[1:]
	case name == "":
		return "$", nil
	}
	s.text = rest
	if value, found := s.assigned[name]; found {
		return value, nil
	}
	return s.Getenv(name), nil
}

// nameLength measures the variable's name that text starts with.
func nameLength(text string) (n int) {
	for n < len(text) && (startsName(text[n]) || n > 0 && isAlphanumeric(text[n])) {
		n++
	}
	return n
}
