package messages

// A MouseAction is a click, a drag or some turns of the wheel. Columns and rows count from 0.
type MouseAction struct {
	// At is where it begins. For the wheel it may be nil: where the last action ended, or else the
	// middle of the screen.
	At *Position
	// To makes it a drag.
	To *Position
	// Button is that of a click or a drag.
	Button MouseButton
	// Scroll makes it so many notches of the wheel: down, or up if negative.
	Scroll int
}

// A Position is a cell of a screen.
type Position struct{ Col, Row int }

// A MouseButton is numbered as terminals report it.
type MouseButton uint8

const (
	ButtonLeft MouseButton = iota
	ButtonMiddle
	ButtonRight
)
