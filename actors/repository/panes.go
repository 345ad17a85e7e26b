package repository

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/git"
	"tty7/internal/layout"
	"tty7/messages"
)

// A resident is a pane of a worktree: one that is in its directory, or the agent that was started for it.
type resident struct {
	index.Pane
	// made says that `worktree new` made the pane.
	made bool
}

func (r resident) id() uint64 { return r.Row.ID }

func (r resident) inTurn() bool {
	return r.Facts.Live && (r.Agent.Status == agent.Working || r.Agent.Status == agent.Waiting)
}

// residents gives the panes of each worktree, by id.
func (v visit) residents(ctx context.Context, worktrees ...git.Worktree) ([][]resident, error) {
	all, err := v.Index.All(ctx)
	found, made := make([][]resident, len(worktrees)), make([]uint64, len(worktrees))
	for i, w := range worktrees {
		made[i] = v.madeFor(ctx, w)
	}
	checkouts, homes := v.repo.List(true), map[string]string{}
	for _, p := range index.Look(ctx, all) {
		home, known := homes[p.Facts.Cwd]
		if !known {
			home = innermost(checkouts, p.Facts.Cwd)
			homes[p.Facts.Cwd] = home
		}
		for i, w := range worktrees {
			started := w.Managed && strings.Contains(p.Key, label(w))
			if home == w.Path || started && p.Life.Command {
				found[i] = append(found[i], resident{p, started || p.Row.ID == made[i]})
			}
		}
	}
	return found, err
}

// innermost is the path of the checkout that holds dir, since the main one holds the others too.
func innermost(checkouts []git.Worktree, dir string) (path string) {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for _, w := range checkouts {
		if w.Holds(dir) && len(w.Path) > len(path) {
			path = w.Path
		}
	}
	return path
}

// madeFor is the pane that was made for a worktree, or 0. Earlier releases noted only its tab or workspace.
func (v visit) madeFor(ctx context.Context, w git.Worktree) uint64 {
	if w.Server == v.Server {
		return w.Pane
	}
	var ids []uint64
	if tab, err := v.Index.Tab(ctx, w.Tab); err == nil {
		ids = layout.Panes(tab)
	} else if home, err := v.Index.Workspace(ctx, w.Workspace); err == nil && w.Tab == "" {
		ids = layout.Panes(home.Tabs...)
	}
	if len(ids) == 0 {
		return 0
	}
	return slices.Min(ids)
}

// worker picks the pane that stands for a worktree: its own agent, else any agent, else its own pane.
func worker(residents []resident) (best resident, found bool) {
	rank := func(r resident) (rank int) {
		if r.Agent.Present() {
			rank += 2
		}
		if r.made && r.Tab != "" {
			rank++
		}
		return rank
	}
	for _, r := range residents {
		if rank(r) > 0 && (!found || rank(r) > rank(best)) {
			best, found = r, true
		}
	}
	return best, found
}

// checkNoTurn refuses while an agent is at work in a worktree, unless it is the one that asks.
func checkNoTurn(ctx context.Context, w git.Worktree, residents []resident, advice messages.Advice) error {
	for _, r := range residents {
		if r.inTurn() && r.id() != supervise.OriginOf(ctx).Pane() {
			return messages.Failf("the agent in pane %%%d is %s in worktree %q", r.id(), r.Agent.Status, w.Name).Advise(advice, r.id())
		}
	}
	return nil
}

func (v visit) processes(ctx context.Context, r resident) (messages.Processes, error) {
	if !r.Facts.Live {
		return messages.Processes{}, nil
	}
	return index.Do(ctx, v.Index, messages.ListProcesses{Pane: r.id()})
}
