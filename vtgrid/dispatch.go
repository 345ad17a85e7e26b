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
	case '6': // DECBI
		t.backIndex()
	case '9': // DECFI
		t.forwardIndex()
	case 'V': // SPA
		t.protect(protectFromAll, true)
	case 'W': // EPA
		t.protect(t.protection, false)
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
	case 'C': // CUF
		t.moveTo(min(x+n, t.edge()-1), y)
	case 'a': // HPR
		t.moveTo(x+n, y)
	case 'D': // CUB
		t.moveLeft(n)
	case 'E': // CNL
		t.moveDown(x, n)
		t.carriageReturn()
	case 'F': // CPL
		t.moveDown(x, -n)
		t.carriageReturn()
	case 'G', '`': // CHA, HPA
		t.moveTo(t.page().left+n-1, y)
	case 'H', 'f': // CUP, HVP
		page := t.page()
		t.moveTo(page.left+p.Param(1, 1)-1, page.top+n-1)
		t.addressed = true
	case 'd': // VPA
		t.moveTo(x, t.page().top+n-1)
	case 'e': // VPR
		t.moveTo(x, y+n)
	case 'I': // CHT
		t.tabForward(n)
	case 'Z': // CBT
		t.tabBack(n)
	case 'J', 'K': // ED, EL
		t.erase(p.Final, p.Param(0, 0), t.protection == protectFromAll)
	case '@': // ICH
		if t.inMargins() {
			t.cursor.pendingWrap = false
			t.insertCells(t.cursorRow(), x, n, t.blank)
		}
	case 'P': // DCH
		if t.inMargins() {
			t.cursor.pendingWrap = false
			t.removeCells(t.cursorRow(), x, n, t.blank)
		}
	case 'X': // ECH
		t.cursor.pendingWrap = false
		t.eraseCells(t.cursorRow(), x, min(x+n, t.cols), t.protection == protectFromAll)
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
	case 's': // DECSLRM or SCOSC
		if t.modes&modeSideMargins != 0 {
			t.setMargins(n, p.Param(1, t.cols))
		} else {
			t.saveCursor()
		}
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
	case name{'?', 0, 's'}: // XTSAVE
		for _, number := range p.Params() {
			t.saveMode(number)
		}
	case name{'?', 0, 'r'}: // XTRESTORE
		for _, number := range p.Params() {
			t.restoreMode(number)
		}
	case name{'?', 0, 'J'}, name{'?', 0, 'K'}: // DECSED, DECSEL
		t.erase(p.Final, first, t.protection != protectNothing)
	case name{0, '"', 'q'}: // DECSCA
		if first <= 2 {
			t.protect(protectFromSelective, first == 1)
		}
	case name{0, ' ', '@'}: // SL
		t.shiftColumns(t.removeCells, t.left, n)
	case name{0, ' ', 'A'}: // SR
		t.shiftColumns(t.insertCells, t.left, n)
	case name{0, '\'', '}'}: // DECIC
		t.shiftColumns(t.insertCells, t.cursor.x, n)
	case name{0, '\'', '~'}: // DECDC
		t.shiftColumns(t.removeCells, t.cursor.x, n)
	case name{0, '$', 'v'}: // DECCRA
		t.copyRectangle(p)
	case name{0, '$', 'x'}: // DECFRA
		t.fillRectangle(t.rectangle(p, 1), rune(first))
	case name{0, '$', 'z'}: // DECERA
		t.paintRectangle(t.rectangle(p, 0), t.blank)
	case name{0, '$', '{'}: // DECSERA
		t.eraseRectangleText(t.rectangle(p, 0))
	case name{0, '$', 'r'}, name{0, '$', 't'}: // DECCARA, DECRARA
		t.restyleRectangle(p, p.Final == 't')
	case name{0, '*', 'x'}: // DECSACE
		t.modes.set(modeRectangular, first == 2)
	case name{'>', 0, 'u'}, name{'<', 0, 'u'}, name{'=', 0, 'u'}, name{'?', 0, 'u'}:
		t.kittyKeyboard(p)
	case name{'>', 0, 'm'}, name{'>', 0, 'n'}, name{'?', 0, 'm'}: // XTMODKEYS, XTQMODKEYS
		t.modifyOtherKeys(p)
	case name{0, ' ', 'q'}: // DECSCUSR
		if first <= int(CursorBar) {
			t.shape = CursorShape(first)
		}
	case name{0, '!', 'p'}, name{0, '"', 'p'}: // DECSTR, DECSCL
		t.softReset()
	case name{0, '$', 'p'}: // DECRQM
		t.answer("\x1b[#;#$y", first, t.modes.report(ansiMode(uint16(first))))
	case name{'?', '$', 'p'}:
		t.answer("\x1b[?#;#$y", first, t.reportPrivateMode(uint16(first)))
	case name{'?', 0, 'n'}: // DECDSR
		switch first {
		case statusCursor:
			t.reportCursor("\x1b[?#;#R")
		case statusColorScheme:
			t.reportColorScheme()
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
