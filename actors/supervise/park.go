package supervise

import "context"

// This file is for an actor that keeps nothing across a restart, and yet has callers that wait and jobs that
// work for its state.

// Park holds a request back until Wake or a restart, and then delivers it again.
func (s *Self) Park(caller *Caller, request any) {
	if s.parked == nil {
		s.parked = map[*Caller]any{}
	}
	s.parked[caller] = request
}

// Wake delivers the parked requests again.
func (s *Self) Wake() {
	for caller, request := range s.parked {
		caller.Forward(s.Ref, request)
	}
	clear(s.parked)
}

// Incarnation ends when the actor's present state does: at its next restart, or when it stops.
func (s *Self) Incarnation() context.Context {
	if s.incarnation == nil {
		s.incarnation = &incarnation{}
		s.incarnation.Context, s.incarnation.end = context.WithCancel(s.life)
	}
	return s.incarnation
}

type incarnation struct {
	context.Context
	end context.CancelFunc
}

// reincarnate comes before each new state.
func (s *Self) reincarnate() {
	if s.incarnation != nil {
		s.incarnation.end()
		s.incarnation = nil
	}
	s.Wake()
}
