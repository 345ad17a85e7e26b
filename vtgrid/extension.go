package vtgrid

import (
	"encoding/binary"
	"math"
)

// A snapshot's extension holds the state for which its first layout has no
// field. It is a version and then sections, each a tag and its fields. A section
// that would say nothing is left out, and so is an extension with no sections.
//
// The first layout's readers refuse extra bytes, but pass over styles that no
// cell uses. So the extension travels as the true colours of such styles, at
// the start of the first row, and those readers get the screen without it.
const (
	extensionVersion = 1
	bytesPerStyle    = 9
	// keptExtension is the largest buffer that outlives its snapshot.
	keptExtension = 16 << 10
)

const (
	sectionLinks = 1 + iota // the URIs, which later sections name by number
	sectionRun              // cells of one row that have the same extras
	sectionTab              // cells of one row that are a tab, or what is left of one
)

// emptyCell gives an empty first row the length that it needs to have tokens.
var emptyCell [1]cell

// embed writes the extension after a first style that holds its length, and
// before a last that is plain.
func (e *encoder) embed() {
	var length [bytesPerStyle]byte
	binary.LittleEndian.PutUint32(length[:], uint32(len(e.extension)))
	e.embedChunk(length)
	for len(e.extension) > 0 {
		var chunk [bytesPerStyle]byte
		e.extension = e.extension[copy(chunk[:], e.extension):]
		e.embedChunk(chunk)
	}
	e.numbers(tokenStyle)
	e.style(rendition{})
}

func (e *encoder) embedChunk(b [bytesPerStyle]byte) {
	e.numbers(tokenStyle)
	e.style(rendition{Fg: rgb(b[0], b[1], b[2]), Bg: rgb(b[3], b[4], b[5]), UnderlineColor: rgb(b[6], b[7], b[8])})
}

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

// appendExtension appends nothing if the first layout holds the whole state.
func (t *Terminal) appendExtension(dst []byte) []byte {
	e := encoder{data: append(dst, extensionVersion)}
	if len(t.links.uris) > 0 {
		e.numbers(sectionLinks, len(t.links.uris), t.links.limit)
		for _, uri := range t.links.uris {
			e.numbers(len(uri))
			e.data = append(e.data, uri...)
		}
	}
	for y := range t.main.rows {
		e.rowExtras(t, y, &t.main.rows[y])
	}
	for y := range t.alt.rows {
		e.rowExtras(t, t.rows+y, &t.alt.rows[y])
	}
	if len(e.data) == len(dst)+1 {
		return e.data[:len(dst)]
	}
	return e.data
}

func (e *encoder) extras(x extras) {
	e.numbers(int(x.link), int(x.tabs))
	e.flags(x.protected)
}

func (d *decoder) extras(t *Terminal) extras {
	x := extras{link: linkID(d.number(0, len(t.links.uris))), tabs: uint8(d.number(0, math.MaxUint8))}
	d.flags(&x.protected)
	return x
}

// rowExtras numbers the alternate screen's rows after the main one's.
func (e *encoder) rowExtras(t *Terminal, y int, r *row) {
	cells := r.cells
	for x := 0; r.marks&tabbed != 0 && x < len(cells); x++ {
		if cells[x].inTab() {
			width := max(tabWidth(cells[x:]), 1)
			e.numbers(sectionTab, y, x, width, int(cells[x]&tabFirst|cells[x+width-1]&tabLast))
			x += width - 1
		}
	}
	for x := 0; x < len(cells); x++ {
		if run, start := t.extrasOf(cells[x]), x; run != (extras{}) {
			for x+1 < len(cells) && t.extrasOf(cells[x+1]) == run {
				x++
			}
			e.numbers(sectionRun, y, start, x+1-start)
			e.extras(run)
		}
	}
}

// restoreExtension passes over a version or a section from a later build.
func (t *Terminal) restoreExtension(extension []byte) (ok bool) {
	if len(extension) == 0 || extension[0] != extensionVersion {
		return true
	}
	d := decoder{data: extension[1:]}
	for len(d.data) > 0 {
		switch d.take(1)[0] {
		case sectionLinks:
			d.links(t)
		case sectionRun:
			d.run(t)
		case sectionTab:
			d.tab(t)
		default:
			return true
		}
	}
	return !d.failed
}

func (d *decoder) links(t *Terminal) {
	count := d.number(1, math.MaxUint16/2)
	t.links.limit = d.number(0, 3*linkBudget)
	for range count {
		uri := d.take(d.number(1, maxLink))
		if !d.require(validLink(uri) && t.links.size < 3*linkBudget) {
			return
		}
		t.links.add(string(uri))
	}
}

// stretch reads a row, a column and a width.
func (d *decoder) stretch(t *Terminal) (*row, []cell) {
	rows, y := t.main.rows, d.number(0, t.rows+len(t.alt.rows)-1)
	if y >= t.rows {
		rows, y = t.alt.rows, y-t.rows
	}
	x := d.number(0, t.cols-1)
	end := x + d.number(1, t.cols-x)
	rows[y].extend(end, t.cols)
	return &rows[y], rows[y].cells[x:end]
}

func (d *decoder) run(t *Terminal) {
	r, cells := d.stretch(t)
	run := d.extras(t)
	if run.tabs > 0 {
		r.marks |= tabbed
	}
	var from, to cell
	for x, c := range cells {
		if x == 0 || c.style() != from {
			style := t.renditionOf(c)
			style.extras = run
			from, to = c.style(), t.styleID(style)
		}
		cells[x] = to | c&cellContent
	}
}

func (d *decoder) tab(t *Terminal) {
	r, cells := d.stretch(t)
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
