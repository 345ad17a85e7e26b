// Package syntax reads tmux's command language: argument lists, scripts, and each command's flags.
package syntax

import (
	"fmt"
	"strings"
)

// A Command is a name and its arguments. Line counts from 1 in a script, and is otherwise 0.
type Command struct {
	Words []string
	Line  int
}

// Split divides a program's arguments into commands. A word that ends in ; ends a command, and \;
// stands for a semicolon there.
func Split(words []string) (commands []Command) {
	var current []string
	end := func() {
		if len(current) > 0 {
			commands = append(commands, Command{Words: current})
		}
		current = nil
	}
	for _, word := range words {
		rest, ends := strings.CutSuffix(word, ";")
		if escaped, is := strings.CutSuffix(rest, `\`); ends && is {
			rest, ends = escaped+";", false
		}
		if rest != "" || !ends {
			current = append(current, rest)
		}
		if ends {
			end()
		}
	}
	end()
	return commands
}

// Args are a command's flags and operands.
type Args struct {
	flags    []flag
	Operands []string
}

type flag struct {
	letter byte
	value  string
}

// An UnknownFlagError holds the flag's letter.
type UnknownFlagError byte

func (e UnknownFlagError) Error() string { return fmt.Sprintf("unknown flag -%c", byte(e)) }

// ParseArgs reads flags up to the first operand. In letters, a colon follows each that takes a value.
func ParseArgs(letters string, words []string) (args Args, err error) {
	for len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' {
		group := words[0][1:]
		if words = words[1:]; group == "-" {
			break
		}
		for group != "" {
			found := flag{letter: group[0]}
			group = group[1:]
			at := strings.IndexByte(letters, found.letter)
			switch {
			case !isAlphanumeric(found.letter):
				return args, fmt.Errorf("invalid flag -%c", found.letter)
			case at < 0:
				return args, UnknownFlagError(found.letter)
			case !strings.HasPrefix(letters[at+1:], ":"):
			case group != "":
				found.value, group = group, ""
			case len(words) == 0:
				return args, fmt.Errorf("-%c expects an argument", found.letter)
			default:
				found.value, words = words[0], words[1:]
			}
			args.flags = append(args.flags, found)
		}
	}
	args.Operands = words
	return args, nil
}

// All is each value that a flag was given.
func (a Args) All(letter byte) (values []string) {
	for _, f := range a.flags {
		if f.letter == letter {
			values = append(values, f.value)
		}
	}
	return values
}

// Has reports whether a flag was given.
func (a Args) Has(letter byte) bool { return a.All(letter) != nil }

// Get is a flag's last value, or empty.
func (a Args) Get(letter byte) string { return a.Or(letter, "") }

// Or is a flag's last value, or fallback if it was not given.
func (a Args) Or(letter byte, fallback string) string {
	if values := a.All(letter); values != nil {
		return values[len(values)-1]
	}
	return fallback
}

// Operand is the one at index, or empty.
func (a Args) Operand(index int) string {
	if index < len(a.Operands) {
		return a.Operands[index]
	}
	return ""
}

func isAlphanumeric(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}
