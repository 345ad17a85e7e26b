package panes

import (
	"cmp"
	"context"

	"tty7/actors/internal/directory"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// checkName refuses a new pane's name before its process is started.
func (s Services) checkName(request Open) error {
	name := request.Launch.Name
	if err := s.Store.CheckPaneName(request.Workspace, request.ID, name); err != nil || request.Run == nil || request.Run.Kept {
		return err
	}
	return checkUnfiled(context.Background(), s.Directory, 0, name)
}

// checkUnfiled has the panes that no tab holds share their names as those of one workspace do.
func checkUnfiled(ctx context.Context, d directory.Directory, id uint64, name string) error {
	if name == "" {
		return nil
	}
	named, err := d.NamedUnfiled(ctx)
	for _, other := range named {
		if other.Name == name && other.ID != id {
			return store.NameTaken(name, other.ID)
		}
	}
	return cmp.Or(err, messages.CheckPaneName(name))
}

// RenameUnfiled renames a pane that no tab holds, whose name is in its record.
func RenameUnfiled(ctx context.Context, d directory.Directory, actor *supervise.Ref, request messages.RenamePane) (messages.PaneNamed, error) {
	err := checkUnfiled(ctx, d, request.Pane, request.Name)
	if err == nil {
		_, err = supervise.AskWithin[messages.Done](ctx, actor, pane.Rename{Name: request.Name})
	}
	return messages.PaneNamed{Pane: request.Pane, Name: messages.OrNull(request.Name)}, err
}
