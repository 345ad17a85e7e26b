package config

import (
	"bytes"
	"errors"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// This file finds what is wrong in a TOML file, and on which line, for messages in the file's own terms.

// Mistake is a decoder's error, located.
type Mistake struct {
	Line    int
	Written []byte
	Key     []string
	Problem string
	// For these two the problem speaks of Go types, and only the caller knows what was wanted.
	UnknownKey, WrongType bool
}

// Locate is false for an error that has no place in the text.
func Locate(text []byte, err error) (m Mistake, located bool) {
	decoding, located := errors.AsType[*toml.DecodeError](err)
	if !located {
		return m, false
	}
	m.Line, _ = decoding.Position()
	m.Written = bytes.Split(text, []byte("\n"))[m.Line-1]
	m.Key, m.Problem = decoding.Key(), strings.TrimPrefix(decoding.Error(), "toml: ")
	_, m.UnknownKey = errors.AsType[*toml.StrictMissingError](err)
	switch {
	case m.UnknownKey:
	case !utf8.Valid(text):
		m.Problem = "the file is not UTF-8; save it as UTF-8"
	case toml.Unmarshal(text, new(any)) == nil:
		m.WrongType = true
	case bytes.ContainsRune(m.Written, '\u00a0'):
		m.Problem = "there is a no-break space; type an ordinary one"
	case bytes.ContainsAny(m.Written, "“”‘’"):
		m.Problem = "there are curly quotes; type straight ones"
	}
	return m, true
}

// Expression is a table's header or the setting of a key.
type Expression struct {
	Kind unstable.Kind
	Key  []string
	Line int
}

// Expressions walks a valid document.
func Expressions(text []byte) iter.Seq[Expression] {
	return func(yield func(Expression) bool) {
		var parser unstable.Parser
		for parser.Reset(text); parser.NextExpression(); {
			e := Expression{Kind: parser.Expression().Kind}
			for part := parser.Expression().Key(); part.Next(); {
				e.Key = append(e.Key, string(part.Node().Data))
				e.Line = parser.Shape(part.Node().Raw).Start.Line
			}
			if !yield(e) {
				return
			}
		}
	}
}

// Related reports whether one dotted key is the other or a table that holds it.
func Related(a, b string) bool {
	a, b = strings.ToLower(a)+".", strings.ToLower(b)+"."
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}
