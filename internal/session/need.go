package session

import (
	"time"
)

// A Need is what a condition lacks that no event would bring by itself.
type Need struct {
	// Facts that the kernel cannot push, and that are sampled for as long as they are needed.
	Reading, Alone, Ports bool
	// Alarm is the earliest time at which the clock alone changes an answer.
	Alarm time.Time
}

// Passed reports whether a time has come. If not, it notes the need to look again then.
func (s *Session) Passed(at time.Time, need *Need) bool {
	if !s.Now.Before(at) {
		return true
	}
	if need.Alarm.IsZero() || at.Before(need.Alarm) {
		need.Alarm = at
	}
	return false
}
