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
		_, err = op.commit(plan, made, op.Owner)
		return made, err
	}
	return open(op, plan, pane.Open{Launch: *r.Launch}, func(opened pane.Opened) (messages.WorkspaceMade, error) {
		made.Pane = opened.Row.ID
		return made, op.fileInNewTab(plan, opened)
	})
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
	return open(op, plan, pane.Open{Launch: r.Launch}, func(opened pane.Opened) (messages.TabMade, error) {
		err := op.fileInNewTab(plan, opened)
		return messages.TabMade{Tab: plan.Workspace().ActiveTab, Pane: opened.Row.ID}, err
	})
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
	return open(op, plan, pane.Open{Launch: r.Launch}, func(opened pane.Opened) (messages.PaneMade, error) {
		return messages.PaneMade{Pane: opened.Row.ID}, plan.Split(r.Pane, opened.Row, r.Axis, r.Ratio)
	})
}

func (op operation) keepRun(keep pane.KeepRun) (pane.Opened, error) {
	found, err := supervise.Ask[index.Opening](op.Index.Root, index.GetOpening{Key: keep.Open.Key})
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
	return open(op, plan, keep.Open, func(opened pane.Opened) (pane.Opened, error) { return opened, op.fileInNewTab(plan, opened) })
}

func (op operation) fileInNewTab(plan *layout.Plan, opened pane.Opened) error {
	plan.File(opened.Row)
	return plan.NewTab(opened.Row.ID, op.Workspace, uuid.NewString())
}

// open starts a pane, has file put it in the plan, and commits that. If it fails the pane is closed. After
// a crash the request's key finds the pane that was started for it.
func open[Reply any](op operation, plan *layout.Plan, request pane.Open, file func(pane.Opened) (Reply, error)) (reply Reply, _ error) {
	if err := plan.Workspace().CheckPaneName(0, request.Launch.Name); err != nil {
		return reply, err
	}
	request.Workspace, request.Maker, request.Key = op.Workspace, op.origin.Pane(), cmp.Or(request.Key, op.origin.Key)
	request.Deadline = cmp.Or(request.Deadline, op.origin.Deadline)
	opened, err := op.Panes.Open(request)
	if err != nil {
		return reply, err
	}
	if reply, err = file(opened); err == nil {
		_, err = op.commit(plan, reply, op.Owner)
	}
	if err != nil {
		_ = op.end(opened.Row.ID)
	}
	return reply, err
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
