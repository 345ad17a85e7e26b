package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"tty7/actors/index"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/layout"
	"tty7/messages"
)

// The operations that end and start processes, and leave the layout as it is.

// panes lists the workspace's, by id.
func (op operation) panes() ([]uint64, []index.Pane, error) {
	w, err := op.layoutOf(op.Owner)
	if err != nil {
		return nil, nil, err
	}
	ids := layout.Panes(w.Tabs...)
	slices.Sort(ids)
	panes, err := op.Index.Panes(context.Background(), ids...)
	return ids, panes, err
}

func (op operation) stop(messages.StopWorkspace) (stopped messages.WorkspaceStopped, err error) {
	ids, panes, err := op.panes()
	if err != nil {
		return stopped, err
	}
	// A database that is stuck must not keep them running. The index has their rows, and stores them when it can.
	_ = op.Index.Save(panes...)
	return messages.WorkspaceStopped{Stopped: op.Workspace}, op.end(ids...)
}

func (op operation) start(r messages.StartWorkspace) (messages.WorkspaceStarted, error) {
	_, panes, err := op.panes()
	var resumes errgroup.Group
	resumed := make([]messages.AgentResumed, len(panes))
	for i, p := range panes {
		// What has gone from the disk since must not keep the layout from coming back.
		opened, failure := op.reopen(p.Row, messages.Launch{Dir: existing(p.Row.Cwd), Shell: existing(p.Row.Shell), Env: r.Env}, "")
		err = cmp.Or(err, failure)
		if failure != nil || !r.Resume || len(p.Row.Resume) == 0 || opened.Existing && p.Life.Command {
			continue
		}
		resumes.Go(func() error {
			reply, err := supervise.Await[messages.AgentResumed](op.ctx, opened.Actor, messages.ResumeAgent{Pane: p.Row.ID})
			if err == nil {
				resumed[i] = reply
			}
			if opened.Existing {
				return nil // It may well be in use, and is then left alone.
			}
			return err
		})
	}
	op.turn.Release()
	started := messages.WorkspaceStarted{Started: op.Workspace}
	if err = cmp.Or(err, resumes.Wait()); r.Resume {
		var failure error
		started.Projects, failure = op.resumeProjects(r.Env)
		err = cmp.Or(err, failure)
	}
	for _, agent := range resumed {
		if agent.Interrupted {
			started.Interrupted = append(started.Interrupted, agent.Pane)
		}
		if agent.Note != "" {
			started.Notes = append(started.Notes, fmt.Sprintf("the agent in pane %%%d was %s", agent.Pane, agent.Note))
		}
	}
	return started, err
}

// reopen starts a stopped pane at its old size.
func (op operation) reopen(row layout.Pane, launch messages.Launch, key string) (pane.Opened, error) {
	launch.Name, launch.Cols, launch.Rows = "", row.Cols, row.Rows
	return op.Panes.Open(pane.Open{Launch: launch, ID: row.ID, Workspace: op.Workspace, Maker: row.CreatedBy, Key: key, Deadline: op.origin.Deadline})
}

func (op operation) respawn(r messages.RespawnPane) (respawned messages.Respawned, err error) {
	found, err := op.pane(r.Pane)
	if err != nil {
		return respawned, err
	}
	if found.Actor != nil {
		// The old process may take a second to go, and the panes' parent orders this with a close.
		op.turn.Release()
		if respawned, err = op.Panes.Respawn(r, op.origin.Key, op.origin.Deadline); messages.CauseOf(err) == messages.CauseNoPane {
			err = index.ErrMoved // It was stopped or closed meanwhile.
		}
		return respawned, err
	}
	if !r.Afresh {
		r.Launch.Dir, r.Launch.Shell = cmp.Or(r.Launch.Dir, existing(found.Row.Cwd)), cmp.Or(r.Launch.Shell, existing(found.Row.Shell))
	}
	opened, err := op.reopen(found.Row, r.Launch, op.origin.Key)
	if err != nil {
		return respawned, err
	}
	if opened.Existing {
		return respawned, index.ErrMoved
	}
	entry, err := supervise.Ask[index.Entry](opened.Actor, index.Describe{AsKnown: true})
	return messages.Respawned{Pane: r.Pane, Pid: entry.Pid}, err
}
