package cells

import (
	"errors"
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"tty7/internal/split"
)

// MaxLength is the largest width or height of a window in tmux.
const MaxLength = 10000

const brackets = "{}[]"

var (
	errInvalid  = errors.New("invalid layout")
	errMismatch = errors.New("size mismatch after applying layout")
)

// String is the layout as #{window_layout} has it.
func (c *Cell) String() string {
	body := c.appendText(nil, Size{})
	return fmt.Sprintf("%04x,%s", checksum(string(body)), body)
}

func (c *Cell) appendText(text []byte, at Size) []byte {
	text = fmt.Appendf(text, "%dx%d,%d,%d", c.Size[X], c.Size[Y], at[X], at[Y])
	if c.isLeaf() {
		return fmt.Appendf(text, ",%d", c.Pane)
	}
	separator := brackets[2*c.Axis]
	for _, kid := range c.Kids {
		text, separator = kid.appendText(append(text, separator), at), ','
		at[c.Axis] += kid.Size[c.Axis] + 1
	}
	return append(text, brackets[2*c.Axis+1])
}

func checksum(body string) (sum uint16) {
	for _, b := range []byte(body) {
		sum = bits.RotateLeft16(sum, -1) + uint16(b)
	}
	return sum
}

// Parse reads what String writes. A pane's number may be left out.
func Parse(text string) (*Cell, error) {
	sum, body, _ := strings.Cut(text, ",")
	if !strings.EqualFold(sum, fmt.Sprintf("%04x", checksum(body))) {
		return nil, errInvalid
	}
	r := reader{text: body}
	root := r.cell(0)
	if r.failed || r.text != "" {
		return nil, errInvalid
	}
	// Old versions of tmux wrote a wrong size for the root.
	if !root.isLeaf() {
		root.Size = join(root.Axis, root.Kids...).Size
	}
	if !root.Valid() || max(root.Size[X], root.Size[Y]) > MaxLength {
		return nil, errMismatch
	}
	return root, nil
}

type reader struct {
	text   string
	failed bool
}

func (r *reader) skip(prefix string) (found bool) {
	r.text, found = strings.CutPrefix(r.text, prefix)
	return found
}

func (r *reader) number(after string) int {
	found := r.skip(after)
	rest := strings.TrimLeft(r.text, "0123456789")
	n, err := strconv.ParseInt(r.text[:len(r.text)-len(rest)], 10, 48)
	r.text, r.failed = rest, r.failed || err != nil || !found
	return int(n)
}

func (r *reader) cell(depth int) *Cell {
	c := &Cell{Size: Size{r.number(""), r.number("x")}}
	r.number(",")
	r.number(",")
	// A number that an x follows is the width of the next cell.
	if ahead := *r; strings.HasPrefix(r.text, ",") {
		if pane := ahead.number(","); !ahead.skip("x") {
			c.Pane, *r = uint64(pane), ahead
		}
	}
	for _, axis := range [...]Axis{X, Y} {
		if !r.failed && depth < split.MaxDepth && r.skip(brackets[2*axis:][:1]) {
			for more := true; more && !r.failed; more = r.skip(",") {
				c.Axis, c.Kids = axis, append(c.Kids, r.cell(depth+1))
			}
			r.failed = r.failed || !r.skip(brackets[2*axis+1:][:1])
			return join(axis, c.Kids...).sized(c.Size)
		}
	}
	return c
}

func (c *Cell) sized(size Size) *Cell {
	c.Size = size
	return c
}

// Assign puts panes into the cells in reading order, after dropping the last cells if there are too many.
func (c *Cell) Assign(panes []uint64) error {
	var count uint64
	for leaf := range c.Leaves() {
		leaf.Pane, count = count, count+1
	}
	if int(count) < len(panes) {
		return fmt.Errorf("have %d panes but need %d", len(panes), count)
	}
	for ; int(count) > len(panes); count-- {
		c.Remove(count - 1)
	}
	for leaf := range c.Leaves() {
		leaf.Pane = panes[leaf.Pane]
	}
	return nil
}
