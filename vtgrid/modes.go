package vtgrid

// Mouse says which mouse events a program has asked for.
type Mouse uint8

const (
	MouseOff    Mouse = iota
	MousePress        // 9: presses only
	MouseClick        // 1000: presses and releases
	MouseDrag         // 1002: and motion while a button is down
	MouseMotion       // 1003: and all motion
)

// Modes are the settings that matter to whoever types into or shows a terminal.
type Modes struct {
	AltScreen      bool
	CursorKeys     bool // arrows send ESC O, not ESC [
	Keypad         bool
	BracketedPaste bool
	Focus          bool
	Mouse          Mouse
	MouseSGR       bool
	Synchronized   bool // the program is in the middle of a frame
	ReverseVideo   bool
	KeyFlags       KeyFlags // of the kitty keyboard protocol
	OtherKeys      uint8    // the level of modifyOtherKeys, from 0 to 2
	ColorReports   bool     // the program is told when the theme changes
}

// Modes returns the current modes.
func (t *Terminal) Modes() Modes {
	on := func(m mode) bool { return t.modes&m != 0 }
	mouse := MouseOff
	switch {
	case on(modeMousePress):
		mouse = MousePress
	case on(modeMouseClick):
		mouse = MouseClick
	case on(modeMouseDrag):
		mouse = MouseDrag
	case on(modeMouseMotion):
		mouse = MouseMotion
	}
	return Modes{
		AltScreen:      t.screen == &t.alt,
		CursorKeys:     on(modeCursorKeys),
		Keypad:         on(modeKeypad),
		BracketedPaste: on(modeBracketedPaste),
		Focus:          on(modeFocus),
		Mouse:          mouse,
		MouseSGR:       on(modeMouseSGR),
		Synchronized:   on(modeSynchronized),
		ReverseVideo:   on(modeReverseVideo),
		KeyFlags:       t.screen.keys.top(),
		OtherKeys:      t.otherKeys,
		ColorReports:   on(modeColorReports),
	}
}

// mode is a set of modes. Snapshots store it, so add new ones at the end.
type mode uint32

const (
	modeAutowrap mode = 1 << iota
	modeCursorVisible
	modeInsert
	modeNewline
	modeOrigin
	modeReverseWrap
	modeReverseVideo
	modeCursorKeys
	modeKeypad
	modeBracketedPaste
	modeFocus
	modeSynchronized
	modeMousePress
	modeMouseClick
	modeMouseDrag
	modeMouseMotion
	modeMouseSGR
	modeSideMargins
	modeTabWraps
	modeGraphemes
	modeColorReports
	modeRectangular // DECSACE
	modeAltScreen   // only among saved modes

	initialModes = modeAutowrap | modeCursorVisible
	mouseModes   = modeMousePress | modeMouseClick | modeMouseDrag | modeMouseMotion
)

func (m *mode) set(which mode, on bool) {
	*m &^= which
	if on {
		*m |= which
	}
}

// ansiMode is the mode with that number in SM and RM, or 0.
func ansiMode(number uint16) mode {
	switch number {
	case 4:
		return modeInsert
	case 20:
		return modeNewline
	}
	return 0
}

// privateMode is the mode with that number in DECSET and DECRST, or 0.
func privateMode(number uint16) mode {
	switch number {
	case 1:
		return modeCursorKeys
	case 5:
		return modeReverseVideo
	case 6:
		return modeOrigin
	case 7:
		return modeAutowrap
	case 9:
		return modeMousePress
	case 25:
		return modeCursorVisible
	case 41:
		return modeTabWraps
	case 45, 1045:
		return modeReverseWrap
	case 66:
		return modeKeypad
	case 69:
		return modeSideMargins
	case 1000:
		return modeMouseClick
	case 1002:
		return modeMouseDrag
	case 1003:
		return modeMouseMotion
	case 1004:
		return modeFocus
	case 1006:
		return modeMouseSGR
	case 2004:
		return modeBracketedPaste
	case 2026:
		return modeSynchronized
	case 2027:
		return modeGraphemes
	case 2031:
		return modeColorReports
	case altScreen, altScreenClearOnExit, altScreenAndCursor:
		return modeAltScreen
	}
	return 0
}

// The private modes that are actions more than settings.
const (
	altScreen            = 47
	altScreenClearOnExit = 1047
	saveCursorMode       = 1048
	altScreenAndCursor   = 1049
)

func (t *Terminal) setPrivateMode(number uint16, on bool) {
	switch number {
	case altScreen, altScreenClearOnExit:
		if number == altScreenClearOnExit && !on && t.screen == &t.alt {
			t.clearScreen()
		}
		t.useAltScreen(on)
	case saveCursorMode:
		if on {
			t.saveCursor()
		} else {
			t.restoreCursor()
		}
	case altScreenAndCursor:
		if on {
			t.saveCursor()
			if t.screen == &t.main {
				t.useAltScreen(true)
				t.clearScreen()
				t.cursor.pendingWrap = false
			}
		} else {
			// It is cleared on the way in, so no later snapshot need carry it.
			t.alt = screen{saved: t.alt.saved, keys: t.alt.keys}
			t.useAltScreen(false)
			t.restoreCursor()
			t.cursor.pendingWrap = t.main.saved.pendingWrap && t.cursor.x == t.main.saved.x
		}
	default:
		which := privateMode(number)
		if which&mouseModes != 0 {
			t.modes &^= mouseModes
		}
		t.modes.set(which, on)
		if which == modeOrigin {
			t.moveTo(0, 0)
		}
		if which == modeSideMargins && !on {
			t.left, t.right = 0, t.cols-1
		}
	}
}

// The answers to DECRQM.
const (
	modeIsUnknown = iota
	modeIsSet
	modeIsReset
)

func (m mode) report(which mode) int {
	switch {
	case which == 0:
		return modeIsUnknown
	case m&which != 0:
		return modeIsSet
	}
	return modeIsReset
}

func (t *Terminal) reportPrivateMode(number uint16) int {
	return t.privateModes().report(privateMode(number))
}

func (t *Terminal) privateModes() mode {
	modes := t.modes
	modes.set(modeAltScreen, t.screen == &t.alt)
	return modes
}

// savedModes holds the values of the modes that XTSAVE has named.
type savedModes struct{ named, values mode }

// saveMode treats the mouse modes, which exclude each other, as one setting.
func (t *Terminal) saveMode(number uint16) {
	which := privateMode(number)
	if which&mouseModes != 0 {
		which = mouseModes
	}
	saved := &t.savedModes
	saved.named, saved.values = saved.named|which, saved.values&^which|t.privateModes()&which
	if number == saveCursorMode {
		t.saveCursor()
	}
}

func (t *Terminal) restoreMode(number uint16) {
	switch which, saved := privateMode(number), t.savedModes; {
	case number == saveCursorMode:
		t.restoreCursor()
	case which&saved.named == 0:
	case which&mouseModes != 0:
		t.modes = t.modes&^mouseModes | saved.values&mouseModes
	case which == modeAltScreen:
		t.useAltScreen(saved.values&which != 0)
	default:
		t.setPrivateMode(number, saved.values&which != 0)
	}
}
