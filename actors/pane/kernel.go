package pane

import (
	"context"
	"reflect"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio/proc"
)

// A change of foreground program comes with output. It is looked for this long after, and more
// rarely while the output goes on.
const (
	lookPause     = 50 * time.Millisecond
	busyLookPause = 250 * time.Millisecond
)

// kernelState says which questions to the kernel are on their way.
type kernelState struct {
	sampleOrdered, lookOrdered bool
	lastLook                   time.Time
}

type (
	lookDue struct{}
	// described is the end of a index.Describe, once the look has been taken.
	described struct{ AsKnown bool }
	// processContext is the start of a messages.ListProcesses, once the look has been taken.
	processContext struct{}
)

// orderSample orders one, if one is needed.
func (a *actor) orderSample(need session.Need) {
	if a.kernel.sampleOrdered || a.Exit != nil || !need.Reading && !need.Alone && !need.Ports {
		return
	}
	a.kernel.sampleOrdered = true
	self, pty, reader, epoch, due := a.self.Ref, a.terminal, a.reader, a.Epoch, a.NextSample()
	self.Job(func(ctx context.Context) {
		if deadline.Sleep(ctx, due) == nil {
			seen := pty.Sample(epoch, need)
			// A child that has just ended may have left its last words in the terminal.
			seen.Alone = seen.Alone && reader.CaughtUp()
			self.Tell(seen)
		}
	})
}

func (a *actor) orderLook() {
	if !a.kernel.lookOrdered && a.Exit == nil {
		a.kernel.lookOrdered, a.unlisted = true, true
		a.self.TellAfter(max(lookPause, busyLookPause-time.Since(a.kernel.lastLook)), lookDue{})
	}
}

func (a *actor) takeLook(lookDue) {
	a.kernel.lookOrdered, a.kernel.lastLook, a.unlisted = false, a.Now, true
	if a.certain() {
		a.PublishFacts()
		return
	}
	self, pty, epoch := a.self.Ref, a.terminal, a.Epoch
	self.Job(func(context.Context) { self.Tell(pty.Look(epoch)) })
}

func (a *actor) looked(look session.Look) {
	a.parseSlice()
	if !a.Looked(look) {
		a.orderLook()
	}
}

func (a *actor) sampled(seen session.Sample) {
	end := a.slot.Log.End()
	a.parseSlice()
	if a.Screen.Offset() < end {
		seen.Reading, seen.Alone = false, false // Both speak of a moment that the session has not reached.
	}
	a.kernel.sampleOrdered = false
	a.Sampled(seen)
}

// certain reports that a look at the kernel could add nothing.
func (a *actor) certain() bool { return a.Exit != nil || a.ShellHasTerminal() }

// afterLook has a caller make another request of this actor, once the foreground is known.
func (a *actor) afterLook(caller *supervise.Caller, request any) {
	a.parseSlice()
	self, pty, epoch := a.self.Ref, a.terminal, a.Epoch
	if a.certain() {
		caller.Forward(self, request)
		return
	}
	self.Job(func(context.Context) {
		defer caller.Forward(self, request)
		self.Tell(pty.Look(epoch))
	})
}

func (a *actor) describe(request index.Describe, caller *supervise.Caller) {
	if request.AsKnown {
		caller.Forward(a.self.Ref, described(request))
	} else {
		a.afterLook(caller, described{})
	}
}

func (a *actor) described(d described, _ *session.Need) any {
	if a.AgentChanging() && !d.AsKnown {
		return nil
	}
	return a.entry()
}

func (a *actor) entry() index.Entry {
	entry := index.Entry{
		Actor: a.self.Ref, Row: index.RowOf(a.id, &a.Record), Facts: a.Facts(), Agent: a.Agent, Pid: a.Pid, ExitCode: a.ExitCode(),
		Lineage: a.Lineage, Key: a.Life.Key, Theme: a.Theme, Life: a.Life, Launch: a.started,
		Followed: a.Followed(), MayBeUnfiled: a.Run != nil || a.LayoutLost, Certain: a.certain(), Stale: a.kernel.lookOrdered && !a.certain(),
	}
	if a.Run != nil {
		entry.Key = a.Run.Key
	}
	return entry
}

func (a *actor) relist(index.Announce) (messages.Done, error) {
	a.listed, a.unlisted = nil, true
	return messages.Done{}, nil
}

// list pushes the pane's entry to the index, if it has changed.
func (a *actor) list() {
	if !a.unlisted {
		return
	}
	a.unlisted = false
	if entry := new(a.entry()); !reflect.DeepEqual(entry, a.listed) {
		a.listed = entry
		a.Index.Root.Tell(entry)
	}
}

func (a *actor) foreground(_ messages.GetForeground, caller *supervise.Caller) {
	pty := a.terminal
	a.self.Serve(caller, func(context.Context) (any, error) { return pty.Foreground(), nil })
}

func (a *actor) listProcesses(_ messages.ListProcesses, caller *supervise.Caller) {
	a.afterLook(caller, processContext{})
}

func (a *actor) describeProcesses(_ processContext, caller *supervise.Caller) {
	if a.Exit != nil {
		caller.Reply(messages.Processes{Context: messages.ProcessContext{LocalPty: true}})
		return
	}
	known := messages.ProcessContext{LocalPty: true, AtPrompt: a.Prompt.Top().Phase == session.Ready, BracketedPaste: a.Screen.Modes().BracketedPaste}
	pty, marked := a.terminal, a.Prompt.Marked() || !a.IsShell()
	a.self.Serve(caller, func(context.Context) (any, error) { return pty.Processes(known, marked), nil })
}

func (a *actor) describeWork(_ getActivity, caller *supervise.Caller) {
	work, pty := activity{Pane: a.id, Continuing: a.InputState().Continuing}, a.terminal
	a.self.Serve(caller, func(context.Context) (any, error) {
		work.Front, work.Silent, work.Relay = pty.Foreground(), proc.Silent(pty.Master), pty.Relay()
		work.Editing = !proc.LineMode(pty.Master)
		return work, nil
	})
}
