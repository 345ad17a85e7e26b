package vtgrid

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

const (
	// maxLink is the longest URI, the usual limit of terminals and browsers.
	maxLink = 2083
	// linkBudget bounds the URIs on a screen. Text whose link would pass it
	// loses the link.
	linkBudget = 256 << 10
	// linkOverhead is what a URI is charged beside its length. It also keeps
	// the count far below what a linkID holds.
	linkOverhead = 64
)

// A linkID is 0 for no link, and otherwise a place in a linkTable, from 1.
type linkID uint16

// A linkTable holds each URI once. Like a sideTable it only grows, until it is
// rebuilt from the links in use.
type linkTable struct {
	uris        []string
	ids         map[string]linkID
	size, limit int
}

func (l *linkTable) uri(id linkID) string {
	if id == 0 {
		return ""
	}
	return l.uris[id-1]
}

func (l *linkTable) add(uri string) linkID {
	if l.ids == nil {
		l.ids = map[string]linkID{}
	}
	l.uris, l.size = append(l.uris, uri), l.size+len(uri)+linkOverhead
	l.ids[uri] = linkID(len(l.uris))
	return linkID(len(l.uris))
}

// validLink keeps out what could end the sequence that passes a link on.
func validLink(uri []byte) bool {
	return len(uri) > 0 && len(uri) <= maxLink && utf8.Valid(uri) && !bytes.ContainsFunc(uri, unicode.IsControl)
}

// setLink is OSC 8. Its parameters are dropped: cells with one URI are one link.
func (t *Terminal) setLink(args []byte) {
	_, uri, _ := bytes.Cut(args, []byte{';'})
	id := t.links.ids[string(uri)]
	if id == 0 && validLink(uri) {
		if t.links.size >= t.links.limit {
			t.compactLinks()
		}
		id = t.links.add(string(uri))
	}
	t.cursor.style.link = id
	t.updatePen()
}

// compactLinks leaves the pen stale. When the budget is short it keeps the
// lowest links on the screen, which are likely the newest.
func (t *Terminal) compactLinks() {
	t.compactStyles()
	old := t.links
	t.links = linkTable{}
	for i := len(t.styles.entries) - 1; i >= 0; i-- {
		style := &t.styles.entries[i]
		uri := old.uri(style.link)
		style.link = t.links.ids[uri]
		if style.link == 0 && uri != "" && t.links.size < linkBudget {
			style.link = t.links.add(uri)
		}
	}
	// The room left grows with the screen, which spreads the cost of this.
	t.links.limit = t.links.size + min(maxLink+t.links.size+t.cols*t.rows, linkBudget)
}
