package agent

import (
	"cmp"
	"slices"
	"time"
)

// submitTime, in milliseconds, is how long after an Enter a turn may have begun without its report being here.
const submitTime = 2_000

// Candidate is a pane that runs the agent whose hook is being routed.
type Candidate struct {
	Pane  uint64
	Dir   string // the pane's directory
	State State
}

// Route finds the pane that a hook is about, for an agent whose sessions share a daemon. That daemon is
// a child of the first session, so own, the pane that the hook descends from, and named, the one in its
// environment, prove little. It gives 0 where it could be either of two, since a guess would swap their replies.
func Route(signal Signal, panes []Candidate, own, named uint64, now time.Time) uint64 {
	ownsHooks := func(c Candidate) bool { return slices.Contains(c.State.LaunchArgv, "--no-daemon") }
	for _, c := range panes {
		if signal.SessionID != "" && c.State.SessionID == signal.SessionID {
			return c.Pane
		}
	}
	at := slices.IndexFunc(panes, func(c Candidate) bool { return c.Pane == own })
	if own != 0 && (at < 0 || ownsHooks(panes[at])) {
		return own
	}
	// A session is new to us only once a turn is under way. So a pane that is at rest did not send this,
	// nor one whose own session has told of its turn. A session outside tty7 may have.
	panes = slices.DeleteFunc(slices.Clone(panes), func(c Candidate) bool {
		known := c.State.Memory
		begun := known.InTurn || now.UnixMilli()-known.Submitted < submitTime
		return ownsHooks(c) || c.State.Source == SourceReport && (!begun || known.InTurn && known.Heard)
	})
	prefer := func(wanted func(Candidate) bool) {
		if slices.ContainsFunc(panes, wanted) {
			panes = slices.DeleteFunc(panes, func(c Candidate) bool { return !wanted(c) })
		}
	}
	prefer(func(c Candidate) bool { return signal.Cwd != "" && (c.Dir == signal.Cwd || c.State.Cwd == signal.Cwd) })
	prefer(func(c Candidate) bool { return c.State.Source == SourceReport })
	if len(panes) > 0 && panes[0].State.Source != SourceReport { // An older Codex, which reports no turns.
		prefer(func(c Candidate) bool { return (c.State.SessionID != "") == (signal.Reason == "clear") })
		prefer(func(c Candidate) bool { return c.Pane == cmp.Or(own, named) })
	}
	prefer(func(c Candidate) bool { return signal.Said != 0 && signal.Said == c.State.said() })
	if len(panes) != 1 {
		return 0
	}
	return panes[0].Pane
}

// said is the fingerprint of the last message: the text that was typed, or else the task that it was started with.
func (s State) said() uint64 {
	if s.Memory.Said == 0 && len(s.LaunchArgv) > 0 {
		return Fingerprint(s.LaunchArgv[len(s.LaunchArgv)-1])
	}
	return s.Memory.Said
}
