// Package parser cuts a terminal's byte stream into text, controls and escape
// sequences, and gives none of them a meaning.
//
// It is the DEC state machine (https://vt100.net/emu/dec_ansi_parser), with
// these departures:
//   - The stream is UTF-8, so there are no 8-bit controls.
//   - Text comes in whole runs, which never end in a partial character.
//   - A colon separates sub-parameters.
//   - BEL ends an OSC too, and an OSC cut short by anything else is dropped.
//   - A short DCS is delivered whole, at the ESC that ends it. Longer ones, and
//     SOS, PM and APC strings, are skipped unread.
//   - A sequence with more than one intermediate byte is ignored.
package parser

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// Event says what Next found.
type Event uint8

const (
	None    Event = iota // nothing is complete yet
	Text                 // the consumed bytes are text
	Joined               // Body is text that was split between two inputs
	Control              // Final is a C0 control
	Escape               // ESC Intermediate Final
	CSI                  // ESC [ Prefix Params Intermediate Final
	OSC                  // ESC ] Body, ended by Final: BEL or a backslash
	DCS                  // ESC P Body ESC; the backslash follows as an Escape
)

const (
	// MaxString is the longest OSC body that is delivered, but for MaxCopy.
	MaxString = 64 << 10
	// MaxCopy is the longest body of an OSC 52, which carries a clipboard.
	MaxCopy = 1 << 20
	// maxDCS holds any query, and passes over images.
	maxDCS = 4 << 10
	// keptBuffer is the largest buffer that outlives its string, so that one
	// clipboard write does not cost an idle pane 64 KiB for ever.
	keptBuffer = 2 << 10
	// maxParams holds an SGR with three true colours and every attribute.
	maxParams = 32
	// maxValue is where numbers saturate, as in xterm.
	maxValue = 65535
)

const (
	bel = 0x07
	can = 0x18
	sub = 0x1a
	esc = 0x1b
	del = 0x7f
	// malformed stands in for the intermediate of a sequence that must be
	// read to its end and then ignored.
	malformed = 0xff
)

// The states' values are stored in snapshots.
type state uint8

const (
	ground state = iota
	partialRune
	escape
	csiEntry
	csiParam
	oscString
	oscEscape
	oscTooLong
	skippedString
	dcsString
	stateCount
)

// Parser holds the unfinished sequence. The zero value is ready to use.
// What it says about an event is valid until the next call of Next.
type Parser struct {
	Prefix       byte // one of < = > ?, or 0
	Intermediate byte // or 0
	Final        byte

	state   state
	last    uint8                 // index of the parameter being read
	colons  uint64                // bit i: parameter i follows a colon
	params  [maxParams + 1]uint16 // the extra one swallows any excess
	body    []byte
	offset  int64
	start   int64
	copyEnd int64
}

// Offset is the stream position just past the last byte consumed.
func (p *Parser) Offset() int64 { return p.offset }

// SetOffset renumbers the stream.
func (p *Parser) SetOffset(offset int64) {
	p.start += offset - p.offset
	p.offset = offset
}

// Start is the stream position of the sequence's ESC.
func (p *Parser) Start() int64 { return p.start }

// Body is the content of an OSC, DCS or Joined event.
func (p *Parser) Body() []byte { return p.body }

// CopyEnd is the stream position just past the last byte consumed of an OSC 52.
func (p *Parser) CopyEnd() int64 {
	if (p.state == oscString || p.state == oscEscape) && p.isCopy() {
		return p.offset
	}
	return p.copyEnd
}

func (p *Parser) isCopy() bool { return len(p.body) >= 3 && string(p.body[:3]) == "52;" }

// finishOSC takes the length of the input up to and with the terminator.
func (p *Parser) finishOSC(final byte, n int) (Event, int) {
	if p.isCopy() {
		p.copyEnd = p.offset + int64(n)
	}
	return p.finish(OSC, final), n
}

// Params lists a CSI's parameters: at least one, with 0 for an omitted one.
func (p *Parser) Params() []uint16 { return p.params[:min(p.last+1, maxParams)] }

// Param is parameter i, or fallback if that is omitted or 0.
func (p *Parser) Param(i, fallback int) int {
	if i > int(p.last) || p.params[i] == 0 {
		return fallback
	}
	return int(p.params[i])
}

// Subparams counts the parameters that colons attach to parameter i.
func (p *Parser) Subparams(i int) int {
	return bits.TrailingZeros32(^uint32(p.colons)>>(i+1) | 1<<(maxParams-1-i))
}

// Next consumes n bytes of data, which must not be empty, up to the end of
// the first event. Call it again with the rest, even when n is 0.
func (p *Parser) Next(data []byte) (event Event, n int) {
	switch p.state {
	case ground:
		switch b := data[0]; {
		case b >= ' ' && b != del:
			event, n = p.text(data)
		case b == esc && len(data) > 2 && data[1] == '[':
			p.beginEscape(0)
			event, n = p.csiEntry(data, 2)
		default:
			event, n = p.control(b, 0), 1
		}
	case partialRune:
		event, n = p.partialRune(data[0])
	case escape:
		event, n = p.escape(data[0]), 1
	case csiEntry:
		event, n = p.csiEntry(data, 0)
	case csiParam:
		event, n = p.csiParam(data, 0)
	case oscEscape:
		event, n = p.oscEscape(data[0])
	default:
		event, n = p.controlString(data)
	}
	p.offset += int64(n)
	return event, n
}

