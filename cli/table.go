package cli

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

const (
	columnGap = 2
	// shortIDLength is enough of a UUID to tell workspaces apart and to address one.
	shortIDLength = 8
)

// table is rows of text in aligned columns. With no rows it shows whenEmpty, if that is set.
type table struct {
	header    []string
	rows      [][]string
	whenEmpty string
	footer    []string // remarks, each on a line below
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

func (t table) String() string {
	text := t.columns()
	for _, remark := range t.footer {
		text += printable(remark) + "\n"
	}
	return text
}

func (t table) columns() string {
	if len(t.rows) == 0 && t.whenEmpty != "" {
		return t.whenEmpty + "\n"
	}
	lines := t.rows
	if t.header != nil {
		lines = append([][]string{t.header}, lines...)
	}
	var widths []int
	for _, cells := range lines {
		for column, cell := range cells[:len(cells)-1] { // The last cell of a short row may run on.
			if column == len(widths) {
				widths = append(widths, 0)
			}
			widths[column] = max(widths[column], widthOf(printable(cell)))
		}
	}
	var text []byte
	for _, cells := range lines {
		for column, cell := range cells[:len(cells)-1] {
			cell = printable(cell)
			text = append(text, cell...)
			for range widths[column] - widthOf(cell) + columnGap {
				text = append(text, ' ')
			}
		}
		text = append(bytes.TrimRight(append(text, printable(cells[len(cells)-1])...), " "), '\n')
	}
	return string(text)
}

func widthOf(cell string) int {
	if utf8.RuneCountInString(cell) == len(cell) {
		return len(cell)
	}
	return displaywidth.String(cell)
}

// printable keeps a name or a title from acting on the reader's terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '?'
		}
		return r
	}, text)
}

// orDash is the cell for a value that may be null.
func orDash(value *string) string { return cmp.Or(orEmpty(value), "-") }

func orEmpty(value *string) string {
	if value == nil {
		return ""
	}
	return *value
}

func yesNo(value bool) string {
	if value {
		return "yes"
	}
	return "no"
}

func shortID(id string) string { return id[:min(len(id), shortIDLength)] }
