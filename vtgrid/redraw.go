package vtgrid

import (
	"fmt"
	"strings"
)

// AppendStyled appends the rows on show as lines of text, with the SGR and
// OSC 8 sequences of their styles. Each line ends in the plain style and a LF.
func (t *Terminal) AppendStyled(dst []byte) []byte {
	for y := range t.screen.rows {
		dst = append(t.appendStyledRow(dst, &t.screen.rows[y], false), '\n')
	}
	return dst
}

// appendStyledRow leaves out the plain blanks at the end, unless the row is to be filled.
func (t *Terminal) appendStyledRow(dst []byte, r *row, fill bool) []byte {
	cells := r.cells
	for len(cells) > 0 && cells[len(cells)-1].blank() && t.styleOf(cells[len(cells)-1]) == (Style{}) {
		cells = cells[:len(cells)-1]
	}
	var pen Style
	for _, c := range cells {
		style := t.Recolor(t.styleOf(c))
		dst, pen = t.appendText(appendStyle(dst, pen, style), c), style
	}
	if dst = appendStyle(dst, pen, Style{}); fill {
		dst = append(dst, strings.Repeat(" ", t.cols-len(cells))...)
	}
	return dst
}

// appendStyle appends the sequences that change one style to another.
func appendStyle(dst []byte, from, to Style) []byte {
	if from.Link != to.Link {
		dst = append(append(append(dst, "\x1b]8;;"...), to.Link...), "\x1b\\"...)
	}
	if from.Link = to.Link; from == to {
		return dst
	}
	// More programs read colours that are written with semicolons.
	looks := rendition{Attrs: to.Attrs, Underline: to.Underline}.sgr()
	colors := strings.NewReplacer("::", ";", ":", ";").Replace(to.Fg.sgr(30) + to.Bg.sgr(40))
	return fmt.Appendf(dst, "\x1b[%s%s%sm", looks, colors, to.UnderlineColor.sgr(50))
}

// AppendRedraw appends output that makes a terminal of the same size show what
// this one does, and draw what follows as this one would. It leaves out the
// modes that only change what keys and the mouse send.
func (t *Terminal) AppendRedraw(dst []byte) []byte {
	// CAN abandons any sequence that was in progress.
	dst = append(dst, "\x18\x1b[?1049l\x1b[!p\x1b[?69l\x1b[?7h\x1b(B\x0f"...)
	dst = t.appendScreen(dst, &t.main)
	if t.screen == &t.alt {
		dst = t.appendScreen(append(dst, "\x1b[?1049h"...), &t.alt)
	}
	dst = fmt.Appendf(dst, "\x1b[%d;%dr", t.top+1, t.bottom+1)
	if t.modes&modeSideMargins != 0 {
		dst = fmt.Appendf(dst, "\x1b[?69h\x1b[%d;%ds", t.left+1, t.right+1)
	}
	x, y := t.cursor.x, t.cursor.y
	if t.modes&modeOrigin != 0 {
		dst, x, y = append(dst, "\x1b[?6h"...), x-t.left, y-t.top
	}
	dst = fmt.Appendf(dst, "\x1b[%d;%dH", y+1, x+1)
	if last, at := t.previous(); t.cursor.pendingWrap && at >= 0 {
		// Only printing leaves a wrap pending.
		dst = fmt.Appendf(dst, "\x1b[%d;%dH", y+1, x+1-(t.cursor.x-at))
		dst = appendStyle(t.appendText(appendStyle(dst, Style{}, t.styleOf(last)), last), t.styleOf(last), Style{})
	}
	for _, setting := range [...]struct {
		holds    bool
		sequence string
	}{
		{t.modes&modeAutowrap == 0, "\x1b[?7l"},
		{t.modes&modeCursorVisible == 0, "\x1b[?25l"},
		{t.modes&modeInsert != 0, "\x1b[4h"},
		{t.cursor.charsets.slots[0] == charsetGraphics, "\x1b(0"},
		{t.cursor.charsets.slots[1] == charsetGraphics, "\x1b)0"},
		{t.cursor.charsets.active == 1, "\x0e"},
	} {
		if setting.holds {
			dst = append(dst, setting.sequence...)
		}
	}
	return appendStyle(dst, Style{}, t.styleOf(t.pen))
}

// appendScreen lets a wrapped row run into the next, so that a resize joins
// them again. It leaves the cursor where the screen has saved it.
func (t *Terminal) appendScreen(dst []byte, s *screen) []byte {
	dst = append(dst, "\x1b[0m\x1b[H\x1b[2J"...)
	for y := range s.rows {
		if y == 0 || !s.rows[y-1].wrapped || len(s.rows[y].inked()) == 0 {
			dst = fmt.Appendf(dst, "\x1b[%dH", y+1)
		}
		dst = t.appendStyledRow(dst, &s.rows[y], s.rows[y].wrapped)
	}
	return fmt.Appendf(dst, "\x1b[%d;%dH\x1b7", s.saved.y+1, s.saved.x+1)
}
