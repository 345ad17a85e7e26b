// Package vtgrid turns a program's output into a screen and into text, as
// xterm would. It does no I/O, starts no goroutines and keeps no scrollback:
// rows that leave the screen are handed to a callback.
//
// Columns and rows count from 0 at the top left. How the input is split
// between calls of Write never matters. A Terminal belongs to one goroutine at
// a time. Callbacks run inside Write or Resize and must call neither; a slice
// passed to one is valid only during the call.
//
// It departs from xterm where that would lose, garble or multiply text:
//   - A cell holds a whole grapheme cluster, such as a flag or a ZWJ family.
//   - ED and EL leave a wrap pending, and to the right they then spare the last
//     column, which coloured grep and gcc output would otherwise lose.
//   - A wide character that wraps erases the column that it could not use.
//   - Entering the alternate screen again does not clear it.
//   - DECRC drops a pending wrap, as most terminals do. Leaving the alternate
//     screen brings one back.
//   - REP repeats at most a screenful.
//   - Resizing reflows the main screen.
//
// There are no double-size lines or images. A program cannot change the size,
// nor read back the title, the screen or the clipboard, by which output could
// type text of its own choosing.
package vtgrid

import "tty7/vtgrid/parser"

// The limits of a screen. Sizes outside them are clamped.
const (
	minCols = 2 // a wide character must fit
	minRows = 1
	maxSize = 1000
)

// Terminal is the whole state of an emulated terminal.
type Terminal struct {
	// OnReply receives the answer to each query, in stream order.
	OnReply func(reply []byte)
	// OnOSC receives every OSC when it ends. start is the stream offset of its
	// ESC, and Offset is just past its terminator.
	OnOSC func(body []byte, start int64)
	// OnReset is called after a hard reset (ESC c).
	OnReset func()
	// OnBell is called for each BEL outside a sequence.
	OnBell func()
	// OnEraseHistory is called when a program asks that the rows that have
	// scrolled off be forgotten (CSI 3 J).
	OnEraseHistory func()
	// OnScrollOff receives each row that leaves the top of the main screen,
	// as AppendRow gives it. A wrapped row continues in the next one.
	OnScrollOff func(cells []Cell, wrapped bool)
	// ScrollOnClear gives OnScrollOff the rows of a main screen that is cleared, too.
	ScrollOnClear bool
	// KeepTabs has a transcript and rows of cells give a tab where one was printed on the main
	// screen, and not the spaces that it passed over.
	KeepTabs bool

	parser      parser.Parser
	cols, rows  int
	main, alt   screen
	screen      *screen // the one on show
	cursor      cursor
	top, bottom int // the scroll region, inclusive
	left, right int // its margins, inclusive
	modes       mode
	savedModes  savedModes
	protection  protection
	otherKeys   uint8 // the level of modifyOtherKeys
	theme       Theme
	colors      map[int]Color // those that the program has set
	shape       CursorShape
	tabs        tabStops
	title       []byte
	titleStack  []string

	pen, blank cell // the cursor's style as printing and erasing apply it
	styles     sideTable[rendition]
	clusters   sideTable[byte]
	links      linkTable

	afterText bool // the last event was text, so REP has something to repeat
	addressed bool // the cursor last moved by CUP; see eraseDisplay
	redraw    bool // every row is damaged

	transcript transcript
	joined     []byte // reused for the cluster being built
	reply      []byte // reused for OnReply
	moving     []cell // reused for cells on their way to another place
	scrolled   []Cell // reused for OnScrollOff
}

// New returns a blank terminal.
func New(cols, rows int) *Terminal {
	t := &Terminal{}
	t.cols, t.rows = clampSize(cols, rows)
	t.main.rows = make([]row, t.rows)
	t.reset()
	return t
}

func clampSize(cols, rows int) (int, int) {
	return clamp(cols, minCols, maxSize), clamp(rows, minRows, maxSize)
}

func clamp(v, low, high int) int { return max(low, min(v, high)) }

// Write draws the next bytes of the stream.
func (t *Terminal) Write(data []byte) {
	p := &t.parser
	for len(data) > 0 {
		event, n := p.Next(data)
		switch event {
		case parser.Text:
			t.print(data[:n])
		case parser.Joined:
			t.print(p.Body())
		case parser.Control:
			t.control(p.Final)
			t.afterText = false
		case parser.Escape:
			t.afterText = false
			t.escape(p.Intermediate, p.Final)
		case parser.CSI:
			t.csi(p)
			t.afterText = false
		case parser.OSC:
			t.afterText = false
			t.osc(p)
		case parser.DCS:
			t.dcs(p.Body())
		}
		data = data[n:]
	}
}

// Offset is the position in the stream of the next byte to be written.
func (t *Terminal) Offset() int64 { return t.parser.Offset() }

// SetOffset says where in the stream the next byte lies.
func (t *Terminal) SetOffset(offset int64) { t.parser.SetOffset(offset) }

// Size is the size of the screen in cells.
func (t *Terminal) Size() (cols, rows int) { return t.cols, t.rows }

// Tidy undoes what a full-screen program leaves behind when it is killed: the
// alternate screen, margins, the pen, a hidden cursor, keyboard protocols and
// every mode but bracketed paste, which shells manage. It may be called from OnOSC.
func (t *Terminal) Tidy() {
	wasAlt := t.screen == &t.alt
	if wasAlt {
		t.setPrivateMode(altScreenAndCursor, false)
	}
	t.modes = t.modes&modeBracketedPaste | initialModes
	t.clearMargins()
	t.resetKeyboard()
	t.cursor.style, t.cursor.charsets = rendition{}, charsets{}
	t.updatePen()
	// A program that saved no cursor must not leave it among earlier text.
	if last := t.main.usedRows() - 1; wasAlt && t.cursor.y < last {
		t.moveTo(0, last)
		t.lineFeed()
	}
}

// softReset is DECSTR: the screen and the cursor's position stay.
func (t *Terminal) softReset() {
	t.modes = t.modes&^(modeInsert|modeCursorKeys|modeKeypad|modeOrigin|modeReverseWrap|modeSideMargins|modeRectangular) | initialModes
	t.clearMargins()
	t.resetKeyboard()
	t.protection = protectNothing
	t.cursor = cursor{x: t.cursor.x, y: t.cursor.y, pendingWrap: t.cursor.pendingWrap}
	t.screen.saved = savedCursor{}
	t.shape = CursorDefault
	t.updatePen()
}

// reset is RIS. As in xterm, the title stays.
func (t *Terminal) reset() {
	t.screen, t.alt = &t.main, screen{}
	t.cursor, t.modes, t.tabs = cursor{}, 0, defaultTabs()
	t.savedModes, t.colors = savedModes{}, nil
	t.softReset()
	t.clearScreen()
}
