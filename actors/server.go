// Package actors is the server: the root actor, and an actor for each connection.
//
// A connection sends each request to the root, which resolves its address and applies the guard.
// The root then forwards it to the pane or workspace that owns the work. A request that streams or
// only reads comes back instead, as a permit for a job of the connection. Each file of requests
// registers its own, with the functions of routes.go.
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

	"tty7/actors/events"
	"tty7/actors/holders"
	"tty7/actors/internal/directory"
	"tty7/actors/internal/labels"
	"tty7/actors/internal/panes"
	"tty7/actors/internal/triggers"
	"tty7/actors/layout"
	"tty7/actors/links"
	"tty7/actors/supervise"
	"tty7/internal/host/build"
	"tty7/internal/host/config"
	"tty7/internal/host/logfile"
	"tty7/internal/host/paths"
	"tty7/internal/layout/store"
	"tty7/internal/pane/shell"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
	"tty7/ptyio/proc"
)

// A server is what every connection's job can reach: the addresses of actors, and what never changes.
type server struct {
	panes.Services
	// Keeper is the whole of what Services has a part of.
	Keeper   *keeper.Client
	log      *slog.Logger
	system   *supervise.System
	panes    panes.Parent
	links    *links.Links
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
func Serve(dir paths.Dir) error {
	line, err := keeper.Connect(dir)
	if err != nil {
		return err
	}
	unsignalled, release := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer release()
	serving, quit := context.WithCancel(unsignalled)
	defer quit()
	s := &server{
		Services: panes.Services{Dir: dir, Keeper: line}, Keeper: line, log: logfile.Open(dir.Log()), started: time.Now(),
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
	s.log.Info("serving", "pid", os.Getpid(), "build", build.Version(), "panes", line.Held())
	s.Root.Job(func(context.Context) { s.accept() })
	s.Root.Job(func(context.Context) { s.watchFiles(files) })
	<-serving.Done()

	// None of this is needed to be safe: it only spares callers an unknown outcome, and leaves the
	// database whole in one file.
	s.stopAccepting()
	if unsignalled.Err() != nil {
		_ = s.Directory.Freeze()
	}
	s.work.drain()
	s.panes.Recorder.SealAll()
	_ = s.Directory.Save(context.Background())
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
	if err := shell.Install(s.Dir.Scripts()); err != nil {
		s.notice("new shells may send no prompt marks: %v", err)
	}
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
	if err := s.spawnActors(); err != nil {
		return err
	}
	return s.panes.Recover(s.Services, slots)
}

func (s *server) spawnActors() (err error) {
	s.system = supervise.NewSystem(s.log)
	services := &layout.Services{Store: s.Store}
	s.Root = spawnRoot(s.system, services)
	if s.Events, err = events.Spawn(s.Root, s.Memory); err != nil {
		return err
	}
	if s.holders, err = holders.Spawn(s.Root, s.Events); err != nil {
		return err
	}
	key, keyIsNew, err := s.Memory.Secret()
	if err != nil {
		return err
	}
	if s.labels, err = labels.Spawn(s.Root, s.Store, key, keyIsNew); err != nil {
		return err
	}
	if s.Directory, err = directory.Spawn(s.Root, s.Store); err != nil {
		return err
	}
	if s.panes, err = panes.Spawn(s.Services); err != nil {
		return err
	}
	if s.links, err = links.Spawn(s.Root, s.Store); err != nil {
		return err
	}
	if s.triggers, err = triggers.Spawn(s.Root, s.Dir, s.Config.On, s.Events, s.links); err != nil {
		return err
	}
	services.Events, services.Panes, services.Directory, services.Root = s.Events, s.panes, s.Directory, s.Root
	_, err = supervise.Ask[messages.Done](s.Root, spawnWorkspaces{})
	return err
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
}

// Check gives this build's Compatibility, or the reason why it could not serve dir.
func Check(dir paths.Dir) (Compatibility, error) {
	_, err := config.Load(dir.Config())
	return compatibility, errors.Join(err, store.Check(dir.Database()))
}

var compatibility = Compatibility{Keeper: keeper.ProtocolVersion, Memory: ptyio.MemoryVersion, Wire: messages.Version}
