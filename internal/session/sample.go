package session

import (
	"slices"
	"time"

	"tty7/messages"
	"tty7/ptyio/proc"
)

const (
	// Samples come quickly just after something happened, and then ever more slowly.
	minSamplePause = 2 * time.Millisecond
	maxSamplePause = 100 * time.Millisecond
	// sampleLife is how long a sample says anything about now.
	sampleLife = 3 * maxSamplePause
	// InputTime is how long a program must wait, and be quiet, to be waiting for input.
	InputTime = 20 * time.Millisecond
)

// A Sample is what the kernel said of a pane at one moment. It has only what was needed.
type Sample struct {
	// Epoch is the session's when the sample was ordered. If that has moved since, the sample is void.
	Epoch int64
	At    time.Time
	// Reading says that Foreground waits for input, and Alone that the pane's process has no child.
	Reading, LineMode, Alone bool
	Foreground               proc.Foreground
	Ports                    []proc.Port
	// Transparent and Relay are as package proc has them, and Last names the job's last process. They
	// are set only with Reading.
	Transparent bool
	Relay, Last string
	// NextWake, set only with Reading, is how soon the job may go on with no input, or zero for never.
	NextWake time.Duration
}

type samples struct {
	latest Sample
	// readingSince is the time of the first in an unbroken row of samples that found a reader.
	readingSince time.Time
}

// NextSample is when the next sample should be taken, if one is needed.
func (s *Session) NextSample() time.Time {
	latest := s.samples.latest
	pause := min(max(s.Now.Sub(s.lastStir)/4, minSamplePause), maxSamplePause)
	if latest.Reading {
		pause = min(pause, max(latest.At.Sub(s.samples.readingSince), settleTime))
	}
	return latest.At.Add(pause)
}

// Sampled takes a sample. All output that was read before it must have been parsed.
func (s *Session) Sampled(seen Sample) {
	// A program that reads between two writes of one operation is not yet done with its input.
	seen.Reading = seen.Reading && !s.Typing()
	previous, unbroken := s.recent()
	s.samples.latest = seen
	if _, valid := s.recent(); !valid || !seen.Reading {
		return
	}
	if !unbroken || !previous.Reading {
		s.samples.readingSince = seen.At
	}
	s.settle(seen, seen.At.Sub(s.samples.readingSince))
	if s.WantsInput(&Need{}) && s.InputWanted <= s.LastInput.Stamp {
		s.InputWanted = s.tick()
	}
}

// recent is the latest sample, if nothing has voided it.
func (s *Session) recent() (Sample, bool) {
	latest := s.samples.latest
	return latest, latest.Epoch == s.Epoch && s.Now.Sub(latest.At) < sampleLife
}

// WantsInput reports that a program, and not the shell at its prompt, can go no further without input.
func (s *Session) WantsInput(need *Need) bool { return s.programReads(need) && !s.pausing(need) }

// programReads reports that such a program would take input now.
func (s *Session) programReads(need *Need) bool {
	own := s.Prompt.Shells[0]
	if s.Exit != nil || own.Token != "" && own.Phase != Running && own.Phase != Starting {
		return false
	}
	seen, _ := s.recent()
	// Only marks can tell a shell's `read` from its prompt.
	atPrompt := s.IsShell() && own.Token == "" && seen.Foreground.Pid == s.Pid
	// Behind a relay only a shell's marks can tell.
	hidden := s.relayed(seen) && (s.Prompt.Depth() == 0 || !s.Prompt.Idle())
	need.Reading = need.Reading || atPrompt || hidden
	return s.readingQuietly(need) && !atPrompt && !hidden
}

// readingQuietly reports that something has been waiting for input, and printing nothing, for InputTime.
func (s *Session) readingQuietly(need *Need) bool {
	seen, valid := s.recent()
	if valid && seen.Reading && seen.At.Sub(s.samples.readingSince) >= InputTime && seen.At.Sub(s.LastOutput) >= InputTime {
		return true
	}
	need.Reading = true
	return false
}

// Alone reports that the pane's process has no child.
func (s *Session) Alone(need *Need) bool {
	seen, valid := s.recent()
	need.Alone = need.Alone || !valid || !seen.Alone
	return valid && seen.Alone
}

// ListensOn reports that there is such a Port.
func (s *Session) ListensOn(port int, need *Need) bool { return s.Port(port, need) != 0 }

// Port is this TCP port, or for messages.AnyPort the lowest, if a process of the pane listens
// on it. Otherwise it is 0.
func (s *Session) Port(port int, need *Need) int {
	seen, valid := s.recent()
	need.Ports = true
	if at := slices.IndexFunc(seen.Ports, func(p proc.Port) bool { return p.Port == port || port == messages.AnyPort }); valid && at >= 0 {
		return seen.Ports[at].Port
	}
	return 0
}
