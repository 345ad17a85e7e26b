package layout

import (
	"errors"
	"fmt"
	"testing"

	"golang.org/x/sync/errgroup"

	"tty7/actors/internal/panetest"
	"tty7/actors/internal/servertest"
	"tty7/actors/supervise"
	"tty7/internal/layout/split"
	"tty7/messages"
	"tty7/ptyio/keeper"
)

// two has the workspaces a and b, with the panes 1 and 2.
func two(t *testing.T) (s *servertest.Server, a, b Owner) {
	s = servertest.New(t)
	services := &Services{Store: s.Store, Events: s.Events, Panes: s.Panes, Directory: s.Directory, Root: s.Root}
	s.InRoot(func(root *supervise.Self) {
		a, b = Owner{"a", Spawn(root, services, "a")}, Owner{"b", Spawn(root, services, "b")}
	})
	for _, owner := range []Owner{a, b} {
		panetest.Must(ask(owner, "", messages.NewWorkspace{Launch: new(servertest.Launch())}))
	}
	return s, a, b
}

func ask[R messages.Request[Reply], Reply any](owner Owner, tab string, request R) (Reply, error) {
	return supervise.Ask[Reply](owner.Actor, Routed[R]{Request: request, Tab: tab})
}

func splitOf(pane uint64) messages.SplitPane {
	return messages.SplitPane{Pane: pane, Axis: split.Vertical, Ratio: 0.5, Launch: servertest.Launch()}
}

func trees(s *servertest.Server) (shown string) {
	for _, tab := range panetest.Must(s.Store.Tabs("")) {
		shown += fmt.Sprint(tab.Workspace, tab.Root.Panes())
	}
	return shown
}

func TestOppositeMovesDoNotWaitForEachOther(t *testing.T) {
	s, a, b := two(t)
	var moves errgroup.Group
	for range 10 {
		for _, pair := range [][2]Owner{{a, b}, {b, a}} {
			moves.Go(func() error {
				_, err := Move(t.Context(), messages.SwapPanes{Pane: 1, With: 2}, pair[0], pair[1])
				return err
			})
		}
	}
	if err := moves.Wait(); err != nil || trees(s) != "a[1]b[2]" {
		t.Errorf("an even number of swaps gave %s, %v", trees(s), err)
	}
}

func TestWhatHasMovedIsOnlyItsNewWorkspacesToChange(t *testing.T) {
	s, a, b := two(t)
	old := panetest.Must(s.Store.Pane(1)).Tab
	tab := panetest.Must(ask(b, panetest.Must(s.Store.Pane(2)).Tab, messages.FocusPane{Pane: 2})).Tab
	panetest.Must(Move(t.Context(), messages.MovePane{Pane: 1, Beside: 2, Axis: split.Vertical}, a, b))
	_, closing := ask(a, old, messages.ClosePane{Pane: 1})
	_, renaming := ask(a, old, messages.RenameTab{Name: "x"})
	_, moving := Move(t.Context(), messages.MovePane{Pane: 1}, a, a)
	for _, err := range []error{closing, renaming, moving} {
		if messages.CauseOf(err) != messages.CauseMoved {
			t.Errorf("the old workspace answered %v", err)
		}
	}
	// The tab's actor had read its tree before the move.
	panetest.Must(ask(b, tab, splitOf(1)))
	panetest.Must(ask(a, "", messages.RemoveWorkspace{}))
	entry := panetest.Must(s.Directory.Get(t.Context(), 1))[0]
	if trees(s) != "b[2 1 3]" || entry.Row.Workspace != "b" || entry.Life.StartedIn != "a" || !entry.Facts.Live {
		t.Errorf("got %s with %+v", trees(s), entry)
	}
}

func TestAnOperationOutlivesItsWorkspacesPanic(t *testing.T) {
	s, a, _ := two(t)
	s.Keeper.BeforeSpawn = func(keeper.Spec) error { return a.Actor.Crash() }
	panetest.Must(ask(a, "", splitOf(1)))
	s.Keeper.BeforeSpawn = func(keeper.Spec) error { return errors.New("out of terminals") }
	if _, err := ask(a, "", splitOf(1)); err == nil || trees(s) != "a[1 3]b[2]" {
		t.Errorf("got %s, %v", trees(s), err)
	}
}

func TestOfTwoPanesWithOneNameOneIsStarted(t *testing.T) {
	s, a, _ := two(t)
	request := splitOf(1)
	request.Launch.Name = "web"
	begin := func() (messages.PaneMade, error) { return ask(a, "", request) }
	first, second := panetest.Begin(begin), panetest.Begin(begin)
	_, one := first()
	_, other := second()
	if (one == nil) == (other == nil) || len(s.Keeper.Started()) != 3 {
		t.Errorf("got %v and %v, from %d starts", one, other, len(s.Keeper.Started()))
	}
}
