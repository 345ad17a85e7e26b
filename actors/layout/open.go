package layout

import (
	"cmp"
	"time"

	"github.com/google/uuid"

	"tty7/actors/supervise"
	"tty7/internal/host/environment"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// KeepRun files a run's pane in a new tab, unless it is in one. It is answered by Done.
type KeepRun struct{ Pane store.Pane }

// The operations that put a new pane in the layout.
func init() {
	onOperation(operation.create)
	onOperation(operation.newTab)
	onOperation(operation.split)
	onOperation(operation.keepRun)
}

func (op operation) create(r Routed[messages.NewWorkspace]) (made messages.WorkspaceMade, err error) {
	made = messages.WorkspaceMade{ID: op.workspace, Name: messages.OrNull(r.Request.Name)}
	switch err = CheckName(r.Request.Name); {
	case err != nil:
	case r.Request.Launch == nil:
		err = op.store(r.Request.Name, nil)
	default:
		made.Pane, err = op.open(*r.Request.Launch, r.Maker, uuid.NewString(), func(row store.Pane) error { return op.store(r.Request.Name, &row) })
	}
	if err != nil {
		op.turn.Last()
	}
	return made, err
}

func (op operation) store(name string, first *store.Pane) error {
	row := store.Workspace{ID: op.workspace, Name: name, LastActive: time.Now().Unix()}
	return announce(op.Events, row.ID, func() ([]messages.Delta, error) {
		deltas := []messages.Delta{{WorkspaceCreated: &messages.WorkspaceCreated{Workspace: TreeOf(row, nil)}}}
		if first != nil {
			deltas = append(deltas, tabCreated(0, *first)...)
		}
		defer op.actor.Tell(reload{})
		return deltas, op.Store.AddWorkspace(row, first)
	})
}

func (op operation) newTab(r Routed[messages.NewTab]) (made messages.TabMade, err error) {
	workspace, err := op.exists()
	if err != nil {
		return made, err
	}
	launch := r.Request.Launch
	if launch.Dir == "" {
		launch.Dir = existing(environment.Environment(launch.Env).Get("PWD"))
		if active, err := op.Store.Tab(workspace.ActiveTab); err == nil {
			launch.Dir = cmp.Or(op.directoryOf(active.Root.Panes()[0]), launch.Dir)
		}
	}
	made.Tab = uuid.NewString()
	made.Pane, err = op.open(launch, r.Maker, made.Tab, op.addTab)
	return made, err
}

func (op operation) addTab(row store.Pane) error {
	_, err := supervise.Ask[messages.Done](op.actor, AddTab{row})
	return err
}

func (op operation) split(r Routed[messages.SplitPane]) (made messages.PaneMade, err error) {
	request := r.Request
	old, err := op.pane(request.Pane)
	if err != nil {
		return made, err
	}
	// A split that the tree would refuse must start no process.
	tab, err := op.Store.Tab(old.Tab)
	if err == nil {
		_, err = tab.Root.Divide(old.ID, 0, request.Axis, request.Ratio)
	}
	if err != nil {
		return made, err
	}
	if request.Launch.Dir == "" {
		request.Launch.Dir = op.directoryOf(old.ID)
	}
	made.Pane, err = op.open(request.Launch, r.Maker, old.Tab, func(row store.Pane) error {
		_, err := askTab[messages.Done](op, old.Tab, Divide{Old: old.ID, New: row, Axis: request.Axis, Ratio: request.Ratio})
		return err
	})
	return made, err
}

func (op operation) keepRun(keep KeepRun) (done messages.Done, err error) {
	if _, err := op.Store.Pane(keep.Pane.ID); err == nil {
		return done, nil // filed before a crash
	}
	if _, err := op.exists(); err != nil {
		return done, err
	}
	if err := op.Store.CheckPaneName(op.workspace, keep.Pane.ID, keep.Pane.Name); err != nil {
		return done, err
	}
	keep.Pane.Tab = uuid.NewString()
	return done, op.addTab(keep.Pane)
}
