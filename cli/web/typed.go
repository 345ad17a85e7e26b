package web

import (
	"strings"

	uv "github.com/charmbracelet/ultraviolet"

	"tty7/cli/window/input"
	"tty7/internal/keys"
	"tty7/vtgrid"
)

// typed is one of a key, text, a paste and a mouse event.
type typed struct {
	// Modes are those of the last frame that the page drew. As in a terminal across a network, they
	// decide the bytes, so input needs no screen and can be sent again on a new connection.
	Modes vtgrid.Modes `json:"modes"`
	// Key is a name that package keys knows.
	Key   string `json:"key"`
	Text  string `json:"text"`
	Paste string `json:"paste"`
	Mouse *mouse `json:"mouse"`
}

// A mouse event's Action is "press", "release" or "move". Its Button is numbered as in X11, where
// 4 and 5 are the wheel, or is 0 for none.
type mouse struct {
	Action string `json:"action"`
	Button uint8  `json:"button"`
	Col    uint16 `json:"col"`
	Row    uint16 `json:"row"`
	Alt    bool   `json:"alt"`
	Ctrl   bool   `json:"ctrl"`
}

func (t typed) bytes() ([]byte, error) {
	protocol := keys.Protocol{CursorKeys: t.Modes.CursorKeys, Kitty: uint8(t.Modes.KeyFlags), OtherKeys: t.Modes.OtherKeys}
	switch {
	case t.Key != "":
		return press(t.Key, protocol)
	case t.Paste != "":
		return input.Paste(strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(t.Paste)).Bytes(t.Modes), nil
	case t.Mouse != nil:
		return t.Mouse.bytes(t.Modes), nil
	}
	if key, err := keys.Parse(t.Text); err == nil && (key.IsText() || t.Text == " ") {
		return press(t.Text, protocol)
	}
	return []byte(t.Text), nil
}

// press leaves out the modifiers that the protocol cannot express, as a terminal does: Shift first, then Ctrl.
func press(name string, protocol keys.Protocol) (data []byte, _ error) {
	for _, modifier := range []string{"", "S-", "C-"} {
		name = strings.Replace(name, modifier, "", 1)
		key, err := keys.Parse(name)
		if err != nil {
			return nil, err
		}
		if data, ok := key.Encode(protocol); ok {
			return data, nil
		}
	}
	return nil, nil
}

func (m mouse) bytes(modes vtgrid.Modes) []byte {
	at := uv.Mouse{Button: uv.MouseButton(min(m.Button, uint8(uv.MouseWheelRight)))}
	if m.Alt {
		at.Mod |= uv.ModAlt
	}
	if m.Ctrl {
		at.Mod |= uv.ModCtrl
	}
	var event uv.MouseEvent = uv.MouseClickEvent(at)
	switch m.Action {
	case "release":
		event = uv.MouseReleaseEvent(at)
	case "move":
		event = uv.MouseMotionEvent(at)
	}
	return input.Mouse(event, uv.Pos(int(m.Col), int(m.Row)), modes)
}
