package vtgrid

import (
	"encoding/binary"
)

// This file reads what only version 1 of the snapshot has. Recordings and the
// memory of live panes still hold such snapshots; nothing writes them.
//
// Version 1 lacks the settings, the keyboard flags, tab cells and extras. They
// are in an extension: a version byte and then sections, each a tag and its
// fields. The extension's length and bytes are the true colours of styles that
// no cell uses, at the start of the first row.
const extensionVersion = 1

const (
	sectionLinks    = 1 + iota // the URIs, which later sections name by number
	sectionRun                 // cells of one row that have the same extras
	sectionTab                 // cells of one row that are a tab, or what is left of one
	sectionMargins             // the left and right ones
	sectionCursor              // one of the three: a wrap pending at a margin, and its extras
	sectionSettings            // saved modes, the kind of protection and modifyOtherKeys
	sectionKeys                // one screen's kitty keyboard flags
	sectionColor               // one that the program has set
)

func (d *decoder) embedded() []byte {
	length := int64(binary.LittleEndian.Uint32(d.embeddedChunk(nil)))
	var extension []byte
	for int64(len(extension)) < length {
		if extension = d.embeddedChunk(extension); d.failed {
			return nil
		}
	}
	return extension[:length]
}

func (d *decoder) embeddedChunk(dst []byte) []byte {
	d.number(tokenStyle, tokenStyle)
	style := d.style()
	for _, c := range [...]Color{style.Fg, style.Bg, style.UnderlineColor} {
		r, g, b, _ := c.RGB()
		dst = append(dst, r, g, b)
	}
	return dst
}

func (t *Terminal) restoreExtension(extension []byte) (ok bool) {
	if len(extension) == 0 {
		return true
	}
	d := decoder{data: extension}
	d.number(extensionVersion, extensionVersion)
	cursors := [...]*cursor{&t.cursor, &t.main.saved.cursor, &t.alt.saved.cursor}
	screens := [...]*screen{&t.main, &t.alt}
	for len(d.data) > 0 {
		switch d.take(1)[0] {
		case sectionLinks:
			d.links(t)
		case sectionRun:
			d.run(t)
		case sectionTab:
			d.tab(t)
		case sectionMargins:
			d.margins(t)
		case sectionCursor:
			d.cursorExtras(t, cursors[d.number(0, len(cursors)-1)])
		case sectionSettings:
			d.settings(t)
		case sectionKeys:
			d.keys(screens[d.number(0, len(screens)-1)])
		case sectionColor:
			d.programColor(t)
		default:
			return false
		}
	}
	return !d.failed
}

// stretch reads a row, a column and a width. The alternate screen's rows follow the main one's.
func (d *decoder) stretch(t *Terminal) (r *row, x, end int) {
	rows, y := t.main.rows, d.number(0, t.rows+len(t.alt.rows)-1)
	if y >= t.rows {
		rows, y = t.alt.rows, y-t.rows
	}
	x = d.number(0, t.cols-1)
	end = x + d.number(1, t.cols-x)
	rows[y].extend(end, t.cols)
	return &rows[y], x, end
}

func (d *decoder) run(t *Terminal) {
	r, x, end := d.stretch(t)
	run := d.extras(t)
	if run.tabs > 0 {
		r.marks |= tabbed
	}
	t.restyle(r, x, end, func(s *rendition) { s.extras = run })
}

func (d *decoder) tab(t *Terminal) {
	r, start, end := d.stretch(t)
	cells := r.cells[start:end]
	ends := cell(d.number(0, int(tabFirst|tabLast)))
	for x, c := range cells {
		if !d.require(c.empty()) {
			return
		}
		cells[x] |= tabPart
	}
	cells[0] |= ends & tabFirst
	cells[len(cells)-1] |= ends & tabLast
	r.marks |= tabbed
}
