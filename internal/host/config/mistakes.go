package config

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// explain rewords the decoder's error, which speaks of Go types, in the file's terms.
func explain(text []byte, err error) error {
	var decoding *toml.DecodeError
	if !errors.As(err, &decoding) {
		return err
	}
	line, _ := decoding.Position()
	key := strings.Join(decoding.Key(), ".")
	written := bytes.TrimSpace(bytes.Split(text, []byte("\n"))[line-1])
	var unknown *toml.StrictMissingError
	switch {
	case errors.As(err, &unknown):
		return fmt.Errorf("line %d: unknown key %q; the keys are %s", line, key, knownKeys())
	case !utf8.Valid(text):
		return fmt.Errorf("line %d: the file is not UTF-8; save it as UTF-8", line)
	case bytes.ContainsRune(written, '\u00a0'):
		return fmt.Errorf("line %d: there is a no-break space in %+.60q; type an ordinary one", line, written)
	case toml.Unmarshal(text, new(any)) == nil:
		// The syntax is right, so the value has the wrong type.
		for _, s := range settings() {
			if related(s.key, key) {
				return fmt.Errorf("%w, in %#.60q", s.mistake(line), written)
			}
		}
	}
	return fmt.Errorf("line %d: %s, in %#.60q", line, strings.TrimPrefix(decoding.Error(), "toml: "), written)
}

// related reports whether one dotted key is the other or a table that holds it.
func related(a, b string) bool {
	a, b = strings.ToLower(a)+".", strings.ToLower(b)+"."
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// lineOf finds where a valid document first sets key.
func lineOf(text []byte, key string) int {
	var parser unstable.Parser
	parser.Reset(text)
	var table []string
	for parser.NextExpression() {
		var parts []string
		var line int
		for part := parser.Expression().Key(); part.Next(); {
			parts = append(parts, string(part.Node().Data))
			line = parser.Shape(part.Node().Raw).Start.Line
		}
		if parser.Expression().Kind != unstable.KeyValue {
			table = parts
		} else if related(strings.Join(append(table, parts...), "."), key) {
			return line
		}
	}
	return 1
}
