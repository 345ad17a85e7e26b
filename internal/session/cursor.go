package session

import (
	"slices"

	"tty7/internal/agent"
)

const (
	// lineMark tells a mark that is an offset, after a line that a wait found, from one that is a
	// reading of the clock. To a client both are just a number to hand back.
	lineMark = 1 << 62
	// maxMoments is how many are kept before those that date nothing are dropped.
	maxMoments = 12
)

// A Moment is the first reading of the clock at some offset of the output.
type Moment struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // It is how msgpack is told.
	Clock    uint64
	Offset   int64
}

// LineMark is the mark for a line that ends at offset.
func LineMark(offset int64) uint64 { return lineMark | uint64(offset) }

// MoveMark commits to a wait's answer.
func (s *Session) MoveMark(to uint64) {
	if to&lineMark == 0 {
		s.MoveBaseline(to)
		return
	}
	s.Reported, s.Unsaved = max(s.Reported, min(int64(to&^lineMark), s.Screen.Offset())), true
}

// ClockAt is the last reading of the clock before the output went past a cursor.
func (s *Session) ClockAt(cursor int64) uint64 {
	if at := slices.IndexFunc(s.Moments, func(m Moment) bool { return m.Offset > cursor }); at >= 0 {
		return s.Moments[at].Clock - 1
	}
	return s.Clock
}

// noteMoment follows each tick.
func (s *Session) noteMoment() {
	if s.Screen == nil || len(s.Moments) > 0 && s.Moments[len(s.Moments)-1].Offset == s.Screen.Offset() {
		return
	}
	if len(s.Moments) >= maxMoments {
		s.dropMoments()
	}
	s.Moments = append(s.Moments, Moment{Clock: s.Clock, Offset: s.Screen.Offset()})
}

// dropMoments keeps those at which a state that a wait can ask about was entered.
func (s *Session) dropMoments() {
	readings := []uint64{s.Freed, s.InputWanted, s.AgentLeft}
	for _, status := range []agent.Status{agent.Idle, agent.Working, agent.Waiting, agent.Done} {
		readings = append(readings, uint64(s.Agent.Entered.Of(status)))
	}
	for _, signal := range s.Signals {
		readings = append(readings, signal.Stamp)
	}
	var kept []Moment
	for i, moment := range s.Moments {
		within := func(reading uint64) bool {
			return reading >= moment.Clock && (i == len(s.Moments)-1 || reading < s.Moments[i+1].Clock)
		}
		if slices.ContainsFunc(readings, within) {
			kept = append(kept, moment)
		}
	}
	s.Moments = kept
}
