package web

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tty7/vtgrid"
)

// followable refuses the links that would run code, or open a file or another program.
func followable(link string) bool {
	if link == "" {
		return false
	}
	parsed, err := url.Parse(link)
	return err == nil && (parsed.Scheme == "mailto" || (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != "")
}

// linkAddresses makes a link of each web address that is only text.
func linkAddresses(line []vtgrid.Cell) {
	for at := 0; at < len(line); at++ {
		if line[at].Text != "h" || line[at].Style.Link != "" || !spells(line[at:], "http://") && !spells(line[at:], "https://") {
			continue
		}
		cells := line[at : at+addressLength(line[at:])]
		var address strings.Builder
		for _, cell := range cells {
			if cell.Width > 0 {
				address.WriteString(cell.Text)
			}
		}
		for i := range cells {
			cells[i].Style.Link = address.String()
		}
		at += len(cells) - 1
	}
}

func spells(cells []vtgrid.Cell, text string) bool {
	return len(cells) >= len(text) && slices.EqualFunc(cells[:len(text)], []byte(text), func(cell vtgrid.Cell, letter byte) bool {
		return len(cell.Text) == 1 && cell.Text[0] == letter
	})
}

// addressLength counts the cells of the address that the line starts with. It ends before a bracket that
// it did not open, and before the punctuation of the sentence around it.
func addressLength(line []vtgrid.Cell) (length int) {
	var brackets, slashes int
	var last rune
	for i, cell := range line {
		if cell.Width == 0 {
			continue
		}
		r, _ := utf8.DecodeRuneInString(cell.Text)
		switch {
		case r >= utf8.RuneSelf:
			// Chinese and Japanese put no space between a host or a port and the next word.
			nextWord := cell.Width > 1 && slashes == 2 && last < utf8.RuneSelf && last != '/' && last != '.'
			if nextWord || !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) {
				return length
			}
		case strings.ContainsRune(" \t<>\"'`", r):
			return length
		case strings.ContainsRune("([{", r):
			brackets++
		case strings.ContainsRune(")]}", r):
			if brackets--; brackets < 0 {
				return length
			}
		case r == '/':
			slashes++
		}
		if last = r; !strings.ContainsRune(".,;:!?*([{", r) {
			length = i + 1
		}
	}
	return length
}
