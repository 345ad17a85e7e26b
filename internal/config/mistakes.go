package config

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// explain rewords the decoder's error, which speaks of Go types, in the file's terms.
func explain(text []byte, err error) error {
	m, located := Locate(text, err)
	if !located {
		return err
	}
	key, written := strings.Join(m.Key, "."), bytes.TrimSpace(m.Written)
	if m.UnknownKey {
		return fmt.Errorf("line %d: unknown key %q; the keys are %s", m.Line, key, knownKeys())
	}
	for _, s := range settings() {
		if m.WrongType && Related(s.key, key) {
			return fmt.Errorf("%w, in %#.60q", s.mistake(m.Line), written)
		}
	}
	return fmt.Errorf("line %d: %s, in %#.60q", m.Line, m.Problem, written)
}

// lineOf finds where a valid document first sets key.
func lineOf(text []byte, key string) int {
	var table []string
	for e := range Expressions(text) {
		if e.Kind != unstable.KeyValue {
			table = e.Key
		} else if Related(strings.Join(append(table, e.Key...), "."), key) {
			return e.Line
		}
	}
	return 1
}
