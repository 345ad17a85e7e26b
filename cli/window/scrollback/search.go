package scrollback

import (
	"image"
	"regexp"
	"slices"
	"strings"
)

// A match runs from its first cell to its last.
type match struct{ first, last image.Point }

// Pattern matches the text as it is written and, if it is one, as a regular expression. Case matters
// only if the text has a capital.
func Pattern(text string) *regexp.Regexp {
	text = strings.ToValidUTF8(text, "\ufffd")
	flags := ""
	if text == strings.ToLower(text) {
		flags = "(?i)"
	}
	plain := flags + regexp.QuoteMeta(text)
	if _, err := regexp.Compile(text); err == nil && regexp.QuoteMeta(text) != text {
		return regexp.MustCompile(plain + "|" + text)
	}
	return regexp.MustCompile(plain)
}

// Find moves to the nearest place that matches the text's Pattern, and reports whether there is one.
func (v *Viewer) Find(text string, backward bool) bool {
	v.pattern, v.backward = Pattern(text), backward
	return v.FindNext(false)
}

// FindLine moves to the last line that reads so, or to one that so many more like it follow. It then
// makes text the search. Blanks are not compared.
func (v *Viewer) FindLine(line string, followed int, text string) (found bool) {
	v.pattern, v.backward = Pattern(text), true
	words := strings.Fields(line)
	for y := len(v.rows); y > 0 && followed >= 0; {
		if y = v.lineStart(y - 1); slices.Equal(strings.Fields(v.line(y)), words) {
			at := image.Pt(0, y)
			if matches := v.matchesIn(y); len(matches) > 0 {
				at = matches[0].first
			}
			v.reveal(at)
			found, followed = true, followed-1
		}
	}
	return found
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

// line is the text of the one that starts at row y.
func (v *Viewer) line(y int) string {
	var line strings.Builder
	for _, r := range v.rows[y : v.lineEnd(y)+1] {
		line.WriteString(r.text)
	}
	return strings.TrimRight(line.String(), " ")
}

// matchesIn searches the line that starts at row y.
func (v *Viewer) matchesIn(y int) (matches []match) {
	passed := 0
	place := func(offset int) image.Point {
		for offset-passed >= len(v.rows[y].text) {
			passed += len(v.rows[y].text)
			y++
		}
		return image.Pt(v.rows[y].column(offset-passed), y)
	}
	for _, found := range v.pattern.FindAllStringIndex(v.line(y), -1) {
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
