// Package input reads what the outer terminal sends and writes it again for a pane's program.
//
// A key keeps its bytes, so that whatever has no name here still reaches the program as typed.
package input

import (
	"bytes"
	"strings"
	"time"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"tty7/internal/config"
	"tty7/internal/keys"
)

const (
	// escapePatience tells the Escape key from the start of a sequence. It is tmux's default.
	escapePatience = 10 * time.Millisecond
	// sequencePatience is for what is certainly unfinished, and was cut by a slow connection.
	sequencePatience = 500 * time.Millisecond
	// pastePatience frees the keyboard if a paste's end marker never comes.
	pastePatience = 5 * time.Second
)

// Key is one key press. Name is as package bindings spells it, or empty. Text is what it prints.
type Key struct {
	Name, Text string
	raw        string
	// keypad keys stay as they came, since the outer terminal is kept in the pane's keypad mode.
	keypad bool
	// report is set if the key came in a keyboard protocol.
	report *keys.Report
}

// Aside is a key's release, or a key such as Shift that means nothing to the window. It is for the
// pane's program alone.
type Aside struct{ Key }

// Paste is the exact text between a pair of paste markers.
type Paste []byte

// A Decoder turns bytes into Key, Aside, Paste, and ultraviolet's events for the mouse, focus and reports.
type Decoder struct {
	events  uv.EventDecoder
	pending []byte
	pasting bool
	// searched is how much of a paste is known to hold no end marker.
	searched int
	// afterReport says that what is pending came straight after something that was no key.
	afterReport bool
}

// Feed returns the events that data completes.
func (d *Decoder) Feed(data []byte) []uv.Event {
	d.pending = append(d.pending, data...)
	events := d.decode(false)
	if len(events) > 0 {
		_, isKey := events[len(events)-1].(Key)
		d.afterReport = !isKey && len(d.pending) > 0
	}
	return events
}

// Patience is how long to wait for more before calling Flush, or zero if nothing is unfinished.
func (d *Decoder) Patience() time.Duration {
	switch {
	case d.pasting:
		return pastePatience
	case len(d.pending) == 0:
		return 0
	// A report that is typed into a pane does harm, and Alt with a bracket is rare and only comes late.
	case d.afterReport, string(d.pending) == "\x1b[", string(d.pending) == "\x1b]":
	case len(d.pending) <= 2 && d.pending[0] == ansi.ESC:
		return escapePatience
	}
	return sequencePatience
}

// Flush takes what is unfinished as it stands.
func (d *Decoder) Flush() []uv.Event {
	if d.pasting {
		d.pending = append(d.pending, ansi.BracketedPasteEnd...)
	}
	d.afterReport = false
	return d.decode(true)
}

func (d *Decoder) decode(final bool) (events []uv.Event) {
	for len(d.pending) > 0 {
		if d.pasting {
			paste, ended := d.takePaste()
			if !ended {
				break
			}
			events = append(events, paste)
			continue
		}
		n, event := d.events.Decode(d.pending)
		if !final && d.unfinished(n, event) {
			break
		}
		raw := string(d.pending[:n])
		d.pending = d.pending[n:]
		if key, reported := fromReport(raw); reported {
			events = append(events, key)
			continue
		}
		if both, ambiguous := event.(uv.MultiEvent); ambiguous {
			event = both[0] // F3 with a modifier looks like a cursor report, which is never asked for
		}
		switch event := event.(type) {
		case uv.PasteStartEvent:
			d.pasting, d.searched = true, 0
		case uv.KeyPressEvent:
			keypad := event.Code >= uv.KeyKpEnter && event.Code <= uv.KeyKpBegin
			events = append(events, Key{Name: name(uv.Key(event)), Text: event.Text, raw: raw, keypad: keypad})
		case uv.UnknownEvent, uv.UnknownCsiEvent, uv.UnknownSs3Event:
			events = append(events, Key{raw: raw})
		default:
			events = append(events, event)
		}
	}
	return events
}

// fromReport gives a Key or an Aside.
func fromReport(raw string) (_ uv.Event, ok bool) {
	report, isReport := keys.ParseReport(raw)
	pressed, named := report.Key()
	if !isReport || !named && !strings.ContainsAny(raw, "u:") {
		return nil, false
	}
	key := Key{Text: report.Text(), raw: raw, report: &report}
	switch {
	case report.Released() || !named && key.Text == "":
		return Aside{key}, true
	case key.Text != "" && key.Text != " ":
		key.Name = key.Text
	default:
		key.Name, _ = config.SpellKey(pressed.String())
	}
	return key, true
}

func (d *Decoder) unfinished(n int, event uv.Event) bool {
	rest := d.pending
	if rest[0] != ansi.ESC {
		return !utf8.FullRune(rest)
	}
	if len(rest) == 1 || !utf8.FullRune(rest[1:]) {
		return true
	}
	_, unknown := event.(uv.UnknownEvent)
	if rest[1] == ']' && n >= len(rest)-1 && len(rest) > 3 && rest[len(rest)-1] == ansi.ESC {
		return true // a colour's report, cut inside its terminator
	}
	return n == len(rest) && (unknown || n == 2 && bytes.IndexByte([]byte("[O]P\x1b"), rest[1]) >= 0)
}

func (d *Decoder) takePaste() (Paste, bool) {
	end := bytes.Index(d.pending[d.searched:], []byte(ansi.BracketedPasteEnd))
	if end < 0 {
		d.searched = max(0, len(d.pending)-len(ansi.BracketedPasteEnd))
		return nil, false
	}
	end += d.searched
	paste := Paste(d.pending[:end:end])
	d.pending, d.pasting = bytes.Clone(d.pending[end+len(ansi.BracketedPasteEnd):]), false
	return paste, true
}

func name(key uv.Key) string {
	if key.Text != "" && key.Text != " " {
		return key.Text
	}
	base := uv.Key{Code: key.Code}.Keystroke()
	if key.ShiftedCode != 0 {
		base, key.Mod = string(key.ShiftedCode), key.Mod&^uv.ModShift
	}
	for _, modifier := range [...]struct {
		bit    uv.KeyMod
		prefix string
	}{{uv.ModShift, "S-"}, {uv.ModAlt, "M-"}, {uv.ModCtrl, "C-"}, {uv.ModMeta | uv.ModSuper | uv.ModHyper, "unnamed-"}} {
		if key.Mod&modifier.bit != 0 {
			base = modifier.prefix + base
		}
	}
	spelled, _ := config.SpellKey(base)
	return spelled
}
