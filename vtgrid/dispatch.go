package vtgrid

import "tty7/vtgrid/parser"

func notify(callback func()) {
	if callback != nil {
		callback()
	}
}

func (t *Terminal) control(b byte) {
	const shiftOut, shiftIn = 0x0e, 0x0f
	switch b {
	case '\r':
		t.carriageReturn()
	case '\n', '\v', '\f':
		t.lineFeed()
		if t.modes&modeNewline != 0 {
			t.carriageReturn()
		}
	case '\b':
		t.moveLeft(1)
	case '\t':
		t.tab()
	case '\a':
		notify(t.OnBell)
	case shiftOut:
		t.cursor.charsets.active = 1
	case shiftIn:
		t.cursor.charsets.active = 0
	}
}

func (t *Terminal) escape(intermediate, final byte) {
	switch intermediate {
	case 0:
		t.plainEscape(final)
	case '(', ')', '*', '+':
		t.cursor.charsets.designate(intermediate-'(', final)
	case '#':
		if final == '8' {
			t.alignmentTest()
		}
	}
}

func (t *Terminal) plainEscape(final byte) {
	switch final {
	case '7': // DECSC
		t.saveCursor()
	case '8': // DECRC
		t.restoreCursor()
	case '=', '>': // DECKPAM, DECKPNM
		t.modes.set(modeKeypad, final == '=')
	case 'D': // IND
		t.lineFeed()
	case 'E': // NEL
		t.lineFeed()
		t.carriageReturn()
	case 'H': // HTS
		t.tabs.add(t.cursor.x)
	case 'M': // RI
		t.reverseIndex()
	case 'N', 'O': // SS2, SS3
		t.cursor.charsets.single = 2 + final - 'N'
	case 'n', 'o': // LS2, LS3
		t.cursor.charsets.active = 2 + final - 'n'
	case 'Z': // DECID
		t.answer(primaryAttributes)
	case 'c': // RIS
		t.reset()
		notify(t.OnReset)
	}
}

func (t *Terminal) csi(p *parser.Parser) {
	switch {
	case p.Prefix|p.Intermediate != 0:
		t.extendedCSI(p)
	case p.Final == 'm': // SGR
		t.cursor.style.applySGR(p)
		t.updatePen()
	default:
		t.plainCSI(p)
	}
}

func (t *Terminal) plainCSI(p *parser.Parser) {
	n, x, y := p.Param(0, 1), t.cursor.x, t.cursor.y
	switch p.Final {
	case 'A': // CUU
		t.moveDown(x, -n)
	case 'B': // CUD
		t.moveDown(x, n)
	case 'C', 'a': // CUF, HPR
		t.moveTo(x+n, y)
	case 'D': // CUB
		t.moveLeft(n)
	case 'E': // CNL
		t.moveDown(0, n)
	case 'F': // CPL
		t.moveDown(0, -n)
	case 'G', '`': // CHA, HPA
		t.moveTo(n-1, y)
	case 'H', 'f': // CUP, HVP
		t.moveTo(p.Param(1, 1)-1, t.originRow()+n-1)
		t.addressed = true
	case 'd': // VPA
		t.moveTo(x, t.originRow()+n-1)
	case 'e': // VPR
		t.moveTo(x, y+n)
	case 'I': // CHT
		t.tabForward(n)
	case 'Z': // CBT
		t.tabBack(n)
	case 'J': // ED
		t.eraseDisplay(p.Param(0, 0))
	case 'K': // EL
		t.eraseLine(p.Param(0, 0))
	case '@': // ICH
		t.cursor.pendingWrap = false
		t.cursorRow().insert(x, n, t.blank, t.cols)
	case 'P': // DCH
		t.cursor.pendingWrap = false
		t.cursorRow().remove(x, n, t.blank, t.cols)
	case 'X': // ECH
		t.cursor.pendingWrap = false
		t.cursorRow().erase(x, min(x+n, t.cols), t.blank, t.cols)
	case 'L': // IL
		if t.inRegion() {
			t.insertRows(y, n)
			t.carriageReturn()
		}
	case 'M': // DL
		if t.inRegion() {
			t.screen.breakAbove(t.bottom + 1)
			t.deleteRows(y, n)
			t.carriageReturn()
		}
	case 'S': // SU
		t.screen.breakAbove(t.bottom + 1)
		t.scrollUp(n)
	case 'T': // SD; with more parameters it is mouse tracking
		if len(p.Params()) == 1 {
			t.insertRows(t.top, n)
		}
	case 'b': // REP
		t.repeat(n)
	case 'g': // TBC
		switch p.Param(0, 0) {
		case 0:
			t.tabs.remove(x)
		case 3:
			t.tabs = tabStops{}
		}
	case 'h', 'l': // SM, RM
		for _, number := range p.Params() {
			t.modes.set(ansiMode(number), p.Final == 'h')
		}
	case 'r': // DECSTBM
		t.setRegion(n, p.Param(1, t.rows))
	case 's': // SCOSC
		t.saveCursor()
	case 'u': // SCORC
		t.restoreCursor()
	case 'c': // DA1
		if p.Param(0, 0) == 0 {
			t.answer(primaryAttributes)
		}
	case 'n': // DSR
		t.reportStatus(n)
	case 't': // XTWINOPS
		t.windowOperation(n, p.Param(1, 0))
	}
}

// extendedCSI handles the sequences that have a prefix or an intermediate.
func (t *Terminal) extendedCSI(p *parser.Parser) {
	type name struct{ prefix, intermediate, final byte }
	first := p.Param(0, 0)
	n := max(first, 1)
	switch (name{p.Prefix, p.Intermediate, p.Final}) {
	case name{'?', 0, 'h'}, name{'?', 0, 'l'}: // DECSET, DECRST
		for _, number := range p.Params() {
			t.setPrivateMode(number, p.Final == 'h')
		}
	case name{'?', 0, 'J'}: // DECSED
		t.eraseDisplay(first)
	case name{'?', 0, 'K'}: // DECSEL
		t.eraseLine(first)
	case name{0, ' ', '@'}: // SL
		t.shiftColumns((*row).remove, 0, n)
	case name{0, ' ', 'A'}: // SR
		t.shiftColumns((*row).insert, 0, n)
	case name{0, '\'', '}'}: // DECIC
		t.shiftColumns((*row).insert, t.cursor.x, n)
	case name{0, '\'', '~'}: // DECDC
		t.shiftColumns((*row).remove, t.cursor.x, n)
	case name{0, ' ', 'q'}: // DECSCUSR
		if first <= int(CursorBar) {
			t.shape = CursorShape(first)
		}
	case name{0, '!', 'p'}: // DECSTR
		t.softReset()
	case name{0, '$', 'p'}: // DECRQM
		t.answer("\x1b[#;#$y", first, t.modes.report(ansiMode(uint16(first))))
	case name{'?', '$', 'p'}:
		t.answer("\x1b[?#;#$y", first, t.reportPrivateMode(uint16(first)))
	case name{'?', 0, 'n'}: // DECXCPR
		if first == statusCursor {
			t.reportCursor("\x1b[?#;#R")
		}
	case name{'>', 0, 'c'}: // DA2
		if first == 0 {
			t.answer(secondaryAttributes)
		}
	case name{'>', 0, 'q'}: // XTVERSION
		if first == 0 {
			t.answer(versionReply)
		}
	}
}
