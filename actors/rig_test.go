package actors

import (
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"tty7/actors/index"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/config"
	"tty7/internal/host"
	"tty7/internal/store"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

// A fakeKeeper holds one end of a socket for each pane, in place of a terminal.
type fakeKeeper struct {
	// BeforeSpawn, if set, can hold a start up or make it fail.
	BeforeSpawn func(keeper.Spec) error

	lock     sync.Mutex
	held     map[uint64]keeper.Process
	programs []*os.File
	specs    []keeper.Spec
	report   func(uint64, keeper.Exit)
}

// Spawn gives the nth process the pid n above any real one.
func (k *fakeKeeper) Spawn(spec keeper.Spec) (keeper.Process, error) {
	if k.BeforeSpawn != nil {
		if err := k.BeforeSpawn(spec); err != nil {
			return keeper.Process{}, err
		}
	}
	ends := must(unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0))
	k.lock.Lock()
	defer k.lock.Unlock()
	err := unix.SetNonblock(ends[0], true)
	k.specs, k.programs = append(k.specs, spec), append(k.programs, os.NewFile(uintptr(ends[1]), "program"))
	k.held[spec.Pane] = keeper.Process{Pane: spec.Pane, Pid: 1<<30 + len(k.specs), Master: os.NewFile(uintptr(ends[0]), "master")}
	return k.held[spec.Pane], err
}

// Process finds one that is held.
func (k *fakeKeeper) Process(pane uint64) (keeper.Process, bool) {
	k.lock.Lock()
	defer k.lock.Unlock()
	process, held := k.held[pane]
	return process, held
}

// Processes is empty, since no earlier server left any.
func (k *fakeKeeper) Processes() []keeper.Process { return nil }

// OnExit takes whom Exit tells.
func (k *fakeKeeper) OnExit(report func(uint64, keeper.Exit)) { k.report = report }

// Release is Close.
func (k *fakeKeeper) Release(pane uint64) { _ = k.Close(pane) }

// Close lets a pane go.
func (k *fakeKeeper) Close(pane uint64) error {
	k.lock.Lock()
	defer k.lock.Unlock()
	_ = k.held[pane].Master.Close()
	delete(k.held, pane)
	return nil
}

// Exit ends a pane's process.
func (k *fakeKeeper) Exit(pane uint64, code int) {
	exit := keeper.Exit{Known: true, Code: code}
	k.lock.Lock()
	process := k.held[pane]
	process.Exit = &exit
	k.held[pane] = process
	k.lock.Unlock()
	k.report(pane, exit)
}

// Program is the nth process's end of its terminal, from 0.
func (k *fakeKeeper) Program(n int) *os.File {
	k.lock.Lock()
	defer k.lock.Unlock()
	return k.programs[n]
}

// Started lists every start so far.
func (k *fakeKeeper) Started() []keeper.Spec {
	k.lock.Lock()
	defer k.lock.Unlock()
	return k.specs
}

// A fixture is the real actors around a keeper that starts no process. Every message goes through msgpack.
type fixture struct {
	*server
	Keeper *fakeKeeper
	t      *testing.T
}

func newFixture(t *testing.T) *fixture {
	t.Setenv(supervise.EncodeVariable, "1")
	dir, line := t.TempDir(), &fakeKeeper{held: map[uint64]keeper.Process{}}
	memory, _, err := ptyio.OpenMemory(must(os.Create(filepath.Join(dir, "memory"))))
	s := &server{log: slog.New(slog.DiscardHandler), Services: pane.Services{
		Dir: host.Dir(dir), Config: config.Default(), Keeper: line, Memory: must(memory, err), Store: must(store.Open(filepath.Join(dir, "state.db"))),
	}}
	must(0, s.spawnActors(nil))
	s.panes.SetReady()
	t.Cleanup(func() {
		s.Index.Root.Stop()
		<-s.Index.Root.Gone()
		must(0, s.Store.Close())
	})
	return &fixture{s, line, t}
}

func ask[Reply any](s *fixture, request messages.Request[Reply]) (Reply, error) {
	return index.Do(s.t.Context(), s.Index, request)
}

// shLaunch is a command that exists, with an environment, so that no login shell is asked for one.
func shLaunch() messages.Launch {
	return messages.Launch{Dir: "/", Argv: []string{"/bin/sh"}, Env: []string{"SHELL=/bin/sh", "WORD=first"}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// begin runs work in the background, and returns what waits for its result.
func begin[T any](work func() (T, error)) func() (T, error) {
	result := sync.OnceValues(work)
	go result() //nolint:errcheck // The caller gets the same result.
	return result
}
