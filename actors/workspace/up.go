package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/layout"
	"tty7/internal/project"
	"tty7/internal/split"
	"tty7/messages"
)

// `up` is a job that starts one pane at a time, each as an operation in the project's group, and waits for
// them outside the queue. So a second `up`, or a `down`, is never held up by a pane that is not ready.

const (
	// startTime is how long a command with no condition is watched, to catch one that cannot run at all.
	startTime = 200 * time.Millisecond
	// lastLines is how much of a pane's output goes with its failure.
	lastLines = 20
	// noText is a pattern that nothing matches.
	noText = `\b\B`
)

var errTakenDown = messages.Failf("the project was taken down meanwhile")

type (
	// raise is answered by messages.Upped.
	raise struct{ Stack stack }
	// ensure starts the stack's pane Spec unless it is current, and is answered by a member.
	// It is refused if the project has been taken down since its Era began.
	ensure struct {
		Stack stack
		Spec  project.Pane
		Era   int
	}
)

// An era is the time between two downs of a project. Its end stops every `up` that began in it.
type era struct {
	number int
	ctx    context.Context
	end    context.CancelFunc
}

// A member is a pane of the file that has been found or started. Cursor is where its process's output starts.
type member struct {
	Pane   messages.UpPane
	Spec   project.Pane
	Cursor int64
}

func (w *workspace) raise(r raise, caller *supervise.Caller) {
	now, begun := w.eras[r.Stack.Row.Path]
	if !begun {
		w.lastEra++
		now.number = w.lastEra
		now.ctx, now.end = context.WithCancel(context.Background())
		w.eras[r.Stack.Row.Path] = now
	}
	job := raising{Services: w.Services, stack: r.Stack, owner: w.self.Ref, era: now.number, members: map[string]member{}}
	w.self.Serve(caller, func(ctx context.Context) (any, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(now.ctx, cancel)()
		upped, err := job.run(ctx)
		if now.ctx.Err() != nil {
			return nil, errTakenDown
		}
		return upped, err
	})
}

// raising is the job of one `up`.
type raising struct {
	*Services
	stack
	owner   *supervise.Ref
	era     int
	members map[string]member
}

func (r raising) run(ctx context.Context) (upped messages.Upped, err error) {
	if err = r.checkNames(ctx); err == nil {
		err = r.startAll(ctx)
	}
	if err == nil {
		err = r.checkAlive(ctx)
	}
	upped.Workspace = r.Row.Workspace
	for _, spec := range r.Project.Panes {
		if m, reached := r.members[spec.Name]; reached {
			upped.Panes = append(upped.Panes, m.Pane)
		}
	}
	if upped.NotReady, _ = errors.AsType[*messages.NotReady](err); upped.NotReady != nil {
		err = nil
	}
	return upped, err
}

// workspaceOf fails so that the request is routed again, if a `down` has just removed the workspace.
func (s *Services) workspaceOf(ctx context.Context, of stack) (*layout.Workspace, error) {
	w, err := s.Index.Workspace(ctx, of.Row.Workspace)
	return w, movedIfGone(err)
}

func movedIfGone(err error) error {
	if messages.CauseOf(err) == messages.CauseNoWorkspace {
		return index.ErrMoved
	}
	return err
}

// checkNames refuses, before anything starts, a name that a pane of someone else's has.
func (r raising) checkNames(ctx context.Context) error {
	w, err := r.workspaceOf(ctx, r.stack)
	if err != nil {
		return err
	}
	members, err := r.Services.members(ctx, r.stack)
	if err != nil {
		return err
	}
	// A member that a `down` closed between those two looks would seem to be someone else's.
	still, err := r.workspaceOf(ctx, r.stack)
	if err != nil {
		return err
	}
	for _, spec := range r.Project.Panes {
		_, own := members[spec.Name]
		before, after := w.CheckPaneName(0, spec.Name), still.CheckPaneName(0, spec.Name)
		if !own && before != nil && after != nil && before.Error() == after.Error() {
			return fmt.Errorf("cannot start %s, which this file did not start: %w", spec.Name, after)
		}
	}
	return nil
}

