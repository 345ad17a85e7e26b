package session

import (
	"time"

	"tty7/messages"
)

// This file decides whether, and after what pause, a pane's command is started again.

const (
	// MaxFailures is how many quick failures in a row end the restarts.
	MaxFailures = 10
	// A process that lived this long had started properly, so the count and the pause begin again.
	settledAfter = 10 * time.Second
	// The pause doubles with each quick exit. Ten of them take half a minute, which outlasts a port
	// that is still in use or a database that is still starting.
	firstPause = 100 * time.Millisecond
	maxPause   = 10 * time.Second
)

// RestartState is stored in the pane's record, so a restart that is due survives a crash of the server.
type RestartState struct {
	// Count is the restarts so far.
	Count int `msgpack:",omitempty"`
	// Pause is the last one, and Failures counts the quick failures in a row.
	Pause    time.Duration `msgpack:",omitempty"`
	Failures int           `msgpack:",omitempty"`
	// Due is when the command is to be started, in nanoseconds since 1970, or 0.
	Due int64 `msgpack:",omitempty"`
}

// CheckRestart refuses an unknown policy, and one for a pane with no command.
func CheckRestart(launch messages.Launch) error {
	switch launch.Restart {
	case "", messages.RestartNever:
	case messages.RestartOnFailure, messages.RestartAlways:
		if len(launch.Argv) == 0 {
			return messages.CauseUsage.Failf("only a command can be restarted, and a shell cannot; give one after --")
		}
	default:
		return messages.CauseUsage.Failf("unknown restart policy %q; use on-failure, always or never", launch.Restart)
	}
	return nil
}

// Restarts reports whether the policy ever restarts.
func Restarts(policy messages.RestartPolicy) bool {
	return policy == messages.RestartOnFailure || policy == messages.RestartAlways
}

// Exited is the state after a process has ended, or could not be started.
func (s RestartState) Exited(policy messages.RestartPolicy, failed bool, lived time.Duration, now time.Time) RestartState {
	next := RestartState{Count: s.Count}
	if !Restarts(policy) || !failed && policy == messages.RestartOnFailure {
		return next
	}
	next.Pause = firstPause
	if lived < settledAfter {
		next.Pause = min(max(2*s.Pause, firstPause), maxPause)
		if failed {
			next.Failures = s.Failures + 1
		}
	}
	if !next.GaveUp() {
		next.Due = now.Add(next.Pause).UnixNano()
	}
	return next
}

// GaveUp reports that the command has failed too often.
func (s RestartState) GaveUp() bool { return s.Failures >= MaxFailures }
