// Package actors is the server: the root actor, and an actor for each connection.
//
// A connection sends each request to the root, which resolves its address in the index, applies the guard,
// and forwards it to the actor whose table has it (route.go). That actor, or a job of it, answers the
// connection directly. The root's own table is in root.go.
package actors

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"tty7/actors/attachments"
	"tty7/actors/events"
	"tty7/actors/holders"
	"tty7/actors/labels"
	"tty7/actors/link"
	"tty7/actors/pane"
	"tty7/actors/ports"
	"tty7/actors/receipts"
	"tty7/actors/recorder"
	"tty7/actors/repository"
	"tty7/actors/supervise"
	"tty7/actors/triggers"
	"tty7/actors/workspace"
	"tty7/internal/config"
	"tty7/internal/host"
	"tty7/internal/logfile"
	"tty7/internal/recording"
	"tty7/internal/store"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
	"tty7/ptyio/proc"
	"tty7/vtgrid"
)

// A server is what every connection's job can reach: the addresses of actors, and what never changes.
type server struct {
	pane.Services
	// Keeper is the whole of what Services has a part of.
	Keeper     *keeper.Client
	log        *slog.Logger
	system     *supervise.System
	panes      pane.Parent
	workspaces workspace.Services
	// services are the actors that take the requests which no pane, tab or workspace does.
	services []*supervise.Ref
	links    *link.Links
	holders  holders.Holders
	labels   labels.Labels
	triggers triggers.Triggers
	started  time.Time
	notices  []string
	callers  atomic.Int64
	work     *inFlight
	sweeper  *time.Timer
	// notAccepting is closed when no more callers are accepted.
	notAccepting chan struct{}
	// serving ends when this server begins to leave.
	serving context.Context
	// quit ends Serve, once the work in flight is done.
	quit context.CancelFunc
}

// Serve is the server process, which a keeper has started. It returns when told to stop or restart.
func Serve(dir host.Dir) error {
	line, err := keeper.Connect(dir)
	if err != nil {
		return err
	}
	unsignalled, release := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer release()
	serving, quit := context.WithCancel(unsignalled)
	defer quit()
	s := &server{
		Services: pane.Services{Dir: dir, Keeper: line}, Keeper: line, log: logfile.Open(dir.Log()), started: time.Now(),
		work: newInFlight(), sweeper: newSweeper(), notAccepting: make(chan struct{}), serving: serving, quit: quit,
	}
	if err := s.open(); err != nil {
		if line.Fail(err); line.Origin().Failures >= maxFailures {
			refuseQueued(line, err)
		}
		return err
	}
	files := listOwnFiles(dir)
	line.Ready()
	s.panes.SetReady()
	s.log.Info("serving", "pid", os.Getpid(), "build", host.Version(), "panes", line.Held())
	s.Index.Root.Job(func(context.Context) { s.accept() })
	s.Index.Root.Job(func(context.Context) { s.watchFiles(files) })
	<-serving.Done()

	// None of this is needed to be safe: it only spares callers an unknown outcome, and leaves the
	// database whole in one file.
	s.stopAccepting()
	if unsignalled.Err() != nil {
		_ = s.Index.Freeze()
	}
	s.work.drain()
	defer s.Memory.StopTyping()
	s.panes.SealRecordings()
	_ = s.Index.Save()
	return s.closeStore(files)
}

func (s *server) open() (err error) {
	var slots []*ptyio.Slot
	if s.Memory, slots, err = ptyio.OpenMemory(s.Keeper.Memory()); err != nil {
		return err
	}
	if err := s.loadSettings(); err != nil {
		return err
	}
	s.notices = append(s.notices, proc.Lacking()...)
	if s.Store, err = store.Open(s.Dir.Database()); err != nil {
		return err
	}
	if s.Store.SetAside != "" {
		s.notice("the database was damaged, so the layout starts empty; the old one is kept as %s", s.Store.SetAside)
	}
	if s.Keeper.Origin().First {
		era, err := s.Store.NextEra()
		if err != nil {
			return err
		}
		events.Begin(s.Memory, era)
	}
	return s.spawnActors(slots)
}

// spawnActors also takes up the panes in the slots that an earlier server left.
func (s *server) spawnActors(slots []*ptyio.Slot) error {
	s.system = supervise.NewSystem(s.log)
	s.spawnRoot()
	root := s.Index.Root
	stored, err := s.Store.Receipts()
	if err != nil {
		return err
	}
	var unfinished map[string]bool
	s.Index.Receipts, unfinished = receipts.Spawn(root, s.Memory, stored)
	s.Events = events.Spawn(root, s.Memory)
	s.holders = holders.Spawn(s.Index, s.Events)
	key, keyIsNew, err := s.Memory.Secret()
	if err != nil {
		return err
	}
	if s.labels, err = labels.Spawn(root, s.Store, key, keyIsNew); err != nil {
		return err
	}
	limits := recording.Limits{Total: s.Config.RecordTotal, Age: time.Duration(s.Config.RecordDays) * 24 * time.Hour}
	s.Ready = make(chan struct{})
	s.Recorder = recorder.Spawn(s.Index, s.Dir.Recordings(), limits, s.Memory, s.Ready)
	s.panes = pane.SpawnParent(s.Services)
	s.links = link.Spawn(s.Index, s.Store)
	s.workspaces = workspace.Services{Store: s.Store, Events: s.Events, Panes: s.panes, Index: s.Index}
	s.services = []*supervise.Ref{s.panes.Actor(), root, s.Events.Actor, s.holders.Actor, s.labels.Actor, s.links.Actor}
	allotter := ports.Spawn(root, s.Store)
	s.services = append(s.services, workspace.SpawnProjects(&s.workspaces, allotter),
		repository.Spawn(repository.Services{Server: string(s.Dir), Store: s.Store, Index: s.Index, Ports: allotter}))
	s.services = append(s.services, attachments.Spawn(s.Index, s.Dir.Attachments(), s.holdsProcess))
	latest, _ := s.Events.Latest()
	forTriggers := triggers.Services{Dir: s.Dir, Store: s.Store, Links: s.links, Serving: s.serving, Key: key, KeyIsNew: keyIsNew}
	if s.triggers, err = triggers.Spawn(root, forTriggers, s.Config.On, latest); err != nil {
		return err
	}
	return s.panes.Recover(slots, unfinished)
}

func (s *server) holdsProcess(pane uint64) bool {
	_, held := s.Keeper.Process(pane)
	return held
}

func (s *server) notice(format string, args ...any) {
	s.notices = append(s.notices, fmt.Sprintf(format, args...))
	s.log.Warn(s.notices[len(s.notices)-1])
}

// Compatibility is what a build must share with the running one to take its panes over.
type Compatibility struct {
	Keeper int `json:"keeper"`
	Memory int `json:"memory"`
	Wire   int `json:"wire"`
	// Snapshot is the newest version that the build reads. One that reads only the first leaves it out.
	Snapshot int `json:"snapshot"`
}

// Check gives this build's Compatibility, or the reason why it could not serve dir.
func Check(dir host.Dir) (Compatibility, error) {
	_, err := config.Load(dir.Config())
	return compatibility, errors.Join(err, store.Check(dir.Database()))
}

var compatibility = Compatibility{Keeper: keeper.ProtocolVersion, Memory: ptyio.MemoryVersion, Wire: messages.Version, Snapshot: vtgrid.SnapshotVersion}
