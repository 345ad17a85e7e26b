package project

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"tty7/internal/config"
)

// explain rewords the decoder's error, which speaks of Go types. It does not quote the line, which
// may hold a secret.
func explain(text []byte, err error) error {
	m, located := config.Locate(text, err)
	switch {
	case !located:
		return err
	case m.WrongType:
		m.Problem = "name must be in quotes, and each pane must start with [[pane]]"
		for _, row := range takes {
			if len(m.Key) > 1 && strings.EqualFold(m.Key[1], row[0]) {
				m.Problem = wrong(row[0]).problem
			}
		}
	}
	return fmt.Errorf("line %d: %s", m.Line, m.Problem)
}

// lineOf finds where a valid document sets a dotted key of its nth pane, or else where that pane starts.
// With n of -1 the key is the file's own.
func lineOf(text []byte, n int, key string) int {
	var table []string
	start, pane := 1, -1
	for e := range config.Expressions(text) {
		switch e.Kind {
		case unstable.ArrayTable:
			pane, table = pane+1, nil
			if pane == n {
				start = e.Line
			}
		case unstable.Table:
			table = e.Key[1:]
		default:
			set := strings.Join(append(table, e.Key...), ".")
			if inline := pane < 0 && n >= 0 && strings.EqualFold(set, "pane"); inline || pane == n && config.Related(set, key) {
				return e.Line
			}
		}
	}
	return start
}
