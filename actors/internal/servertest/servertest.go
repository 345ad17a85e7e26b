// Package servertest gives tests the actors around the panes' parent, with a keeper that starts no process.
package servertest

import (
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"tty7/actors/events"
	"tty7/actors/internal/directory"
	"tty7/actors/internal/panes"
	"tty7/actors/internal/panetest"
	"tty7/actors/supervise"
	"tty7/internal/host/config"
	"tty7/internal/host/paths"
	"tty7/internal/layout/store"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

// A Keeper holds one end of a socket for each pane, in place of a terminal.
type Keeper struct {
	// BeforeSpawn, if set, can hold a start up or make it fail.
	BeforeSpawn func(keeper.Spec) error

	lock     sync.Mutex
	held     map[uint64]keeper.Process
	programs []*os.File
	specs    []keeper.Spec
	report   func(uint64, keeper.Exit)
}

// Spawn gives the nth process the pid n above any real one.
func (k *Keeper) Spawn(spec keeper.Spec) (keeper.Process, error) {
	if k.BeforeSpawn != nil {
		if err := k.BeforeSpawn(spec); err != nil {
			return keeper.Process{}, err
		}
	}
	ends := panetest.Must(unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0))
	k.lock.Lock()
	defer k.lock.Unlock()
	err := unix.SetNonblock(ends[0], true)
	k.specs, k.programs = append(k.specs, spec), append(k.programs, os.NewFile(uintptr(ends[1]), "program"))
	k.held[spec.Pane] = keeper.Process{Pane: spec.Pane, Pid: 1<<30 + len(k.specs), Master: os.NewFile(uintptr(ends[0]), "master")}
	return k.held[spec.Pane], err
}

// Process finds one that is held.
func (k *Keeper) Process(pane uint64) (keeper.Process, bool) {
	k.lock.Lock()
	defer k.lock.Unlock()
	process, held := k.held[pane]
	return process, held
}

// Processes is empty, since no earlier server left any.
func (k *Keeper) Processes() []keeper.Process { return nil }

// OnExit takes whom Exit tells.
func (k *Keeper) OnExit(report func(uint64, keeper.Exit)) { k.report = report }

// Release is Close.
func (k *Keeper) Release(pane uint64) { _ = k.Close(pane) }

// Close lets a pane go.
func (k *Keeper) Close(pane uint64) error {
	k.lock.Lock()
	defer k.lock.Unlock()
	_ = k.held[pane].Master.Close()
	delete(k.held, pane)
	return nil
}

// Exit ends a pane's process.
func (k *Keeper) Exit(pane uint64, code int) {
	exit := keeper.Exit{Known: true, Code: code}
	k.lock.Lock()
	process := k.held[pane]
	process.Exit = &exit
	k.held[pane] = process
	k.lock.Unlock()
	k.report(pane, exit)
}

// Program is the nth process's end of its terminal, from 0.
func (k *Keeper) Program(n int) *os.File {
	k.lock.Lock()
	defer k.lock.Unlock()
	return k.programs[n]
}

// Started lists every start so far.
func (k *Keeper) Started() []keeper.Spec {
	k.lock.Lock()
	defer k.lock.Unlock()
	return k.specs
}

// A Server sends every message through msgpack.
type Server struct {
	panes.Services
	Keeper *Keeper
	Panes  panes.Parent
	inRoot func(*supervise.Self)
}

type (
	root struct {
		*Server
		self *supervise.Self
	}
	run struct{}
)

var roots = supervise.NewKind[root]("root").Resuming()

func init() { supervise.OnNote(roots, func(r *root, _ run) { r.inRoot(r.self) }) }

// New has no panes yet, and ends with the test.
func New(t *testing.T) *Server {
	t.Setenv(supervise.EncodeVariable, "1")
	dir := t.TempDir()
	memory, _, err := ptyio.OpenMemory(panetest.Must(os.Create(filepath.Join(dir, "memory"))))
	s := &Server{Keeper: &Keeper{held: map[uint64]keeper.Process{}}}
	s.Services = panes.Services{Dir: paths.Dir(dir), Config: config.Default(), Keeper: s.Keeper, Memory: panetest.Must(memory, err)}
	s.Store = panetest.Must(store.Open(filepath.Join(dir, "state.db")))
	s.Root = roots.SpawnRoot(supervise.NewSystem(slog.New(slog.DiscardHandler)), func(self *supervise.Self) *root { return &root{s, self} })
	s.Events, s.Directory = panetest.Must(events.Spawn(s.Root, memory)), panetest.Must(directory.Spawn(s.Root, s.Store))
	s.Panes = panetest.Must(panes.Spawn(s.Services))
	panetest.Must(0, s.Panes.Recover(s.Services, nil))
	t.Cleanup(func() {
		s.Root.Stop()
		<-s.Root.Gone()
		if err := s.Store.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// InRoot calls spawn in a handler of the root.
func (s *Server) InRoot(spawn func(*supervise.Self)) {
	s.inRoot = spawn
	panetest.Must(supervise.Ask[messages.Done](s.Root, run{}))
}

// Launch is a command that exists, with an environment, so that no login shell is asked for one.
func Launch() messages.Launch {
	return messages.Launch{Dir: "/", Argv: []string{"/bin/sh"}, Env: []string{"SHELL=/bin/sh", "WORD=first"}}
}
