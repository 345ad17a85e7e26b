package session

import (
	"bytes"
	"slices"

	"tty7/internal/keys"
)

// maxKeyboards is more windows and pages than type into a pane between a key and its confirmation.
const maxKeyboards = 6

// Keys are some of what a person has typed. Offset counts the bytes that the Keyboard typed before them.
type Keys struct {
	Keyboard uint64
	Offset   int64
	Data     []byte
}

// Last is the last n bytes of the keys.
func (k Keys) Last(n int) Keys {
	skip := len(k.Data) - n
	return Keys{k.Keyboard, k.Offset + int64(skip), k.Data[skip:]}
}

// Person is what the record holds of the typing from windows and pages.
type Person struct {
	// Counts has the keyboard that typed last at its end.
	Counts []KeyCount `msgpack:",omitempty"`
	Stamp  uint64
	// Entered says that the last line to be ended was the person's.
	Entered bool
}

// A KeyCount is how many of a keyboard's bytes the terminal has been given.
type KeyCount struct {
	Keyboard uint64
	Typed    int64
}

// Typed is a keyboard's count, or 0 if it has none.
func (p Person) Typed(keyboard uint64) int64 {
	for _, count := range p.Counts {
		if count.Keyboard == keyboard {
			return count.Typed
		}
	}
	return 0
}

// TypedLast reports that no other keyboard has typed since this one.
func (p Person) TypedLast(keyboard uint64) bool {
	return len(p.Counts) > 0 && p.Counts[len(p.Counts)-1].Keyboard == keyboard
}

// Untyped is the part of the keys that is still to be written. A process that has ended takes none.
func (s *Session) Untyped(k Keys) Keys {
	if s.Exit != nil {
		return k.Last(0)
	}
	return k.Last(len(k.Data) - int(min(max(s.Person.Typed(k.Keyboard)-k.Offset, 0), int64(len(k.Data)))))
}

// CountKeys records that the first n bytes of the keys have been written.
func (s *Session) CountKeys(k Keys, n int) {
	others := slices.DeleteFunc(s.Person.Counts, func(count KeyCount) bool { return count.Keyboard == k.Keyboard })
	s.Person.Counts = append(others[max(0, len(others)+1-maxKeyboards):], KeyCount{k.Keyboard, k.Offset + int64(n)})
	s.Unsaved = true
}

// NoteKeys is NoteTyping for those of a person's keys that are still to be written.
func (s *Session) NoteKeys(k Keys) {
	if data := s.Untyped(k).Data; len(data) > 0 {
		entered := s.personEntered() || bytes.ContainsAny(keys.Plain(data), "\r\n\x04")
		s.NoteTyping(Typing{Data: data})
		s.Person.Stamp, s.Person.Entered = s.LastInput.Stamp, entered
	}
}

func (s *Session) personEntered() bool {
	return s.Person.Entered && s.Person.Stamp == s.LastInput.Stamp
}

// PersonLeft reports that a person has exited the pane's shell. Nobody is coming back to read it.
func (s *Session) PersonLeft() bool {
	return s.IsShell() && s.Exit != nil && s.Exit.Signal == 0 && s.personEntered()
}
