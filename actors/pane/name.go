package pane

import (
	"cmp"
	"context"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/layout"
	"tty7/messages"
)

// Panes that no tab holds share their names as those of one workspace do.

type (
	// Filed says that a tab of this workspace now holds the pane. It is answered by Done.
	Filed struct{ Workspace string }
	// rename is for a pane that no tab holds, whose name is in its record.
	rename struct{ Name string }
)

func (a *actor) filed(filed Filed) (messages.Done, error) {
	stopTimer(a.expiry)
	a.Refile(filed.Workspace)
	return messages.Done{}, nil
}

func (a *actor) rename(request rename) (messages.Done, error) {
	a.Life.Name, a.Unsaved = request.Name, true
	return messages.Done{}, nil
}

func nameGroup(name string) string { return "name " + name }

// checkUnfiled fails unless the pane lives in no tab.
func (s *Services) checkUnfiled(ctx context.Context, id uint64) error {
	switch found, err := s.Index.Pane(ctx, id); {
	case err != nil || found.Unfiled():
		return err
	case found.Tab != "":
		return index.ErrMoved
	}
	return messages.NoPane(id)
}

// checkName refuses a name for a pane that no tab holds.
func checkName(id uint64, name string, found index.Opening) error {
	switch {
	case name == "":
		return nil
	case found.Namesake != 0 && found.Namesake != id:
		return layout.NameTaken(name, found.Namesake)
	}
	return messages.CheckPaneName(name)
}

func (a *parentActor) renameUnfiled(request messages.RenamePane, caller *supervise.Caller) {
	a.self.Enqueue(supervise.Operation{Caller: caller, Groups: []string{nameGroup(request.Name)}, Parallel: true, Run: func(ctx context.Context, _ supervise.Turn) (any, error) {
		if err := a.checkUnfiled(ctx, request.Pane); err != nil {
			return nil, err
		}
		found, err := supervise.AskWithin[index.Opening](ctx, a.Index.Root, index.GetOpening{Pane: request.Pane, Name: request.Name})
		if err == nil {
			err = checkName(request.Pane, request.Name, found)
		}
		if err != nil || found.Existing.Running() == nil {
			return nil, cmp.Or(err, error(index.ErrMoved))
		}
		_, err = supervise.AskWithin[messages.Done](ctx, found.Existing.Actor, rename{request.Name})
		return messages.PaneNamed{Pane: request.Pane, Name: messages.OrNull(request.Name)}, err
	}})
}
