package session

import (
	"time"

	"tty7/messages"
)

// RelayQuiet is how long a relay must be quiet before the program behind it is no longer waited for.
const RelayQuiet = time.Second

// Responded reports that the pane has done all that it will with what was typed, how it stands, and
// the clock's reading when it came to that.
func (s *Session) Responded(need *Need) (_ messages.State, entered uint64, done bool) {
	switch {
	case s.Exit != nil:
		return messages.StateExit, 0, true
	case s.Typing():
	case s.AtPrompt(need):
		return messages.StateFree, s.Freed, s.Reacted(need)
	case s.WantsInput(need):
		return messages.StateInput, s.InputWanted, true
	case s.InputState().Continuing:
		return messages.StateInput, 0, s.readingQuietly(need)
	case s.Hidden(RelayQuiet, need) != "":
		return messages.StateSettled, 0, true
	}
	return "", 0, false
}

// ResponseEnd is where the answer to input at a cursor ends: before the prompt, if one has come back.
func (s *Session) ResponseEnd(cursor int64) int64 {
	if s.Prompt.Marked() && s.editing() && s.LastEnd >= cursor {
		return s.LastEnd
	}
	return s.Screen.Offset()
}

// Return notes that a caller has been given the output up to an offset.
func (s *Session) Return(offset int64) {
	if offset = min(offset, s.Screen.Offset()); s.Returned == nil || offset > *s.Returned {
		s.Returned, s.Unsaved = &offset, true
	}
}
