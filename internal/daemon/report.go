package daemon

import (
	"errors"
	"os"
	"syscall"
)

// A keeper that Start launched finds reportVariable set, and writes to
// reportFd one of these words or the reason for its failure.
const (
	reportVariable = "TTY7_REPORT_START"
	reportFd       = 3
	readyReport    = "ready"
	runningReport  = "running"
)

// ErrRunning is a keeper's answer when another holds the lock.
var ErrRunning = errors.New("a server is already running; stop it with `tty7 server stop`")

// Starter is the keeper's line to the call of Start that launched it, if one did.
type Starter struct{ pipe *os.File }

// FindStarter takes the line over, so that no child inherits it.
func FindStarter() *Starter {
	if os.Getenv(reportVariable) == "" {
		return &Starter{}
	}
	os.Unsetenv(reportVariable)
	syscall.CloseOnExec(reportFd)
	return &Starter{pipe: os.NewFile(reportFd, "starter")}
}

// Waiting reports that a call of Start launched this keeper, which so runs in the background.
func (s *Starter) Waiting() bool { return s.pipe != nil }

// Report lets Start return: nil says that the server is ready. Only the first report counts.
func (s *Starter) Report(outcome error) {
	if s.pipe == nil {
		return
	}
	report := readyReport
	if errors.Is(outcome, ErrRunning) {
		report = runningReport
	} else if outcome != nil {
		report = outcome.Error()
	}
	_, _ = s.pipe.WriteString(report) // The starter may have been interrupted.
	s.pipe.Close()
	s.pipe = nil
}
