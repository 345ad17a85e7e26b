package project

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// explain rewords the decoder's error, which speaks of Go types. It does not quote the line, which
// may hold a secret.
func explain(text []byte, err error) error {
	decoding, located := errors.AsType[*toml.DecodeError](err)
	if !located {
		return err
	}
	line, _ := decoding.Position()
	key := decoding.Key()
	written := bytes.Split(text, []byte("\n"))[line-1]
	problem := strings.TrimPrefix(decoding.Error(), "toml: ")
	_, unknown := errors.AsType[*toml.StrictMissingError](err)
	switch {
	case unknown:
		problem = fmt.Sprintf("unknown key %q; a file has name and [[pane]], a pane has %s, and ready has port, text, regex or exit", key[len(key)-1], paneKeys())
	case !utf8.Valid(text):
		problem = "the file is not UTF-8; save it as UTF-8"
	case bytes.ContainsRune(written, '\u00a0'):
		problem = "there is a no-break space; type an ordinary one"
	case bytes.ContainsAny(written, "“”‘’"):
		problem = `there are curly quotes; type straight ones, "`
	case toml.Unmarshal(text, new(any)) == nil: // The syntax is right, so a value has the wrong type.
		problem = "name must be in quotes, and each pane must start with [[pane]]"
		for _, row := range takes {
			if len(key) > 1 && strings.EqualFold(key[1], row[0]) {
				problem = wrong(row[0]).problem
			}
		}
	}
	return fmt.Errorf("line %d: %s", line, problem)
}

func paneKeys() string {
	var keys []string
	for _, row := range takes {
		keys = append(keys, row[0])
	}
	return strings.Join(keys, " ")
}

// lineOf finds where a valid document sets a dotted key of its nth pane, or else where that pane starts.
// With n of -1 the key is the file's own.
func lineOf(text []byte, n int, key string) int {
	var parser unstable.Parser
	parser.Reset(text)
	var table []string
	start, pane := 1, -1
	for parser.NextExpression() {
		var parts []string
		var line int
		for part := parser.Expression().Key(); part.Next(); {
			parts = append(parts, string(part.Node().Data))
			line = parser.Shape(part.Node().Raw).Start.Line
		}
		switch parser.Expression().Kind {
		case unstable.ArrayTable:
			pane, table = pane+1, nil
			if pane == n {
				start = line
			}
		case unstable.Table:
			table = parts[1:]
		default:
			set, wanted := strings.ToLower(strings.Join(append(table, parts...), "."))+".", strings.ToLower(key)+"."
			if inline := pane < 0 && n >= 0 && set == "pane."; inline || pane == n && (strings.HasPrefix(set, wanted) || strings.HasPrefix(wanted, set)) {
				return line
			}
		}
	}
	return start
}
