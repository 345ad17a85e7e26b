package keys

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"tty7/messages"
	"tty7/vtgrid"
)

// This file reads mouse actions as they are written on the command line, and gives the reports
// that xterm would send a program for them.

const (
	// MaxScroll keeps one action's reports within what a terminal's input queue holds.
	MaxScroll = 200
	// lastLegacyCell is the furthest column or row that the one-byte encoding can name.
	lastLegacyCell = 0xff - 33

	// These are the codes of reports, beside the buttons' own.
	released  = 3
	moving    = 32
	wheelUp   = 64
	wheelDown = 65
)

// ParseClick reads COL,ROW, which ",right" or ",middle" may follow.
func ParseClick(text string) (action messages.MouseAction, err error) {
	text, action.Button = cutButton(text)
	if action.At = parsePosition(text); action.At == nil {
		return action, errors.New("write COL,ROW, counted from 0, and for another button add ,right or ,middle")
	}
	return action, nil
}

// ParseDrag reads COL,ROW:COL,ROW, and a button as ParseClick does.
func ParseDrag(text string) (action messages.MouseAction, err error) {
	text, action.Button = cutButton(text)
	from, to, _ := strings.Cut(text, ":")
	if action.At, action.To = parsePosition(from), parsePosition(to); action.At == nil || action.To == nil {
		return action, errors.New("write COL,ROW:COL,ROW, counted from 0")
	}
	return action, nil
}

// ParseScroll reads N, or N@COL,ROW.
func ParseScroll(text string) (action messages.MouseAction, err error) {
	count, at, placed := strings.Cut(text, "@")
	action.At = parsePosition(at)
	if action.Scroll, err = strconv.Atoi(count); err != nil || action.Scroll == 0 || placed && action.At == nil {
		return action, errors.New("write how many notches down, or -N for up, and to say where add @COL,ROW")
	}
	return action, nil
}

func cutButton(text string) (string, messages.MouseButton) {
	for button, name := range []string{",left", ",middle", ",right"} {
		if rest, named := strings.CutSuffix(text, name); named {
			return rest, messages.MouseButton(button)
		}
	}
	return text, messages.ButtonLeft
}

func parsePosition(text string) *messages.Position {
	colText, rowText, _ := strings.Cut(text, ",")
	col, err1 := strconv.ParseUint(strings.TrimSpace(colText), 10, 16)
	row, err2 := strconv.ParseUint(strings.TrimSpace(rowText), 10, 16)
	if err1 != nil || err2 != nil {
		return nil
	}
	return &messages.Position{Col: int(col), Row: int(row)}
}

// A Mouse is what decides the reports.
type Mouse struct {
	Modes      vtgrid.Modes
	Cols, Rows int
}

// Reports gives the bytes of each step that a hand would make apart: a press, a drag's motion, a
// release, or a turn of the wheel. It refuses all the actions if one cannot be reported.
func (t Mouse) Reports(actions []messages.MouseAction) (steps [][]byte, err error) {
	at := messages.Position{Col: t.Cols / 2, Row: t.Rows / 2}
	for _, action := range actions {
		at = *cmp.Or(action.At, &at)
		to := *cmp.Or(action.To, &at)
		if err := cmp.Or(t.allows(action), t.reaches(at), t.reaches(to)); err != nil {
			return nil, err
		}
		switch button := int(action.Button); {
		case action.Scroll > 0:
			steps = append(steps, bytes.Repeat(t.report(wheelDown, at, false), action.Scroll))
		case action.Scroll < 0:
			steps = append(steps, bytes.Repeat(t.report(wheelUp, at, false), -action.Scroll))
		case t.Modes.Mouse == vtgrid.MousePress:
			steps = append(steps, t.report(button, at, false))
		case at == to || t.Modes.Mouse < vtgrid.MouseDrag:
			// A click is one step, since ncurses takes a slow release for no click at all.
			steps = append(steps, append(t.report(button, at, false), t.report(button, to, true)...))
		default:
			steps = append(steps, t.report(button, at, false), t.motion(button, at, to), t.report(button, to, true))
		}
		at = to
	}
	return steps, nil
}

func (t Mouse) allows(action messages.MouseAction) error {
	switch {
	case t.Modes.Mouse == vtgrid.MouseOff:
		return errors.New("its program has not asked for the mouse")
	case t.Modes.Mouse == vtgrid.MousePress && (action.To != nil || action.Scroll != 0):
		return errors.New("its program has asked only for presses of the buttons")
	case action.Scroll > MaxScroll || action.Scroll < -MaxScroll:
		return fmt.Errorf("one scroll is at most %d notches", MaxScroll)
	case action.Button > messages.ButtonRight:
		return fmt.Errorf("there is no button %d", action.Button)
	}
	return nil
}

func (t Mouse) reaches(at messages.Position) error {
	switch {
	case at.Col < 0 || at.Row < 0 || at.Col >= t.Cols || at.Row >= t.Rows:
		return fmt.Errorf("%d,%d is off its screen, whose last cell is %d,%d", at.Col, at.Row, t.Cols-1, t.Rows-1)
	case !t.Modes.MouseSGR && max(at.Col, at.Row) > lastLegacyCell:
		return fmt.Errorf("its program's mouse encoding ends at column and row %d", lastLegacyCell)
	}
	return nil
}

// motion passes through each cell of a straight line.
func (t Mouse) motion(button int, from, to messages.Position) (reports []byte) {
	across, down := to.Col-from.Col, to.Row-from.Row
	count := max(across, -across, down, -down)
	for i := 1; i <= count; i++ {
		reports = append(reports, t.report(button+moving, messages.Position{Col: from.Col + across*i/count, Row: from.Row + down*i/count}, false)...)
	}
	return reports
}

func (t Mouse) report(code int, at messages.Position, release bool) []byte {
	switch {
	case t.Modes.MouseSGR && release:
		return fmt.Appendf(nil, "\x1b[<%d;%d;%dm", code, at.Col+1, at.Row+1)
	case t.Modes.MouseSGR:
		return fmt.Appendf(nil, "\x1b[<%d;%d;%dM", code, at.Col+1, at.Row+1)
	case release:
		code = released
	}
	return []byte{0x1b, '[', 'M', byte(code + 32), byte(at.Col + 33), byte(at.Row + 33)}
}
