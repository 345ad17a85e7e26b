package project

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// maxKeys is above what 256 panes need. The decoder compares each key with all those before it.
const maxKeys = 10_000

// checkKeys refuses the first unknown key in one pass. The decoder's own check takes quadratic time, since it
// reports them all. It leaves every other mistake to the decoder.
func checkKeys(text []byte) error {
	var parser unstable.Parser
	var table []string
	walk := keyWalk{text: text}
	for parser.Reset(text); walk.err == nil && parser.NextExpression(); {
		if e := parser.Expression(); e.Kind == unstable.KeyValue {
			walk.value(table, e)
		} else {
			table = walk.key(nil, e)
		}
	}
	return walk.err
}

type keyWalk struct {
	text  []byte
	count int
	err   error
}

// key checks the key of a table or a setting, and gives its whole path.
func (w *keyWalk) key(path []string, node *unstable.Node) []string {
	for parts := node.Key(); w.err == nil && parts.Next(); {
		name := string(parts.Node().Data)
		line := func() int { return 1 + bytes.Count(w.text[:parts.Node().Raw.Offset], []byte("\n")) }
		if w.count++; w.count > maxKeys {
			w.err = fmt.Errorf("line %d: a file may have %d keys", line(), maxKeys)
		} else if known := keysUnder(path); known != nil && !slices.Contains(known, strings.ToLower(name)) {
			w.err = fmt.Errorf("line %d: unknown key %q; a file has name and [[pane]], a pane has %s, and ready has port, text, regex or exit", line(), name, strings.Join(paneKeys(), " "))
		}
		if len(path) < 3 { // Nothing deeper has keys to check.
			path = append(slices.Clip(path), strings.ToLower(name))
		}
	}
	return path
}

func (w *keyWalk) value(path []string, node *unstable.Node) {
	switch node.Kind {
	case unstable.KeyValue:
		w.value(w.key(path, node), node.Value())
	case unstable.Array, unstable.InlineTable:
		for children := node.Children(); w.err == nil && children.Next(); {
			w.value(path, children.Node())
		}
	default:
	}
}

// keysUnder is nil for a table that takes any key, and for what should be no table.
func keysUnder(path []string) []string {
	switch strings.Join(path, ".") {
	case "":
		return []string{"name", "pane"}
	case "pane":
		return paneKeys()
	case "pane.ready":
		return []string{"port", "text", "regex", "exit"}
	}
	return nil
}

func paneKeys() (keys []string) {
	for _, row := range takes {
		keys = append(keys, row[0])
	}
	return keys
}
