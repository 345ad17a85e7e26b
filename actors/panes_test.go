package actors

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"tty7/actors/pane"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

func open(s *fixture, launch messages.Launch) uint64 {
	return must(s.panes.Open(pane.Open{Launch: launch})).Row.ID
}

func TestRunsWithOneKeyShareAPane(t *testing.T) {
	s := newFixture(t)
	start := func() (pane.Opened, error) {
		return s.panes.Open(pane.Open{Launch: shLaunch(), Key: "key", Run: &session.Run{Key: "key"}})
	}
	first, second := begin(start), begin(start)
	a, b := must(first()), must(second())
	if a.Row.ID != b.Row.ID || a.Existing == b.Existing || len(s.Keeper.Started()) != 1 {
		t.Errorf("got %+v and %+v from %d starts", a, b, len(s.Keeper.Started()))
	}
}

func TestAPaneClosedDuringItsRespawnLeavesNoProcess(t *testing.T) {
	s := newFixture(t)
	id := open(s, shLaunch())
	s.Keeper.BeforeSpawn = func(keeper.Spec) error {
		s.panes.Close(id)
		return nil
	}
	_, _ = s.panes.Respawn(messages.RespawnPane{Pane: id}, "", time.Time{})
	must(0, s.panes.AwaitClosed(t.Context(), id))
	if _, held := s.Keeper.Process(id); held || len(s.Keeper.Started()) != 2 {
		t.Errorf("held: %v, after %d starts", held, len(s.Keeper.Started()))
	}
}

func TestARestartThatCannotStartIsTriedAgain(t *testing.T) {
	s := newFixture(t)
	launch := shLaunch()
	launch.Restart = messages.RestartOnFailure
	id, attempts, failures := open(s, launch), make(chan keeper.Spec, 2), []error{errors.New("out of terminals"), nil}
	s.Keeper.BeforeSpawn = func(spec keeper.Spec) (err error) {
		err, failures = failures[0], failures[1:]
		attempts <- spec
		return err
	}
	s.Keeper.Exit(id, 1)
	<-attempts
	if spec := <-attempts; !slices.Contains(spec.Env, "WORD=first") {
		t.Errorf("the restart has the environment %q", spec.Env)
	}
	// This waits for the restart in progress, and so finds its process.
	if _, err := s.panes.Respawn(messages.RespawnPane{Pane: id, IfEnded: true}, "", time.Time{}); err == nil || !strings.Contains(err.Error(), "still running") {
		t.Errorf("got %v", err)
	}
	if entry := must(s.Index.Pane(t.Context(), id)); entry.Life.Restart.Count != 2 || !entry.Facts.Live {
		t.Errorf("got %+v", entry)
	}
}

func TestALaunchThatIsTooLargeToKeep(t *testing.T) {
	s := newFixture(t)
	large := strings.Repeat("x", ptyio.MaxLaunch)
	variables, arguments := shLaunch(), shLaunch()
	variables.Env, arguments.Argv = append(variables.Env, "LARGE="+large), append(arguments.Argv, large)
	callers := messages.Launch{Env: []string{"SHELL=/bin/sh", "WORD=second"}}
	must(s.panes.Respawn(messages.RespawnPane{Pane: open(s, variables), Launch: callers}, "", time.Time{}))
	if spec := s.Keeper.Started()[1]; !slices.Contains(spec.Env, "WORD=second") {
		t.Errorf("the respawn has the environment %.200q", spec.Env)
	}
	if _, err := s.panes.Respawn(messages.RespawnPane{Pane: open(s, arguments), Launch: callers}, "", time.Time{}); err == nil || !strings.Contains(err.Error(), "was not kept") {
		t.Errorf("a command that was not kept gave %v", err)
	}
	variables.Restart = messages.RestartAlways
	if _, err := s.panes.Open(pane.Open{Launch: variables}); err == nil || !strings.Contains(err.Error(), "60 KiB") || len(s.Keeper.Started()) != 3 {
		t.Errorf("a restart that could not be made gave %v", err)
	}
}

func TestAClosedPanesLastOutputIsWrittenBeforeItsSlotGoes(t *testing.T) {
	s := newFixture(t)
	launch := shLaunch()
	launch.Record = true
	opened := must(s.panes.Open(pane.Open{Launch: launch}))
	must(s.Keeper.Program(0).WriteString("last words\r\n"))
	must(ask(s, messages.Wait{Pane: opened.Row.ID, Text: "last words"}))
	s.panes.Close(opened.Row.ID)
	must(0, s.panes.AwaitClosed(t.Context(), opened.Row.ID))

	var text []byte
	for _, path := range must(filepath.Glob(filepath.Join(s.Dir.Recordings(), "1", "*.zst"))) {
		text = must(must(zstd.NewReader(nil)).DecodeAll(must(os.ReadFile(path)), text))
	}
	if string(text) != "last words\r\n" {
		t.Errorf("the disk has %q", text)
	}
}
