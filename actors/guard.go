package actors

import (
	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/config"
	"tty7/internal/layout"
	"tty7/messages"
	"tty7/ptyio/proc"
)

// maxAncestors bounds the search for the agent that a caller descends from.
const maxAncestors = 64

// identify finds out what the guard needs to know of a caller, since the root must not wait for the kernel.
func (p *peer) identify(origin *supervise.Origin, header messages.Header, request messages.Message) {
	traits, _ := messages.TraitsOf(request)
	// One that names nothing may still change panes, in its steps.
	changes := traits.Touches.Access == messages.Changes || traits.Touches.Scope == messages.ScopeNone && traits.Repeat == messages.Keyed
	stop, _ := request.(messages.StopServer)
	switch {
	case p.Config.Guard == config.GuardAll:
		origin.Guarded = origin.Pane() != 0
	case p.Config.Guard == config.GuardAgents && changes && !header.NotMine && !stop.NotMine:
		origin.Guarded = origin.Pane() != 0 && p.findAgent()
	}
}

// findAgent reports whether the caller, which is in a pane, descends from a recognised agent.
func (p *peer) findAgent() bool {
	for pid, depth := p.origin.Pid, 0; pid > 1 && depth < maxAncestors && !p.origin.Relayed; depth++ {
		if _, isAgent := agent.Recognise(proc.Argv(pid), p.Config.AgentCommands); isAgent {
			return true
		}
		pid, _ = proc.Parent(pid)
	}
	if p.ancestorPane(&p.origin) != 0 {
		return false
	}
	// A job that has left its session, or a call over a link, is judged by what runs in its pane.
	found, err := p.Index.Pane(p.ctx, p.origin.Pane())
	return err == nil && found.Entry != nil && found.Agent.LaunchArgv != nil
}

// isForeign reports that `guard = true` lets the caller only read the pane that is its target.
func (r *root) isForeign(target messages.Target, origin *supervise.Origin) bool {
	return r.Config.Guard == config.GuardAll && origin.Guarded && r.isOthers(target, origin.Pane())
}

func (r *root) isOthers(target messages.Target, caller uint64) bool {
	return target.Scope == messages.ScopePane && r.known.Pane(target.Pane).Entry != nil && !r.known.Owns(caller, target.Pane)
}

// guard lets a guarded caller change only its own pane and those that descend from it, and a tab or a
// workspace only if its tabs hold no others. An agent may still arrange them all.
func (r *root) guard(target messages.Target, tabs []*layout.Tab, origin *supervise.Origin) error {
	least, advice := messages.Changes, "if the user asked for this, add --not-mine"
	if r.Config.Guard == config.GuardAll {
		least, advice = messages.Arranges, "`tty7 pane ls --mine` lists the panes that are yours"
	}
	if !origin.Guarded || target.Access < least {
		return nil
	}
	caller, touched := origin.Pane(), layout.Panes(tabs...)
	if target.Scope == messages.ScopeServer {
		return messages.CauseNotYours.Failf("guard is on, so the server cannot be stopped from pane %%%d; %s", caller, advice)
	}
	if r.isOthers(target, caller) {
		touched = []uint64{target.Pane}
	}
	for _, id := range touched {
		if !r.known.Owns(caller, id) {
			return messages.CauseNotYours.Failf("guard is on, and pane %%%d was not made from pane %%%d; %s", id, caller, advice)
		}
	}
	return nil
}
