package messages

import "time"

// Send types Text, then the named Keys, then Enter. Gap sets every pause. It is answered by Sent.
type Send struct {
	Pane  uint64
	Text  []byte
	Paste bool
	Keys  []string
	Enter bool
	// Mouse comes before all the rest.
	Mouse []MouseAction
	Gap   *time.Duration
}

// Sent says that the terminal took every byte. Notes are for stderr.
type Sent struct {
	Bracketed          bool
	BracketedPasteMode bool
	Notes              []string
	// Cursor is where the pane's output stood before the typing.
	Cursor int64
}

func (r Send) Spec() Spec[Sent] { return Spec[Sent]{"Send", Keyed, OnPane(r.Pane, Changes)} }

func init() {
	registerRequest[Send]()
	register[Sent]()
}
