package actors

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/session"
	"tty7/internal/split"
	"tty7/messages"
	"tty7/ptyio/keeper"
)

// two has the workspaces a and b, with the panes 1 and 2.
func two(t *testing.T) *fixture {
	s := newFixture(t)
	for _, name := range []string{"a", "b"} {
		must(ask(s, messages.NewWorkspace{Name: name, Launch: new(shLaunch())}))
	}
	return s
}

func (s *fixture) owner(name string) *supervise.Ref {
	return must(s.Index.Owner(s.t.Context(), must(s.Index.Workspace(s.t.Context(), name)).ID))
}

func splitOf(pane uint64) messages.SplitPane {
	return messages.SplitPane{Pane: pane, Axis: split.Vertical, Ratio: 0.5, Launch: shLaunch()}
}

func trees(s *fixture) (shown string) {
	for _, w := range must(s.Store.Load()).Workspaces {
		for _, tab := range w.Tabs {
			shown += fmt.Sprint(w.Name, tab.Root.Panes())
		}
	}
	return shown
}

func TestOppositeMovesDoNotWaitForEachOther(t *testing.T) {
	s := two(t)
	var moves errgroup.Group
	for range 10 {
		for _, swap := range []messages.SwapPanes{{Pane: 1, With: 2}, {Pane: 2, With: 1}} {
			moves.Go(func() error {
				_, err := ask(s, swap)
				return err
			})
		}
	}
	if err := moves.Wait(); err != nil || trees(s) != "a[1]b[2]" {
		t.Errorf("an even number of swaps gave %s, %v", trees(s), err)
	}
}

func TestWhatHasMovedIsOnlyItsNewWorkspacesToChange(t *testing.T) {
	s := two(t)
	old := must(s.Index.Pane(t.Context(), 1))
	must(ask(s, messages.MovePane{Pane: 1, Beside: 2, Axis: split.Vertical}))
	late := supervise.WithOrigin(t.Context(), &supervise.Origin{Tab: old.Tab})
	for _, request := range []messages.Message{messages.ClosePane{Pane: 1}, messages.RenameTab{Name: "x"}, splitOf(1)} {
		if _, err := supervise.Await[any](late, s.owner("a"), request); messages.CauseOf(err) != messages.CauseMoved {
			t.Errorf("the old workspace answered %T with %v", request, err)
		}
	}
	must(ask(s, splitOf(1)))
	must(ask(s, messages.RemoveWorkspace{Workspace: "a"}))
	moved := must(s.Index.Pane(t.Context(), 1))
	if trees(s) != "b[2 1 3]" || moved.Row.Workspace != moved.Workspace || moved.Life.StartedIn != old.Workspace || !moved.Facts.Live {
		t.Errorf("got %s with %+v", trees(s), moved.Entry)
	}
}

func TestAnOperationOutlivesAPanicOfItsWorkspaceAndOfTheRoot(t *testing.T) {
	s := two(t)
	owner := s.owner("a")
	s.Keeper.BeforeSpawn = func(keeper.Spec) error { return errors.Join(owner.Crash(), s.Index.Root.Crash()) }
	must(ask(s, splitOf(1)))
	s.Keeper.BeforeSpawn = func(keeper.Spec) error { return errors.New("out of terminals") }
	if _, err := ask(s, splitOf(1)); err == nil || trees(s) != "a[1 3]b[2]" {
		t.Errorf("got %s, %v", trees(s), err)
	}
	if list := must(ask(s, messages.ListPanes{})).Panes; len(list) != 3 || slices.ContainsFunc(list, func(p messages.Pane) bool { return !p.Live }) {
		t.Errorf("the restarted root lists %+v", list)
	}
}

func TestOfPanesWithOneNameOneIsStarted(t *testing.T) {
	s := two(t)
	request := splitOf(1)
	request.Launch.Name = "web"
	var opening errgroup.Group
	for i := range 6 {
		opening.Go(func() error {
			_, err := ask(s, request)
			return err
		})
		opening.Go(func() error {
			_, err := s.panes.Open(pane.Open{Launch: request.Launch, Run: &session.Run{Key: fmt.Sprint(i)}})
			return err
		})
	}
	if err := opening.Wait(); err == nil || len(s.Keeper.Started()) != 4 {
		t.Errorf("got %v, from %d starts; want one start in the workspace and one in none", err, len(s.Keeper.Started())-2)
	}
}

func TestAPaneCanBeReachedOnceItIsAnnounced(t *testing.T) {
	s := two(t)
	for range 50 {
		must(ask(s, messages.StopWorkspace{Workspace: "a"}))
		seq := must(s.Events.Latest())
		started := begin(func() (messages.WorkspaceStarted, error) {
			return ask(s, messages.StartWorkspace{Workspace: "a", Env: shLaunch().Env})
		})
		for live := false; !live; {
			for _, event := range must(s.Events.After(t.Context(), seq)) {
				seq, live = event.Sequence().Seq, live || event.Facts() != nil && event.Facts().Pane.ID == 1 && event.Facts().Pane.Live
			}
		}
		if _, err := ask(s, messages.GetRows{Pane: 1}); err != nil {
			t.Fatal(err)
		}
		must(started())
	}
}

func TestARespawnsShellAndDirectoryAreStored(t *testing.T) {
	s := two(t)
	must(ask(s, messages.RespawnPane{Pane: 1, Launch: messages.Launch{Shell: "/bin/cat", Env: shLaunch().Env}}))
	must(ask(s, messages.StopWorkspace{Workspace: "a"}))
	must(ask(s, messages.RespawnPane{Pane: 1, Launch: messages.Launch{Dir: "/etc", Env: shLaunch().Env}}))
	must(ask(s, messages.StopWorkspace{Workspace: "a"}))
	if row := must(s.Store.Load()).Panes[0]; row.Shell != "/bin/cat" || row.Cwd != "/etc" {
		t.Errorf("stored %+v", row)
	}
}

func TestARowThatCannotBeStoredIsAnErrorAndIsTriedAgain(t *testing.T) {
	s := two(t)
	db := must(sql.Open("sqlite", filepath.Join(string(s.Dir), "state.db")+"?_pragma=busy_timeout(60000)"))
	defer db.Close()
	must(db.Exec(`CREATE TRIGGER refuse BEFORE UPDATE ON panes BEGIN SELECT RAISE(ABORT, 'disk full'); END`))
	must(ask(s, messages.ResizePane{Pane: 1, Cols: 99}))
	if err := s.Index.Save(); err == nil || !strings.Contains(err.Error(), "disk full") {
		t.Errorf("the save gave %v", err)
	}
	must(db.Exec(`DROP TRIGGER refuse`))
	if !must(deadline.Poll(t.Context(), time.Minute, func() bool { return must(s.Store.Load()).Panes[0].Cols == 99 })) {
		t.Error("the row was never stored")
	}
}
