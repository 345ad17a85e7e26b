package parser

import (
	"encoding/binary"
	"errors"
	"unicode/utf8"
)

// savedSequence is the fixed part of an unfinished sequence. The body follows.
type savedSequence struct {
	State                      state
	Prefix, Intermediate, Last uint8
	Colons                     uint64
	Start                      int64
	Params                     [maxParams + 1]uint16
}

var errBadState = errors.New("impossible parser state")

// AppendState appends what Restore needs to carry on at this very byte. An
// unfinished OSC that has passed MaxString is lost.
func (p *Parser) AppendState(dst []byte) []byte {
	dst = binary.AppendVarint(dst, p.offset)
	if p.state == ground {
		return dst
	}
	saved := savedSequence{State: p.state}
	if p.state != partialRune {
		saved = savedSequence{p.state, p.Prefix, p.Intermediate, p.last, p.colons, p.start, p.params}
		clear(saved.Params[p.last+1:])
	}
	hasBody := p.state == partialRune || p.state == oscString || p.state == oscEscape || p.state == dcsString
	if hasBody && len(p.body) > MaxString {
		saved.State, hasBody = oscTooLong, false
		if p.state == oscEscape {
			saved.State = escape
		}
	}
	dst, _ = binary.Append(dst, binary.LittleEndian, saved) // fails only for types without a fixed size
	if hasBody {
		dst = append(dst, p.body...)
	}
	return dst
}

// Restore reads the whole of data as the result of AppendState.
func Restore(data []byte) (Parser, error) {
	offset, n := binary.Varint(data)
	if n <= 0 {
		return Parser{}, errBadState
	}
	if data = data[n:]; len(data) == 0 {
		return Parser{offset: offset}, nil
	}
	var saved savedSequence
	n, err := binary.Decode(data, binary.LittleEndian, &saved)
	body := data[n:]
	if err != nil || saved.State >= stateCount || saved.Last > maxParams || len(body) > MaxString ||
		saved.State == partialRune && (len(body) == 0 || utf8.FullRune(body)) {
		return Parser{}, errBadState
	}
	if saved.State == skippedString && saved.Prefix == 'P' {
		saved.State, saved.Prefix = dcsString, 0 // as version 1 of the snapshot has it
	}
	return Parser{
		Prefix: saved.Prefix, Intermediate: saved.Intermediate,
		state: saved.State, last: saved.Last, colons: saved.Colons, params: saved.Params,
		body: append([]byte(nil), body...), offset: offset, start: saved.Start,
	}, nil
}
