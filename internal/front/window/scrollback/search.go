package scrollback

import (
	"image"
	"regexp"
	"slices"
	"strings"
)

// A match runs from its first cell to its last.
type match struct{ first, last image.Point }

// Find moves to the nearest place that shows the text, and reports whether there is one. Case
// matters only if the text has a capital.
func (v *Viewer) Find(text string, backward bool) bool {
	pattern := regexp.QuoteMeta(strings.ToValidUTF8(text, "\ufffd"))
	if text == strings.ToLower(text) {
		pattern = "(?i)" + pattern
	}
	v.pattern, v.backward = regexp.MustCompile(pattern), backward
	return v.FindNext(false)
}

// FindNext repeats the search, or reverses it. Past one end it goes on from the other.
func (v *Viewer) FindNext(reverse bool) bool {
	if v.pattern == nil {
		return false
	}
	backward := v.backward != reverse
	home := v.lineStart(v.cursor.Y)
	for y, lapped := home, false; ; lapped = y == home {
		matches := v.matchesIn(y)
		if backward {
			slices.Reverse(matches)
		}
		for _, m := range matches {
			if y != home || lapped || m.first != v.cursor && before(m.first, v.cursor) == backward {
				v.reveal(m.first)
				return true
			}
		}
		switch {
		case lapped:
			return false
		case backward:
			y = v.lineStart((y - 1 + len(v.rows)) % len(v.rows))
		default:
			y = (v.lineEnd(y) + 1) % len(v.rows)
		}
	}
}

// reveal puts a place that is out of sight in the middle of the view.
func (v *Viewer) reveal(at image.Point) {
	if at.Y < v.top || at.Y >= v.top+v.size.Y {
		v.top = at.Y - v.size.Y/2
	}
	v.moveTo(at)
}

// matchesIn searches the line that starts at row y.
func (v *Viewer) matchesIn(y int) (matches []match) {
	var line strings.Builder
	for _, r := range v.rows[y : v.lineEnd(y)+1] {
		line.WriteString(r.text)
	}
	passed := 0
	place := func(offset int) image.Point {
		for offset-passed >= len(v.rows[y].text) {
			passed += len(v.rows[y].text)
			y++
		}
		return image.Pt(v.rows[y].column(offset-passed), y)
	}
	for _, found := range v.pattern.FindAllStringIndex(line.String(), -1) {
		if found[0] < found[1] {
			matches = append(matches, match{place(found[0]), place(found[1] - 1)})
		}
	}
	return matches
}

// Found is what is shown of the search's matches.
func (v *Viewer) Found() (highlights []Highlight) {
	bottom := min(v.top+v.size.Y, len(v.rows))
	for start := v.lineStart(v.top); v.pattern != nil && start < bottom; start = v.lineEnd(start) + 1 {
		for _, m := range v.matchesIn(start) {
			for y := max(m.first.Y, v.top); y <= min(m.last.Y, bottom-1); y++ {
				highlight := Highlight{Row: y - v.top, To: v.size.X}
				if y == m.first.Y {
					highlight.From = m.first.X
				}
				if y == m.last.Y {
					highlight.To = m.last.X + 1
				}
				highlights = append(highlights, highlight)
			}
		}
	}
	return highlights
}
