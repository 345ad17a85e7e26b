package input

import (
	"bytes"

	"tty7/internal/pane/keys"
	"tty7/internal/pane/shell"
	"tty7/messages"
	"tty7/ptyio/proc"
	"tty7/vtgrid"
)

// encode gives a key in the protocol that the pane's program has asked for.
func (w *writer) encode(key keys.Key, modes vtgrid.Modes) ([]byte, error) {
	data, ok := key.Encode(keys.Protocol{CursorKeys: modes.CursorKeys, Kitty: uint8(modes.KeyFlags), OtherKeys: modes.OtherKeys})
	if !ok {
		return nil, messages.CauseUsage.Failf("the program in pane %%%d has asked for no keyboard protocol that can express %s", w.id, key)
	}
	return w.signalling(data), nil
}

func isInterrupt(data []byte) bool { return string(keys.Plain(data)) == shell.CancelKey }

// signalling turns a C-c into its plain byte while the kernel makes a signal of that. A protocol
// must not stand in its way, since whoever asked for one may be hung, or gone.
func (w *writer) signalling(data []byte) []byte {
	if isInterrupt(data) && proc.MakesSignals(w.terminal.Master) {
		return []byte(shell.CancelKey)
	}
	return data
}

// checkKeys refuses a send before any of it is typed. Only a send's own Enter could start a program
// that asks for another protocol, so the keys after one are judged in their turn.
func (s *sender) checkKeys(text []byte, pressed []keys.Key) error {
	for _, key := range pressed {
		if key.String() == "enter" || bytes.ContainsAny(text, "\r\n") {
			break
		}
		if _, err := s.encode(key, s.state.Modes); err != nil {
			return messages.CauseUsage.Failf("%v; nothing was sent", err)
		}
	}
	return nil
}
