package workspace

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/google/uuid"

	"tty7/actors/index"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/host"
	"tty7/internal/layout"
	"tty7/messages"
)

// The operations that put a new pane in the layout.

func (op operation) create(r messages.NewWorkspace) (made messages.WorkspaceMade, err error) {
	made = messages.WorkspaceMade{ID: op.Workspace, Name: messages.OrNull(r.Name)}
	plan := layout.NewPlan(time.Now(), &layout.Workspace{ID: op.Workspace})
	if err := plan.Create(r.Name); err != nil {
		return made, err
	}
	if r.Launch == nil {
		_, err = op.commit(plan, op.Owner)
		return made, err
	}
	opened, err := op.open(plan, pane.Open{Launch: *r.Launch}, op.inNewTab(plan, uuid.NewString()))
	made.Pane = opened.Row.ID
	return made, err
}

func (op operation) newTab(r messages.NewTab) (made messages.TabMade, err error) {
	plan, err := op.plan(op.Owner)
	if err != nil {
		return made, err
	}
	if w := plan.Workspace(); r.Launch.Dir == "" {
		r.Launch.Dir = existing(host.Env(r.Launch.Env).Get("PWD"))
		if active := w.Tab(w.ActiveTab); active != nil {
			r.Launch.Dir = cmp.Or(op.directoryOf(active.Root.Panes()[0]), r.Launch.Dir)
		}
	}
	made.Tab = uuid.NewString()
	opened, err := op.open(plan, pane.Open{Launch: r.Launch}, op.inNewTab(plan, made.Tab))
	made.Pane = opened.Row.ID
	return made, err
}

func (op operation) split(r messages.SplitPane) (made messages.PaneMade, err error) {
	w, err := op.layoutOf(op.Owner)
	if err == nil {
		// A split that the tree would refuse must start no process.
		err = layout.NewPlan(time.Now(), w).Split(r.Pane, layout.Pane{}, r.Axis, r.Ratio)
	}
	if err != nil {
		return made, err
	}
	if r.Launch.Dir == "" {
		r.Launch.Dir = op.directoryOf(r.Pane)
	}
	plan := layout.NewPlan(time.Now(), w)
	opened, err := op.open(plan, pane.Open{Launch: r.Launch}, func(row layout.Pane) error { return plan.Split(r.Pane, row, r.Axis, r.Ratio) })
	return messages.PaneMade{Pane: opened.Row.ID}, err
}

func (op operation) keepRun(keep pane.KeepRun) (pane.Opened, error) {
	found, err := supervise.Ask[index.Opening](op.Index.Root, index.GetOpening{Key: keep.Open.Run.Key})
	if err != nil {
		return pane.Opened{}, err
	}
	if filed := found.Existing; filed.Tab != "" {
		return pane.Opened{Actor: filed.Actor, Row: filed.Row, Existing: true}, nil // The request has come again.
	}
	plan, err := op.plan(op.Owner)
	if err != nil {
		return pane.Opened{}, err
	}
	return op.open(plan, keep.Open, op.inNewTab(plan, uuid.NewString()))
}

func (op operation) inNewTab(plan *layout.Plan, tab string) func(layout.Pane) error {
	return func(row layout.Pane) error {
		plan.File(row)
		return plan.NewTab(row.ID, op.Workspace, tab)
	}
}

// open starts a pane, has file put it in the plan, and commits that. If it fails the pane is closed.
func (op operation) open(plan *layout.Plan, request pane.Open, file func(layout.Pane) error) (pane.Opened, error) {
	if err := plan.Workspace().CheckPaneName(0, request.Launch.Name); err != nil {
		return pane.Opened{}, err
	}
	request.Workspace, request.Maker = op.Workspace, op.origin.Pane()
	opened, err := op.Panes.Open(request)
	if err != nil {
		return opened, err
	}
	if err = file(opened.Row); err == nil {
		_, err = op.commit(plan, op.Owner)
	}
	if err != nil {
		_ = op.end(opened.Row.ID)
	}
	return opened, err
}

// directoryOf is where a pane is now, or where it was stopped. It is empty if that has gone.
func (op operation) directoryOf(id uint64) string {
	found, err := op.Index.Panes(context.Background(), id)
	if err != nil || found[0].Entry == nil {
		return ""
	}
	return existing(index.Look(context.Background(), found)[0].Facts.Cwd)
}

// existing is path, or empty if it has gone. It is for a path that the caller did not choose.
func existing(path string) string {
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}
