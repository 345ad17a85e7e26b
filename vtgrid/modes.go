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
	case 45:
		return modeReverseWrap
	case 66:
		return modeKeypad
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
			}
		} else {
			// It is cleared on the way in, so no later snapshot need carry it.
			t.alt = screen{saved: t.alt.saved}
			t.useAltScreen(false)
			t.restoreCursor()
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
	if number != altScreen && number != altScreenClearOnExit && number != altScreenAndCursor {
		return t.modes.report(privateMode(number))
	}
	if t.screen == &t.alt {
		return modeIsSet
	}
	return modeIsReset
}
