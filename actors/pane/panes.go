package pane

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"tty7/actors/events"
	"tty7/actors/supervise"
	"tty7/internal/host/config"
	"tty7/internal/host/paths"
	"tty7/internal/layout/store"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

// Services are what panes lean on.
type Services struct {
	Dir    paths.Dir
	Config config.Config
	Keeper *keeper.Client
	Memory *ptyio.Memory
	Store  *store.Store
	Events *events.Bus
	// Left is called, off every actor, for a pane whose shell a person has exited.
	Left func(pane uint64)
}

// Panes is the handle of the actor that is every pane's parent. That is no layout actor, because a
// parent's restart stops its children.
type Panes struct {
	Services
	ref       *supervise.Ref
	archivist *supervise.Ref
	// byID holds each *Pane. Only the actor writes it, and a request finds its pane without a message.
	byID sync.Map
	// runs holds a *runClaim for each run's key.
	runs sync.Map
	// filing holds the ids of panes that are about to be in a tab, and so are no orphans.
	filing sync.Map
	// closing holds a channel for each pane that is being closed, which is closed when it has gone.
	closing  sync.Map
	count    atomic.Int64
	trimming atomic.Bool
	samplers chan struct{}
}

type (
	// starting comes before a process is started, whose end may be reported before it is adopted.
	starting struct{ id uint64 }
	// adopt starts a pane's actor.
	adopt struct{ pane *Pane }
	// disown takes a pane out of the list. It is answered by the pane, or nil if there is none.
	disown struct{ id uint64 }
	exited struct {
		id   uint64
		exit keeper.Exit
	}
)

type parent struct {
	*Panes
	self *supervise.Self
	// early holds the panes that are being started, with their ends if those have come.
	early map[uint64]*keeper.Exit
}

var parentKind = supervise.NewKind[parent]("panes").Resuming()

func init() {
	supervise.OnRequest(parentKind, (*parent).starting)
	supervise.OnNote(parentKind, (*parent).adopt)
	supervise.OnRequest(parentKind, (*parent).disown)
	supervise.OnNote(parentKind, (*parent).exited)
}

// Spawn starts the parent of all panes, with none yet.
func Spawn(root *supervise.Ref, services Services) (panes *Panes, err error) {
	panes = &Panes{Services: services, samplers: make(chan struct{}, maxSamplers)}
	if panes.archivist, err = spawnArchivist(root, services.Store); err != nil {
		return nil, err
	}
	panes.ref, err = parentKind.SpawnUnder(root, "", func(self *supervise.Self) *parent {
		return &parent{Panes: panes, self: self, early: map[uint64]*keeper.Exit{}}
	})
	return panes, err
}

// Find returns a pane that has not been closed or stopped.
func (ps *Panes) Find(id uint64) (*Pane, bool) {
	found, _ := ps.byID.Load(id)
	pane, ok := found.(*Pane)
	return pane, ok
}

// All lists those panes, by id.
func (ps *Panes) All() []*Pane {
	var all []*Pane
	for _, pane := range ps.byID.Range {
		all = append(all, pane.(*Pane))
	}
	slices.SortFunc(all, func(a, b *Pane) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

// Count is the number of those panes.
func (ps *Panes) Count() int { return int(ps.count.Load()) }

// Close hangs panes up and forgets them. It returns once their processes are gone.
func (ps *Panes) Close(ids ...uint64) {
	var all sync.WaitGroup
	for _, id := range ids {
		all.Go(func() { ps.close(id) })
	}
	all.Wait()
}

// beginClosing waits for any other closing of the pane, so that whoever closes it, or starts it
// again, sees its processes gone.
func (ps *Panes) beginClosing(id uint64) (done func()) {
	gone := make(chan struct{})
	for {
		other, busy := ps.closing.LoadOrStore(id, gone)
		if !busy {
			return func() { ps.closing.Delete(id); close(gone) }
		}
		<-other.(chan struct{})
	}
}

func (ps *Panes) close(id uint64) {
	defer ps.beginClosing(id)()
	pane, _ := supervise.Ask[*Pane](ps.ref, disown{id})
	ps.filing.Delete(id)
	if pane == nil {
		return
	}
	last, _ := await[Description](context.Background(), pane, describe{})
	pane.ref.Stop()
	<-pane.ref.Gone()
	if last.Facts.Live {
		ps.announce(last.Workspace, messages.PaneFacts{ID: id, Cwd: last.Facts.Cwd})
	}
	pane.reader.Stop()
	// The slot goes first: a server that finds a process with no slot closes it.
	pane.slot.Release()
	ps.runs.Delete(pane.runKey)
	_ = ps.Keeper.Close(id)
	_ = pane.master.Close()
}

// Filing lists the panes that are about to be in a tab.
func (ps *Panes) Filing() (ids []uint64) {
	for id := range ps.filing.Range {
		ids = append(ids, id.(uint64))
	}
	return ids
}

func (ps *Panes) announce(workspace string, facts messages.PaneFacts) {
	ps.Events.Publish(factsEvent(workspace, facts))
}

func (ps *Panes) lookAtKernel() (done func()) {
	ps.samplers <- struct{}{}
	return func() { <-ps.samplers }
}

func (p *parent) starting(s starting) (messages.Done, error) {
	_, begun := p.early[s.id]
	if _, running := p.Find(s.id); begun || running {
		return messages.Done{}, ErrRunning
	}
	if p.Count()+len(p.early) >= maxPanes {
		return messages.Done{}, messages.Failf("the limit of %d panes is reached; close some", maxPanes)
	}
	p.early[s.id] = nil
	return messages.Done{}, nil
}

func (p *parent) adopt(a adopt) {
	a.pane.spawn(p.self)
	if exit := cmp.Or(p.early[a.pane.ID], a.pane.exit.Load()); exit != nil {
		a.pane.processEnded(*exit)
	}
	delete(p.early, a.pane.ID)
	p.byID.Store(a.pane.ID, a.pane)
	p.count.Add(1)
}

func (p *parent) disown(d disown) (*Pane, error) {
	delete(p.early, d.id)
	pane, found := p.Find(d.id)
	if found {
		p.byID.Delete(d.id)
		p.count.Add(-1)
	}
	return pane, nil
}

func (p *parent) exited(e exited) {
	if pane, found := p.Find(e.id); found {
		pane.processEnded(e.exit)
	} else if _, begun := p.early[e.id]; begun {
		p.early[e.id] = &e.exit
	}
}
