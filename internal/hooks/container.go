package hooks

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// usersMark, a space at the end of the line, follows the opening of a container
// that was the user's and empty before we added to it. Uninstalling keeps those
// and removes the ones that it made. If the mark is lost, so is only an empty container.
const usersMark = " "

// layout is how to write at one place in a file so as to match the rest.
type layout struct {
	eol, indent string
	depth       int
	fresh       bool // the container here was made by this edit
}

// container is a JSON object or array, with add and remove that undo each other
// byte for byte. For any other value both fields are nil and it is empty.
type container struct {
	object  *hujson.Object
	array   *hujson.Array
	closing *hujson.Extra // what comes before the closing bracket
	layout
}

func (l layout) open(value *hujson.Value) container {
	c := container{layout: l}
	switch v := value.Value.(type) {
	case *hujson.Object:
		c.object, c.closing = v, &v.AfterExtra
	case *hujson.Array:
		c.array, c.closing = v, &v.AfterExtra
	}
	return c
}

func (c container) size() int {
	switch {
	case c.object != nil:
		return len(c.object.Members)
	case c.array != nil:
		return len(c.array.Elements)
	}
	return 0
}

func (c container) value(i int) *hujson.Value {
	if c.object != nil {
		return &c.object.Members[i].Value
	}
	return &c.array.Elements[i]
}

// before is the space and comments that lead up to item i, or to the closing bracket past the last.
func (c container) before(i int) *hujson.Extra {
	switch {
	case i == c.size():
		return c.closing
	case c.object != nil:
		return &c.object.Members[i].Name.BeforeExtra
	}
	return &c.array.Elements[i].BeforeExtra
}

func (c container) name(i int) string {
	return c.object.Members[i].Name.Value.(hujson.Literal).String()
}

func (c container) at(i int) container {
	return layout{eol: c.eol, indent: c.indent, depth: c.depth + 1}.open(c.value(i))
}

// child finds a member, or gives index -1. Of two with one name the last counts, as it does for the agents.
func (c container) child(name string) (container, int) {
	for i := c.size() - 1; i >= 0 && c.object != nil; i-- {
		if c.name(i) == name {
			return c.at(i), i
		}
	}
	return container{}, -1
}

// text finds a member that is a string.
func (c container) text(name string) *hujson.Value {
	if _, i := c.child(name); i >= 0 && c.value(i).Value.Kind() == '"' {
		return c.value(i)
	}
	return nil
}

// holds reports whether a member is of a kind, such as 't' for true.
func (c container) holds(name string, kind hujson.Kind) bool {
	_, i := c.child(name)
	return i >= 0 && c.value(i).Value.Kind() == kind
}

// add appends a value, under name in an object, and returns it.
func (c container) add(name string, value any) container {
	outer := strings.Repeat(c.indent, c.depth)
	inner := outer + c.indent
	parsed, _ := hujson.Parse([]byte(strings.ReplaceAll(encode(value, inner, c.indent), "\n", c.eol)))

	// A comment after the last item stays on that item's line.
	head, margin := cutMargin(*c.closing)
	if n := c.size(); n == 0 {
		head, margin = *c.closing, []byte(c.eol+outer)
		if !c.fresh {
			head = slices.Concat(head, []byte(usersMark))
		}
	} else if c.value(n-1).AfterExtra != nil {
		parsed.AfterExtra = hujson.Extra{} // hujson's trailing comma
	}
	if c.object != nil {
		parsed.BeforeExtra = hujson.Extra(" ")
		c.object.Members = append(c.object.Members, hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: parsed})
	} else {
		c.array.Elements = append(c.array.Elements, parsed)
	}
	last := c.size() - 1
	*c.before(last), *c.closing = slices.Concat(head, []byte(c.eol+inner)), margin
	added := c.at(last)
	added.fresh = true
	return added
}

// remove takes item i out and keeps the comments around it. It reports whether
// that left the container empty and with nothing of the user's.
func (c container) remove(i int) (ours bool) {
	head, _ := cutMargin(*c.before(i))
	comma, next := c.value(i).AfterExtra, *c.before(i + 1)
	if c.object != nil {
		c.object.Members = slices.Delete(c.object.Members, i, i+1)
	} else {
		c.array.Elements = slices.Delete(c.array.Elements, i, i+1)
	}
	original, marked := bytes.CutSuffix(head, []byte(usersMark))
	if marked && c.size() == 0 && next.IsStandard() && comma.IsStandard() && hujson.Extra(original).IsValid() {
		*c.closing = original
		return false
	}
	if !comma.IsStandard() {
		next = slices.Concat([]byte(c.eol), comma, next)
	}
	if !hujson.Extra(head).IsValid() && !bytes.HasPrefix(next, []byte(c.eol)) {
		head = slices.Concat(head, []byte(c.eol)) // it ends in a line comment
	}
	*c.before(i) = slices.Concat(head, next)
	if i == c.size() && i > 0 {
		// The item that is now last ends in a comma only if the one removed did.
		if previous := &c.value(i - 1).AfterExtra; comma == nil {
			*c.closing, *previous = slices.Concat(*previous, *c.closing), nil
		} else if *previous == nil {
			*previous = hujson.Extra{}
		}
	}
	return c.size() == 0 && c.closing.IsStandard()
}

// cutMargin splits off the last line break and the indentation after it, if extra ends so.
func cutMargin(extra []byte) (head, margin []byte) {
	line := bytes.TrimRight(extra, " \t")
	head = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
	if len(head) == len(line) {
		return extra, nil
	}
	return head, extra[len(head):]
}
