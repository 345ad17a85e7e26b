package panes_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"tty7/actors/internal/panes"
	"tty7/actors/internal/panetest"
	"tty7/actors/internal/servertest"
	"tty7/internal/pane/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

func open(s *servertest.Server, launch messages.Launch) uint64 {
	return panetest.Must(s.Panes.Open(panes.Open{Launch: launch})).Row.ID
}

func TestRunsWithOneKeyShareAPane(t *testing.T) {
	s := servertest.New(t)
	begin := func() (panes.Opened, error) {
		return s.Panes.Open(panes.Open{Launch: servertest.Launch(), Run: &session.Run{Key: "key"}})
	}
	first, second := panetest.Begin(begin), panetest.Begin(begin)
	a, b := panetest.Must(first()), panetest.Must(second())
	if a.Row.ID != b.Row.ID || a.Existing == b.Existing || len(s.Keeper.Started()) != 1 {
		t.Errorf("got %+v and %+v from %d starts", a, b, len(s.Keeper.Started()))
	}
}

func TestAPaneClosedDuringItsRespawnLeavesNoProcess(t *testing.T) {
	s := servertest.New(t)
	id := open(s, servertest.Launch())
	s.Keeper.BeforeSpawn = func(keeper.Spec) error {
		s.Panes.Close(id)
		// The respawn is answered only after the close that was told before it.
		_, err := s.Panes.Respawn(messages.RespawnPane{Pane: id})
		if messages.CauseOf(err) != messages.CauseNoPane {
			t.Errorf("a closed pane's respawn gave %v", err)
		}
		return nil
	}
	_, _ = s.Panes.Respawn(messages.RespawnPane{Pane: id})
	panetest.Must(0, s.Panes.AwaitClosed(t.Context(), id))
	if _, held := s.Keeper.Process(id); held || len(s.Keeper.Started()) != 2 {
		t.Errorf("held: %v, after %d starts", held, len(s.Keeper.Started()))
	}
}

func TestARestartThatCannotStartIsTriedAgain(t *testing.T) {
	s := servertest.New(t)
	launch := servertest.Launch()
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
	if _, err := s.Panes.Respawn(messages.RespawnPane{Pane: id, IfEnded: true}); err == nil || !strings.Contains(err.Error(), "still running") {
		t.Errorf("got %v", err)
	}
	if entry := panetest.Must(s.Directory.Get(t.Context(), id))[0]; entry.Life.Restart.Count != 2 || !entry.Facts.Live {
		t.Errorf("got %+v", entry)
	}
}

func TestALaunchThatIsTooLargeToKeep(t *testing.T) {
	s := servertest.New(t)
	large := strings.Repeat("x", ptyio.MaxLaunch)
	variables, arguments := servertest.Launch(), servertest.Launch()
	variables.Env, arguments.Argv = append(variables.Env, "LARGE="+large), append(arguments.Argv, large)
	callers := messages.Launch{Env: []string{"SHELL=/bin/sh", "WORD=second"}}
	panetest.Must(s.Panes.Respawn(messages.RespawnPane{Pane: open(s, variables), Launch: callers}))
	if spec := s.Keeper.Started()[1]; !slices.Contains(spec.Env, "WORD=second") {
		t.Errorf("the respawn has the environment %.200q", spec.Env)
	}
	if _, err := s.Panes.Respawn(messages.RespawnPane{Pane: open(s, arguments), Launch: callers}); err == nil || !strings.Contains(err.Error(), "was not kept") {
		t.Errorf("a command that was not kept gave %v", err)
	}
	variables.Restart = messages.RestartAlways
	if _, err := s.Panes.Open(panes.Open{Launch: variables}); err == nil || !strings.Contains(err.Error(), "60 KiB") || len(s.Keeper.Started()) != 3 {
		t.Errorf("a restart that could not be made gave %v", err)
	}
}
