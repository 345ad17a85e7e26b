package agent

import (
	"cmp"
	"slices"
)

// Candidate is a pane that runs the agent whose hook is being routed.
type Candidate struct {
	Pane  uint64
	Dir   string // the pane's directory
	State State
}

// Route finds the pane that a hook is about, for an agent whose sessions share a
// daemon. That daemon is a child of the first session, so own, the pane that the
// hook descends from, and named, the one in its environment, prove little. Zero is no pane.
func Route(signal Signal, panes []Candidate, own, named uint64) uint64 {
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
	panes = slices.DeleteFunc(slices.Clone(panes), ownsHooks)
	// A session is new to us only once its first turn is under way. So a pane that
	// says it is at rest did not send this; a session outside tty7 may have.
	panes = slices.DeleteFunc(panes, func(c Candidate) bool { return c.State.Source == SourceReport && !c.State.Memory.InTurn })
	prefer := func(wanted func(Candidate) bool) {
		if slices.ContainsFunc(panes, wanted) {
			panes = slices.DeleteFunc(panes, func(c Candidate) bool { return !wanted(c) })
		}
	}
	prefer(func(c Candidate) bool { return signal.Cwd != "" && (c.Dir == signal.Cwd || c.State.Cwd == signal.Cwd) })
	prefer(func(c Candidate) bool { return (c.State.SessionID != "") == (signal.Reason == "clear") })
	prefer(func(c Candidate) bool { return c.State.Source == SourceReport })
	if len(panes) > 0 && panes[0].State.Source == SourceReport {
		// Hooks come in the order in which the turns began.
		return slices.MinFunc(panes, func(a, b Candidate) int { return cmp.Compare(a.State.Since, b.State.Since) }).Pane
	}
	prefer(func(c Candidate) bool { return c.Pane == cmp.Or(own, named) })
	if len(panes) != 1 {
		return 0
	}
	return panes[0].Pane
}
