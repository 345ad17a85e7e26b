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
	sectionLinks    = 1 + iota // the URIs, which later sections name by number
	sectionRun                 // cells of one row that have the same extras
	sectionTab                 // cells of one row that are a tab, or what is left of one
	sectionMargins             // the left and right ones
	sectionCursor              // one of the three: a wrap pending at a margin, and its extras
	sectionSettings            // saved modes, the kind of protection and modifyOtherKeys
	sectionKeys                // one screen's kitty keyboard flags
	sectionColor               // one that the program has set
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
	e.style(rendition{Fg: RGB(b[0], b[1], b[2]), Bg: RGB(b[3], b[4], b[5]), UnderlineColor: RGB(b[6], b[7], b[8])})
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
	e.settings(t)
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

func (t *Terminal) screens() [2]*screen { return [...]*screen{&t.main, &t.alt} }

func (t *Terminal) cursors() [3]*cursor {
	return [...]*cursor{&t.cursor, &t.main.saved.cursor, &t.alt.saved.cursor}
}

func (e *encoder) settings(t *Terminal) {
	if t.narrowed() {
		e.numbers(sectionMargins, t.left, t.right)
	}
	for i, c := range t.cursors() {
		if c.pendingWrap && c.x < t.cols-1 || c.style.extras != (extras{}) {
			e.numbers(sectionCursor, i)
			e.flags(c.pendingWrap)
			e.extras(c.style.extras)
		}
	}
	if t.savedModes.named != 0 || t.protection != protectNothing || t.otherKeys != 0 {
		e.numbers(sectionSettings, int(t.savedModes.named), int(t.savedModes.values), int(t.protection), int(t.otherKeys))
	}
	for i, s := range t.screens() {
		if s.keys != (keyStack{}) {
			e.numbers(sectionKeys, i)
			for _, flags := range s.keys {
				e.numbers(int(flags))
			}
		}
	}
	for index := 0; len(t.colors) > 0 && index <= colorCursor; index++ {
		if color := t.colors[index]; color != 0 {
			e.numbers(sectionColor, index, int(color))
		}
	}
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
		case sectionMargins:
			t.left = d.number(0, t.cols-2)
			t.right = d.number(t.left+1, t.cols-1)
		case sectionCursor:
			c := t.cursors()[d.number(0, 2)]
			d.flags(&c.pendingWrap)
			c.style.extras = d.extras(t)
			d.require(c.style.tabs == 0 && (c.style.link == 0 || c == &t.cursor))
		case sectionSettings:
			t.savedModes = savedModes{mode(d.number(0, math.MaxInt32)), mode(d.number(0, math.MaxInt32))}
			t.protection = protection(d.number(0, int(protectFromAll)))
			t.otherKeys = uint8(d.number(0, maxOtherKeys))
		case sectionKeys:
			keys := &t.screens()[d.number(0, 1)].keys
			for i := range keys {
				keys[i] = KeyFlags(d.number(0, int(allKeyFlags)))
			}
		case sectionColor:
			t.setColor(d.number(0, colorCursor), colorRGB|d.color())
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
