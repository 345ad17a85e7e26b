package main

// callRounds is enough for the median of a call of a few milliseconds to repeat within about 2%.
const callRounds = 300

func init() {
	register(measure{20, "call", "one CLI call that reads a screen, as a whole process", measureCall})
}

func measureCall(s *session) ([]row, error) {
	ours, theirs, err := s.startBoth()
	if err != nil {
		return nil, err
	}
	var trials []func() (float64, error)
	for _, srv := range []server{ours, theirs} {
		p, err := srv.openShell()
		if err != nil {
			return nil, err
		}
		trials = append(trials, s.screenCall(srv, p))
	}
	samples, err := interleave(s, s.calls(), trials...)
	if err != nil {
		return nil, err
	}
	return []row{versusTmux("One CLI call (`capture --screen`)", seconds, samples[0], samples[1], target{ratioToOther, atMost, 0.95})}, nil
}

// calls is how often to repeat something that takes milliseconds.
func (s *session) calls() int { return s.scaled(callRounds, 20) }
