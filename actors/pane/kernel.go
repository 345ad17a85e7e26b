package pane

import (
	"context"
	"reflect"
	"time"

	"tty7/actors/internal/directory"
	"tty7/actors/internal/terminal"
	"tty7/actors/supervise"
	"tty7/internal/host/deadline"
	"tty7/internal/pane/prompt"
	"tty7/internal/pane/session"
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
	// described is the end of a directory.Describe, once the look has been taken.
	described struct{ AsKnown bool }
	// processContext is the start of a messages.ListProcesses, once the look has been taken.
	processContext struct{}
)

func init() {
	onNote((*actor).takeLook)
	onNote(func(a *actor, look session.Look) {
		a.parseSlice()
		if !a.Looked(look) {
			a.orderLook()
		}
	})
	onNote(func(a *actor, seen session.Sample) {
		end := a.slot.Log.End()
		a.parseSlice()
		if a.Screen.Offset() < end {
			seen.Reading, seen.Alone = false, false // Both speak of a moment that the session has not reached.
		}
		a.kernel.sampleOrdered = false
		a.Sampled(seen)
	})
	supervise.OnSubscription(kind, (*actor).describe)
	onSubscriptionUnless(always, func(a *actor, d described, _ *session.Need) any {
		if a.AgentChanging() && !d.AsKnown {
			return nil
		}
		return a.entry()
	})
	supervise.OnSubscription(kind, func(a *actor, _ messages.ListProcesses, caller *supervise.Caller) {
		a.afterLook(caller, processContext{})
	})
	supervise.OnSubscription(kind, (*actor).listProcesses)
	supervise.OnSubscription(kind, func(a *actor, _ messages.GetForeground, caller *supervise.Caller) {
		pty := a.terminal
		a.self.Serve(caller, func(context.Context) (any, error) { return pty.Foreground(), nil })
	})
	supervise.OnSubscription(kind, (*actor).describeWork)
}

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

func (a *actor) describe(request directory.Describe, caller *supervise.Caller) {
	if request.AsKnown {
		caller.Forward(a.self.Ref, described(request))
	} else {
		a.afterLook(caller, described{})
	}
}

func (a *actor) entry() directory.Entry {
	return directory.Entry{
		Actor: a.self.Ref, Row: directory.RowOf(a.id, &a.Record), Facts: a.Facts(), Agent: a.Agent, Pid: a.Pid, ExitCode: a.ExitCode(),
		Life: a.Life, Launch: a.started, Unfiled: a.Run != nil && !a.Run.Kept || a.LayoutLost,
		Followed: a.Followed(), MayBeUnfiled: a.Run != nil || a.LayoutLost, Certain: a.certain(), Stale: a.kernel.lookOrdered && !a.certain(),
	}
}

// list pushes the pane's entry to the directory, if it has changed.
func (a *actor) list() {
	if !a.unlisted {
		return
	}
	a.unlisted = false
	if entry := new(a.entry()); !reflect.DeepEqual(entry, a.listed) {
		a.listed = entry
		a.Directory.Actor.Tell(entry)
	}
}

func (a *actor) listProcesses(_ processContext, caller *supervise.Caller) {
	if a.Exit != nil {
		caller.Reply(messages.Processes{Context: messages.ProcessContext{LocalPty: true}})
		return
	}
	known := messages.ProcessContext{LocalPty: true, AtPrompt: a.Prompt.Top().Phase == prompt.Ready, BracketedPaste: a.Screen.Modes().BracketedPaste}
	pty, marked := a.terminal, a.Prompt.Marked() || !a.IsShell()
	a.self.Serve(caller, func(context.Context) (any, error) { return pty.Processes(known, marked), nil })
}

func (a *actor) describeWork(_ terminal.GetWork, caller *supervise.Caller) {
	work, pty := terminal.Work{Pane: a.id, Continuing: a.InputState().Continuing}, a.terminal
	a.self.Serve(caller, func(context.Context) (any, error) {
		work.Front, work.Silent, work.Relay = pty.Foreground(), proc.Silent(pty.Master), pty.Relay()
		return work, nil
	})
}
