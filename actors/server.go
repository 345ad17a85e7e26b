// Package actors is the server: the root actor, an actor for each connection, and a handler for
// each request.
//
// A handler is a job. It runs in a goroutine of its own, asks the pane, layout and events actors
// for what it needs, and may take as long as it likes. Each file of handlers registers its own.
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
	"tty7/actors/layout"
	"tty7/actors/links"
	"tty7/actors/pane"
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
)

// A server is what every handler can reach.
type server struct {
	pane.Services
	log     *slog.Logger
	system  *supervise.System
	root    *supervise.Ref
	panes   *pane.Panes
	layout  *layout.Layout
	links   *links.Links
	holders holders.Holders
	started time.Time
	notices []string
	callers atomic.Int64
	work    *inFlight
	sweeper *time.Timer
	// deaf is closed when no more callers are accepted.
	deaf chan struct{}
	// quit ends Serve, once the work in flight is done.
	quit context.CancelFunc
}

// root is only a parent, and has no state.
type root struct{}

var rootKind = supervise.NewKind[root]("root").Resuming()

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
		Services: pane.Services{Dir: dir, Keeper: line}, log: logfile.Open(dir.Log()), started: time.Now(),
		work: newInFlight(), sweeper: newSweeper(), deaf: make(chan struct{}), quit: quit,
	}
	if err := s.open(); err != nil {
		if line.Fail(err); line.Origin().Failures >= hopeless {
			apologise(line, err)
		}
		return err
	}
	line.Ready()
	s.log.Info("serving", "pid", os.Getpid(), "build", build.Version(), "panes", s.panes.Count())
	go s.accept()
	<-serving.Done()

	// None of this is needed to be safe: it only spares callers an unknown outcome, and leaves the
	// database whole in one file.
	s.stopAccepting()
	if unsignalled.Err() != nil {
		s.panes.StopArchiving()
	}
	s.work.drain()
	s.panes.Archive(nil)
	return s.Store.Flush()
}

func (s *server) open() (err error) {
	var slots []*ptyio.Slot
	if s.Memory, slots, err = ptyio.OpenMemory(s.Keeper.Memory()); err != nil {
		return err
	}
	// After a crash, a mistake that was made in the settings since is no reason to stay down.
	if s.Config, err = config.Load(s.Dir.Config()); err != nil && s.Keeper.Origin().First {
		return err
	} else if err != nil {
		s.notice("running with the default settings: %v", err)
	}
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
	return s.panes.Recover(slots)
}

func (s *server) spawnActors() (err error) {
	s.system = supervise.NewSystem(s.log)
	s.root = rootKind.SpawnRoot(s.system, func(*supervise.Self) *root { return &root{} })
	if s.Events, err = events.Spawn(s.root, s.Memory); err != nil {
		return err
	}
	if s.holders, err = holders.Spawn(s.root, s.Events); err != nil {
		return err
	}
	s.Left = s.closeLeft
	if s.panes, err = pane.Spawn(s.root, s.Services); err != nil {
		return err
	}
	if s.links, err = links.Spawn(s.root, s.Store); err != nil {
		return err
	}
	s.layout, err = layout.Open(s.root, s.Store, s.Events)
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