// startAll starts panes one at a time, so that their tabs are in a fixed order, and waits for them together.
func (r raising) startAll(ctx context.Context) error {
	type waited struct {
		member
		err error
	}
	ready, results := map[string]bool{}, make(chan waited, len(r.Project.Panes))
	for len(ready) < len(r.Project.Panes) {
		for _, spec := range r.Project.Panes {
			if _, begun := r.members[spec.Name]; begun || !spec.MayStart(ready) {
				continue
			}
			m, err := supervise.Await[member](ctx, r.owner, ensure{r.stack, spec, r.era})
			if err != nil {
				return fmt.Errorf("cannot start %s: %w", spec.Name, err)
			}
			r.members[spec.Name] = m
			supervise.Go(func() {
				err := r.owner.Try(func() error { return r.await(ctx, &m) })
				results <- waited{m, err}
			})
		}
		next := <-results
		if next.err != nil {
			return next.err
		}
		r.members[next.Spec.Name], ready[next.Spec.Name] = next.member, true
		if err := supervise.OriginOf(ctx).Stream.Send(next.Pane); err != nil {
			return err
		}
	}
	return nil
}

func (w *workspace) ensure(e ensure, caller *supervise.Caller) {
	if w.eras[e.Stack.Row.Path].number != e.Era {
		caller.Fail(errTakenDown)
		return
	}
	w.self.Enqueue(supervise.Operation{
		Caller: caller, Parallel: true, Groups: []string{e.Stack.Row.Path}, Late: "timed out before it could be started",
		Run: func(ctx context.Context, _ supervise.Turn) (any, error) {
			return w.Services.ensure(index.WithPart(context.WithoutCancel(ctx), fmt.Sprint(e.Stack.Row.Workspace, "/", e.Spec.Name)), e.Stack, e.Spec)
		},
	})
}

func (s *Services) ensure(ctx context.Context, of stack, spec project.Pane) (m member, err error) {
	if err := of.checkWorktree(); err != nil {
		return m, err
	}
	members, err := s.members(ctx, of)
	if err := cmp.Or(err, s.Store.PutProject(of.Row)); err != nil {
		return m, err
	}
	found, exists := members[spec.Name]
	m = member{Pane: messages.UpPane{Name: spec.Name, Started: true}, Spec: spec}
	launch := messages.Launch{
		Dir: of.dir(spec.Dir), Argv: spec.Argv, Env: of.Env, SetEnv: slices.Concat(of.Variables, spec.Env),
		Name: spec.Name, Restart: spec.Restart, Revision: of.Project.Revision(spec),
	}
	if exists {
		m.Pane.Pane, m.Cursor = found.Row.ID, found.Life.Cursor
	}
	switch key := supervise.OriginOf(ctx).Key; {
	case !exists:
		m.Pane.Pane, err = s.openIn(ctx, of, spec.Tab, launch)
	case key != "" && strings.HasPrefix(found.Key, key+"/"):
		// This request started it, before a crash. If it has ended since, it is not started twice.
		if tab, _ := s.Index.Tab(ctx, found.Tab); tab != nil && tab.Name == "" {
			_, _ = index.Do(ctx, s.Index, messages.RenameTab{Tab: found.Tab, Name: spec.Tab})
		}
	case of.Project.IsCurrent(spec, stateOf(found)):
		m.Pane.Started = false
	default:
		s.interrupt(ctx, found)
		var respawned messages.Respawned
		respawned, err = index.Do(ctx, s.Index, messages.RespawnPane{Pane: found.Row.ID, Launch: launch, Afresh: true})
		m.Cursor = respawned.Cursor
	}
	return m, cmp.Or(err, s.Store.PutProjectPane(of.Row.Path, spec.Name, m.Pane.Pane))
}

func stateOf(p index.Pane) project.State {
	return project.State{Live: p.Facts.Live || p.Life.Restarting(), Command: len(p.Launch.Argv) > 0, Revision: p.Launch.Revision, ExitCode: p.ExitCode}
}

// openIn starts a pane in the tab of this name, which it makes if that is missing.
func (s *Services) openIn(ctx context.Context, of stack, name string, launch messages.Launch) (uint64, error) {
	w, err := s.workspaceOf(ctx, of)
	if err != nil {
		return 0, err
	}
	late := supervise.WithDeadline(ctx, time.Time{}) // Once the pane runs, it is put in its place however late it is.
	if at := slices.IndexFunc(w.Tabs, func(tab *layout.Tab) bool { return tab.Name == name }); at >= 0 {
		panes := layout.Panes(w.Tabs[at])
		made, err := index.Do(ctx, s.Index, messages.SplitPane{Pane: panes[len(panes)-1], Axis: split.Vertical, Ratio: 0.5, Launch: launch})
		if err == nil {
			_, err = index.Do(late, s.Index, messages.ArrangeTab{Tab: w.Tabs[at].ID, Layout: split.Tiled})
		}
		return made.Pane, err
	}
	made, err := index.Do(ctx, s.Index, messages.NewTab{Workspace: w.ID, Launch: launch})
	if err == nil {
		_, err = index.Do(late, s.Index, messages.RenameTab{Tab: made.Tab, Name: name})
	}
	return made.Pane, movedIfGone(err)
}