// control handles a C0 byte or DEL at index i of the input, outside strings.
func (p *Parser) control(b byte, i int) Event {
	switch b {
	case esc:
		p.beginEscape(i)
		return None
	case del:
		return None
	case can, sub:
		p.state = ground
	}
	p.Final = b
	return Control
}

func (p *Parser) beginEscape(i int) {
	p.state, p.start = escape, p.offset+int64(i)
	p.Prefix, p.Intermediate = 0, 0
	p.last, p.colons, p.params[0] = 0, 0, 0
	if cap(p.body) > keptBuffer {
		p.body = nil
	}
}

// printable is the length of the run before the first C0 byte or DEL.
func printable(data []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	n := 0
	for ; n+8 <= len(data); n += 8 {
		word := binary.LittleEndian.Uint64(data[n:])
		// In seven bits, adding one takes DEL to 0 and the C0 bytes to 1..0x20.
		// Adding 0x5f then carries into the top bit for all other bytes.
		shifted := (word&^highs + ones) &^ highs
		if found := ^(shifted + 0x5f*ones | word) & highs; found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	for n < len(data) && data[n] >= ' ' && data[n] != del {
		n++
	}
	return n
}

func (p *Parser) text(data []byte) (Event, int) {
	n := printable(data)
	if n < len(data) {
		return Text, n
	}
	for i := max(n-(utf8.UTFMax-1), 0); i < n; i++ {
		if utf8.FullRune(data[i:]) {
			continue
		}
		if i > 0 {
			return Text, i
		}
		p.state, p.body = partialRune, append(p.body[:0], data...)
		return None, n
	}
	return Text, n
}

func (p *Parser) partialRune(b byte) (Event, int) {
	n := 0
	if !utf8.RuneStart(b) {
		p.body, n = append(p.body, b), 1
		if !utf8.FullRune(p.body) {
			return None, n
		}
	}
	p.state = ground
	return Joined, n
}

func (p *Parser) escape(b byte) Event {
	switch {
	case b < ' ' || b == del:
		return p.control(b, 0)
	case b < '0':
		p.collect(b)
		return None
	case p.Intermediate != 0:
	case b == '[':
		p.state = csiEntry
		return None
	case b == ']':
		p.state, p.body = oscString, p.body[:0]
		return None
	case b == 'P':
		p.state, p.body = dcsString, p.body[:0]
		return None
	case b == 'X' || b == '^' || b == '_':
		p.state = skippedString
		return None
	}
	return p.finish(Escape, b)
}

func (p *Parser) collect(intermediate byte) {
	if p.Intermediate != 0 {
		intermediate = malformed
	}
	p.Intermediate = intermediate
}

func (p *Parser) finish(event Event, final byte) Event {
	p.state, p.Final = ground, final
	if p.Intermediate == malformed || final > del {
		return None
	}
	return event
}

func (p *Parser) csiEntry(data []byte, i int) (Event, int) {
	switch b := data[i]; {
	case b < ' ' || b == del:
		p.state = csiEntry
		return p.control(b, i), i + 1
	case b >= '<' && b <= '?':
		p.Prefix = b
		i++
	}
	p.state = csiParam
	return p.csiParam(data, i)
}

func (p *Parser) csiParam(data []byte, i int) (Event, int) {
	value := uint32(p.params[p.last])
	for ; i < len(data); i++ {
		b := data[i]
		if b-'0' <= 9 && p.Intermediate == 0 {
			value = min(value*10+uint32(b-'0'), maxValue)
			continue
		}
		p.params[p.last] = uint16(value)
		switch {
		case b >= '@' && b != del:
			return p.finish(CSI, b), i + 1
		case (b == ';' || b == ':') && p.Intermediate == 0:
			p.last, value = min(p.last+1, maxParams), 0
			if b == ':' {
				p.colons |= 1 << p.last
			}
		case b < ' ' || b == del:
			return p.control(b, i), i + 1
		case b < '0':
			p.collect(b)
		default:
			p.Intermediate = malformed
		}
	}
	p.params[p.last] = uint16(value)
	return None, i
}

func (p *Parser) controlString(data []byte) (Event, int) {
	n := printable(data)
	switch {
	case p.state == oscString:
		p.body = append(p.body, data[:min(n, MaxCopy+1)]...)
		if len(p.body) > MaxCopy || len(p.body) > MaxString && !p.isCopy() {
			p.state, p.body = oscTooLong, nil
		}
	case p.state == dcsString && len(p.body)+n > maxDCS:
		p.state, p.body = skippedString, nil
	case p.state == dcsString:
		p.body = append(p.body, data[:n]...)
	}
	if n == len(data) {
		return None, n
	}
	switch b := data[n]; {
	case b == bel && p.state == oscString:
		return p.finishOSC(b, n+1)
	case b == esc && p.state == oscString:
		p.state = oscEscape
	case b == esc && p.state == dcsString:
		body := p.body
		p.beginEscape(n)
		p.body = body
		return DCS, n + 1
	case b == esc:
		p.beginEscape(n)
	case b == can || b == sub || b == bel && p.state == oscTooLong:
		p.state = ground
	}
	return None, n + 1
}

func (p *Parser) oscEscape(b byte) (Event, int) {
	if b == '\\' {
		return p.finishOSC(b, 1)
	}
	p.beginEscape(-1)
	return None, 0
}

// Idle reports that no sequence or character has been begun and not finished.
func (p *Parser) Idle() bool { return p.state == ground }
