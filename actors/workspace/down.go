package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/layout"
	"tty7/messages"
)

// stopTime is how long a command gets to end by itself, as under docker stop.
const stopTime = 10 * time.Second

// lower is answered by messages.Downed.
type lower struct{ Stack stack }

func (w *workspace) lower(l lower, caller *supervise.Caller) {
	path, owner := l.Stack.Row.Path, w.self.Ref
	if now, begun := w.eras[path]; begun {
		now.end()
		delete(w.eras, path)
	}
	w.self.Enqueue(supervise.Operation{
		Caller: caller, Parallel: true, Groups: []string{path}, Late: "timed out behind other changes to the project; nothing was closed",
		Run: func(ctx context.Context, _ supervise.Turn) (any, error) {
			// The caller may be in one of the panes.
			return w.Services.lower(supervise.WithDeadline(context.WithoutCancel(ctx), time.Time{}), l.Stack, owner)
		},
	})
}

func (s *Services) lower(ctx context.Context, of stack, owner *supervise.Ref) (downed messages.Downed, err error) {
	downed.Workspace = &of.Row.Workspace
	members, err := s.members(ctx, of)
	if err != nil {
		return downed, err
	}
	for _, stage := range closingOrder(of, members, supervise.OriginOf(ctx).Pane()) {
		if len(stage) == 1 && s.isLastOfCaller(ctx, of, stage[0]) {
			// Whoever waits for the caller's end must find the workspace gone too.
			downed.Closed, downed.Removed = append(downed.Closed, stage[0].Row.ID), true
			_, err = index.Do(ctx, s.Index, messages.RemoveWorkspace{Workspace: of.Row.Workspace})
			return downed, err
		}
		failures := make([]error, len(stage))
		var closing sync.WaitGroup
		for i, p := range stage {
			// Each is closed as soon as it has ended, so that a restart policy has no time to start it again.
			closing.Go(func() {
				s.interrupt(ctx, p)
				if _, err := index.Do(ctx, s.Index, messages.ClosePane{Pane: p.Row.ID}); messages.CauseOf(err) != messages.CauseNoPane {
					failures[i] = err
				}
			})
			downed.Closed = append(downed.Closed, p.Row.ID)
		}
		if closing.Wait(); errors.Join(failures...) != nil {
			return downed, errors.Join(failures...)
		}
	}
	if err := s.Store.RemoveProject(of.Row.Path); err != nil {
		return downed, err
	}
	_, _ = supervise.Ask[messages.Done](owner, RemoveIfEmpty{})
	_, err = s.Index.Workspace(ctx, of.Row.Workspace)
	downed.Removed = messages.CauseOf(err) == messages.CauseNoWorkspace
	return downed, nil
}

// isLastOfCaller reports that a pane is the caller's, and that the workspace holds no other.
func (s *Services) isLastOfCaller(ctx context.Context, of stack, p index.Pane) bool {
	w, err := s.Index.Workspace(ctx, of.Row.Workspace)
	return err == nil && p.Row.ID == supervise.OriginOf(ctx).Pane() && slices.Equal(layout.Panes(w.Tabs...), []uint64{p.Row.ID})
}

// closingOrder begins with the panes that have since been taken out of the file, and ends with the
// caller's own, whose closing ends the caller.
func closingOrder(of stack, members map[string]index.Pane, caller uint64) (order [][]index.Pane) {
	take := func(names ...string) {
		var panes []index.Pane
		for _, name := range names {
			if p, exists := members[name]; exists {
				panes = append(panes, p)
				delete(members, name)
			}
		}
		order = slices.Insert(order, 0, panes)
	}
	for name, p := range members {
		if p.Row.ID == caller {
			take(name)
		}
	}
	for _, stage := range of.Project.Stages() {
		var names []string
		for _, spec := range stage {
			names = append(names, spec.Name)
		}
		take(names...)
	}
	take(slices.Sorted(maps.Keys(members))...)
	return order
}

// interrupt lets a command end as it does when a person presses C-c. A database takes a hang-up for
// an order to reload, and would be killed a second later with its data unsaved.
func (s *Services) interrupt(ctx context.Context, p index.Pane) {
	origin := supervise.OriginOf(ctx)
	if !p.Facts.Live || len(p.Launch.Argv) == 0 || p.Row.ID == origin.Pane() {
		return
	}
	due := time.Now().Add(stopTime)
	if !origin.Deadline.IsZero() && origin.Deadline.Before(due) {
		due = origin.Deadline
	}
	ctx, cancel := deadline.Until(ctx, due)
	defer cancel()
	if _, err := index.Do(ctx, s.Index, messages.Send{Pane: p.Row.ID, Keys: []string{"C-c"}}); err == nil {
		_, _ = index.Do(ctx, s.Index, messages.Wait{Pane: p.Row.ID, Until: []messages.State{messages.StateExit}, Timeout: new(max(0, time.Until(due)))})
	}
}
