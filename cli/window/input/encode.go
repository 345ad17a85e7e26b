package input

import (
	"bytes"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"tty7/internal/keys"
	"tty7/vtgrid"
)

// lastLegacyCell is the furthest column or row that the one-byte mouse encoding can name.
const lastLegacyCell = 0xff - 33

// Bytes is the key as a terminal would send it to a program that has set these modes.
func (k Key) Bytes(modes vtgrid.Modes) []byte {
	protocol := keys.Protocol{CursorKeys: modes.CursorKeys, Kitty: uint8(modes.KeyFlags), OtherKeys: modes.OtherKeys}
	if k.report != nil {
		return k.report.Translate(protocol)
	}
	// Terminals differ in these sequences. Two escapes in a row may be two keys, and stay so.
	sequence := len(k.raw) > 2 && k.raw[0] == ansi.ESC && (k.raw[1] == '[' || k.raw[1] == 'O')
	enhanced := (protocol.Kitty != 0 || protocol.OtherKeys != 0) && !strings.HasPrefix(k.raw, "\x1b\x1b")
	if (sequence || enhanced) && !k.keypad {
		if key, err := keys.Parse(k.Name); err == nil {
			if data, ok := key.Encode(protocol); ok {
				return data
			}
		}
	}
	return []byte(k.raw)
}

// Bytes is the paste, bracketed if the program has asked for that. Pasted text cannot end the
// brackets early.
func (p Paste) Bytes(modes vtgrid.Modes) []byte {
	if !modes.BracketedPaste {
		return p
	}
	text := bytes.ReplaceAll(p, []byte{ansi.ESC}, nil)
	return append(append([]byte(ansi.BracketedPasteStart), text...), ansi.BracketedPasteEnd...)
}

// Mouse reports the event as at a cell of the pane. It is empty if the program has not asked for it.
func Mouse(event uv.MouseEvent, at uv.Position, modes vtgrid.Modes) []byte {
	mouse := event.Mouse()
	_, motion := event.(uv.MouseMotionEvent)
	_, release := event.(uv.MouseReleaseEvent)
	needs := vtgrid.MousePress
	switch {
	case motion && mouse.Button == uv.MouseNone:
		needs = vtgrid.MouseMotion
	case motion:
		needs = vtgrid.MouseDrag
	case release:
		needs = vtgrid.MouseClick
	}
	if modes.Mouse < needs {
		return nil
	}
	if modes.Mouse == vtgrid.MousePress {
		mouse.Mod = 0
	}
	if release && !modes.MouseSGR {
		mouse.Button = uv.MouseNone
	}
	button := ansi.EncodeMouseButton(mouse.Button, motion,
		mouse.Mod.Contains(uv.ModShift), mouse.Mod.Contains(uv.ModAlt), mouse.Mod.Contains(uv.ModCtrl))
	if modes.MouseSGR {
		return []byte(ansi.MouseSgr(button, at.X, at.Y, release))
	}
	// ansi.MouseX10 would write the far cells as UTF-8.
	return []byte{ansi.ESC, '[', 'M', button + 32, byte(min(at.X, lastLegacyCell) + 33), byte(min(at.Y, lastLegacyCell) + 33)}
}

// Focus reports a gain or loss of focus. It is empty if the program has not asked for it.
func Focus(gained bool, modes vtgrid.Modes) []byte {
	switch {
	case !modes.Focus:
		return nil
	case gained:
		return []byte(ansi.Focus)
	}
	return []byte(ansi.Blur)
}