// await returns when a pane is ready. It moves no mark, so it does not disturb the user's own waits.
func (r raising) await(ctx context.Context, m *member) error {
	ready := m.Spec.Ready
	request := messages.Wait{Pane: m.Pane.Pane, Port: ready.Port, Text: ready.Text, Regex: ready.Regex}
	if due := supervise.OriginOf(ctx).Deadline; !due.IsZero() {
		request.Timeout = new(max(0, time.Until(due)))
	}
	// A wait for text or a port lasts through restarts, and ends with the last exit.
	switch unconditional := (ready == project.Ready{}); {
	case unconditional && (!m.Pane.Started || len(m.Spec.Argv) == 0):
		return nil
	case unconditional:
		request.Until, request.Timeout = []messages.State{messages.StateExit}, new(startTime)
	case ready.Exit != nil && m.Spec.Restart == "":
		request.Until = []messages.State{messages.StateExit}
	case ready.Exit != nil:
		request.Regex, request.Since = noText, &m.Cursor
	case ready.Port == 0:
		// Only a process that has started properly prints so much that its first lines are no longer kept.
		if request.Since = &m.Cursor; !m.Pane.Started {
			if _, dropped := r.Index.Tail(ctx, m.Pane.Pane, &m.Cursor, 1); dropped > 0 {
				return nil
			}
		}
	}
	waited, err := index.Do(ctx, r.Index, request)
	switch report := waited.Report; {
	case err != nil:
		return err
	case report.TimedOut && ready != project.Ready{}:
		return r.notReady(ctx, *m, messages.CauseTimeout, "was not ready in time: it has not "+awaited(ready))
	case report.Matched && report.Port != 0:
		m.Pane.URL = fmt.Sprint("http://localhost:", report.Port)
	case report.TimedOut, report.Matched && report.Status != messages.StateExit:
	case report.ExitCode != nil && (ready == project.Ready{} || ready.Exit != nil) && *report.ExitCode == *cmp.Or(ready.Exit, new(0)):
	default:
		return r.notReady(ctx, *m, messages.CauseOther, ending(report.ExitCode)+" before it was ready")
	}
	return nil
}

// checkAlive catches a pane that was ready, and failed while later ones were starting.
func (r raising) checkAlive(ctx context.Context) error {
	for _, spec := range r.Project.Panes {
		m := r.members[spec.Name]
		found, err := r.Index.Pane(ctx, m.Pane.Pane)
		if err != nil {
			return err
		} else if found.Entry == nil {
			return r.notReady(ctx, m, messages.CauseOther, "was closed")
		}
		if succeeded := found.ExitCode != nil && *found.ExitCode == 0; !stateOf(found).Live && !succeeded && spec.Ready.Exit == nil {
			return r.notReady(ctx, m, messages.CauseOther, ending(found.ExitCode))
		}
	}
	return nil
}

func (r raising) notReady(ctx context.Context, m member, cause messages.Cause, what string) error {
	// The caller's time may be up, and the output is the most useful part of the answer.
	ctx, cancel := deadline.Within(supervise.WithDeadline(ctx, time.Time{}), time.Second)
	defer cancel()
	output, _ := r.Index.Tail(ctx, m.Pane.Pane, &m.Cursor, lastLines)
	return &messages.NotReady{Failure: cause.Failf("%s (%%%d) %s", m.Spec.Name, m.Pane.Pane, what), Pane: m.Pane.Pane, Output: output}
}

func ending(code *int) string {
	if code == nil {
		return "ended"
	}
	return fmt.Sprintf("exited with code %d", *code)
}

func awaited(ready project.Ready) string {
	switch {
	case ready.Port == messages.AnyPort:
		return "listened on a port"
	case ready.Port != 0:
		return fmt.Sprintf("listened on port %d", ready.Port)
	case ready.Exit != nil:
		return "exited"
	}
	return fmt.Sprintf("printed %q", ready.Text+ready.Regex)
}
