package pane

import (
	"context"

	"tty7/actors/events"
	"tty7/actors/index"
	"tty7/actors/recorder"
	"tty7/actors/supervise"
	"tty7/internal/config"
	"tty7/internal/host"
	"tty7/internal/store"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

// This file is the actor that is every pane's parent. It starts and ends their processes, and answers
// for those that have no actor. It has no state but its children and its queue, in which operations on
// one pane, one key or one name never overlap.
//
// Whoever owns a pane decides when it opens and closes: its workspace, or for a run its caller. Panes
// are not children of those, so that no trouble in the layout can stop one.

// Keeper is the part of keeper.Client that starts and ends processes. Tests have one that runs none.
type Keeper interface {
	Spawn(keeper.Spec) (keeper.Process, error)
	Close(pane uint64) error
	Release(pane uint64)
	Process(pane uint64) (keeper.Process, bool)
	Processes() []keeper.Process
	OnExit(report func(pane uint64, exit keeper.Exit))
}

// Services are what the panes and their parent work with. They never change once the parent has started.
type Services struct {
	Dir      host.Dir
	Config   config.Config
	Keeper   Keeper
	Memory   *ptyio.Memory
	Store    *store.Store
	Events   *events.Bus
	Index    index.Client
	Recorder recorder.Recorder
	// Ready is closed once the keeper has accepted this server. Until then it may go back to the build
	// before, so no snapshot is stored: that build might not read it.
	Ready  chan struct{}
	parent *supervise.Ref
}

// Parent is how jobs reach the actor.
type Parent struct{ services *Services }

type parentActor struct {
	*Services
	self     *supervise.Self
	trimming bool
}

var parentKind = supervise.NewKind("panes",
	// Requests that name no pane that has an actor.
	supervise.Task((*parentActor).run),
	supervise.Task((*parentActor).grep),
	supervise.Task((*parentActor).listRecordings),
	supervise.Task((*parentActor).removeRecording),
	supervise.Task((*parentActor).noProcesses),
	supervise.Request((*parentActor).waitOnClosed),
	recordingJob(handle.capture),
	recordingJob(handle.history),
	recordingJob(handle.sendScreen),
	recordingJob(handle.followOutput),
	recordingJob(handle.scrollback),
	recordingJob(handle.export),

	// Requests about a pane that no tab holds.
	supervise.Task((*parentActor).closeUnfiled),
	supervise.Subscription((*parentActor).renameUnfiled),

	// What workspaces and panes ask.
	supervise.Subscription((*parentActor).open),
	supervise.Subscription((*parentActor).respawn),
	supervise.Subscription((*parentActor).awaitClosed),
	supervise.Note((*parentActor).close),
	supervise.Note((*parentActor).closeAbandoned),
	supervise.Note((*parentActor).restart),
	supervise.Note((*parentActor).keepBudget),
	supervise.Note(func(a *parentActor, _ trimmed) { a.trimming = false }),
)

// SpawnParent starts the actor under the root, with no panes yet.
func SpawnParent(s Services) Parent {
	s.parent = parentKind.Spawn(s.Index.Root, "", func(self *supervise.Self) *parentActor { return &parentActor{Services: &s, self: self} })
	return Parent{&s}
}

// Actor is the parent's address.
func (p Parent) Actor() *supervise.Ref { return p.services.parent }

// find is nil for a pane that has no actor.
func (s *Services) find(pane uint64) *supervise.Ref { return paneKind.Child(s.parent, actorID(pane)) }

// groups keeps an operation apart from all others on these panes.
func groups(panes ...uint64) []string {
	names := make([]string, len(panes))
	for i, id := range panes {
		names[i] = actorID(id)
	}
	return names
}

// Relist has every pane send its entry to the root again, and waits for that as long as ctx lasts.
func (p Parent) Relist(ctx context.Context) {
	panes := paneKind.Children(p.Actor())
	for _, ref := range panes {
		ref.Tell(index.Announce{})
	}
	for _, ref := range panes {
		_, _ = supervise.Await[index.Entry](ctx, ref, index.Describe{AsKnown: true})
	}
}

func (a *parentActor) noProcesses(ctx context.Context, request messages.ListProcesses) (messages.Processes, error) {
	found, err := a.Index.Pane(ctx, request.Pane)
	if err == nil && found.Entry == nil {
		err = messages.NoPane(request.Pane)
	}
	return messages.Processes{}, err
}
