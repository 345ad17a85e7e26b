package session

import (
	"slices"
	"strings"
	"time"
)

const (
	// questionTime is how long a shell that is starting must be quiet, with a reader, to have asked
	// something. Until then it may be about to draw its prompt.
	questionTime = 500 * time.Millisecond
	// drainTime is that for a reader that shows no question, and may only be throwing input away.
	drainTime = 2 * time.Second
	// steadyTime is how long that reader must have been seen, so that output on its way has arrived.
	steadyTime = 100 * time.Millisecond
	// takeoverTime is how long a wrapper may take to start the shell that it stands for.
	takeoverTime = time.Second
	// maxQuestion bounds the line that is shown as a question.
	maxQuestion = 200
)

// A Startup is what keeps a shell from its first prompt, where waiting would not help.
type Startup struct {
	// Asking says that its start-up files wait for input, with Question as the screen's last line.
	Asking   bool
	Question string
	// Program is what they have put in the shell's place, or have given the whole screen.
	Program string
}

// Stuck reports that the shell will show no prompt by itself.
func (s *Session) Stuck(need *Need) (_ Startup, stuck bool) {
	if !s.Starting() || !s.Prompt.Marked() {
		return Startup{}, false
	}
	need.Reading = true
	fullScreen, front := s.Screen.Modes().AltScreen, s.foreground
	if s.replaced(front) && !isKnownShell(front.Name) && (fullScreen || s.Passed(s.LastInput.Launched.Add(takeoverTime), need)) {
		return Startup{Program: front.Name}, true
	}
	patience := questionTime
	if s.Screen.Cursor().Col == 0 && !fullScreen {
		patience = drainTime
	}
	if !s.Passed(s.QuietSince().Add(patience), need) {
		return Startup{}, false
	}
	seen, valid := s.recent()
	switch {
	case valid && seen.Reading && seen.At.Sub(s.samples.readingSince) >= steadyTime && s.Prompt.Obstacle == "":
		return Startup{Asking: true, Question: s.lastLine()}, true
	case valid && !seen.Reading && fullScreen:
		return Startup{Program: "a full-screen program"}, true
	}
	return Startup{}, false
}

// InputKnown reports that a wait has told its caller of the present request for input, or of the
// last line that was printed.
func (s *Session) InputKnown() bool {
	return s.InputWanted > s.LastInput.Stamp && s.Baseline >= s.InputWanted || s.Reported == s.Screen.Offset() && s.Reported > 0
}

func (s *Session) lastLine() string {
	for _, line := range slices.Backward(s.Screen.ScreenLines()) {
		if line = strings.TrimSpace(line); line != "" {
			return clip(line, maxQuestion)
		}
	}
	return ""
}

func isKnownShell(name string) bool {
	return slices.Contains(knownShells, strings.TrimRight(strings.TrimPrefix(name, "-"), "0123456789.-"))
}
