package repository

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"tty7/actors/index"
	"tty7/actors/ports"
	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/git"
	"tty7/internal/project"
	"tty7/messages"
)

const (
	// maxTask is the kernel's limit on one argument, less room for a flag joined to it.
	maxTask = 127 << 10
	// maxTitle is how many characters of a task's first line are kept, to be listed and to be a commit's subject.
	maxTitle = 72
	// agentTime is how long a new agent may take to be recognised, before which it can be left no message.
	agentTime = 30 * time.Second
)

func (s *Services) newWorktree(ctx context.Context, request messages.NewWorktree) (made messages.WorktreeMade, err error) {
	if _, err := workerCommand(request); err != nil {
		return made, err
	}
	if request.Workspace != "" {
		host, err := s.Index.Workspace(ctx, request.Workspace)
		if err != nil {
			return made, err
		}
		request.Workspace = host.ID
	}
	v, err := s.visit(ctx, request.Repo, request.Env)
	if err != nil {
		return made, err
	}
	name := cmp.Or(request.Name, request.Branch, v.begunBy(ctx).Name)
	if name == "" && request.PR != 0 {
		name = fmt.Sprint("pr-", request.PR)
	} else if name == "" {
		taken, err := v.repo.TakenNames(ctx)
		if err == nil {
			name, err = supervise.Ask[string](v.owner, reserve{taken})
		}
		if err != nil {
			return made, err
		}
		defer v.owner.Tell(release{name})
	}
	if made, err = ask(ctx, v, name, request); err == nil && takesTaskAsMessage(request) {
		ctx := supervise.WithDeadline(context.WithoutCancel(ctx), time.Now().Add(agentTime))
		if queued, failure := index.Do(ctx, s.Index, messages.Prompt{Pane: made.Pane, Text: request.Task, Queue: true}); queued.Message == "" {
			err = fmt.Errorf("worktree %q is made, but its task is still to be given with `tty7 prompt %%%d`: %w", made.Name, made.Pane, cmp.Or(failure, errors.New(queued.Problem)))
		}
	}
	if err == nil && request.Up {
		err = s.bringUp(ctx, &made, request.Env)
	}
	return made, err
}

// bringUp comes after the worktree's turn, so that a removal need not wait for a pane that is never ready.
func (s *Services) bringUp(ctx context.Context, made *messages.WorktreeMade, env []string) error {
	upped, err := index.Do(index.Quietly(ctx), s.Index, messages.Up{ProjectFile: messages.ProjectFile{Dir: made.Path}, Env: env})
	if failed := upped.NotReady; failed != nil {
		_, _ = fmt.Fprintln(supervise.OriginOf(ctx).Stream, failed.Output)
		err = failed
	}
	if err != nil {
		return fmt.Errorf("worktree %q is made, with pane %%%d, but its project is not up: %w", made.Name, made.Pane, err)
	}
	for _, pane := range upped.Panes {
		if pane.URL != "" {
			made.URLs = append(made.URLs, pane.URL)
		}
	}
	return nil
}

// begunBy is the worktree that an earlier sending of the request began, if any.
func (v visit) begunBy(ctx context.Context) git.Worktree {
	all, key := v.repo.List(false), supervise.OriginOf(ctx).Key
	if at := slices.IndexFunc(all, func(w git.Worktree) bool { return w.Key == key }); at >= 0 && key != "" {
		return all[at]
	}
	return git.Worktree{}
}

// make takes a worktree through its stages, from whichever it has reached. If one fails, all is undone.
func (v visit) make(ctx context.Context, name string, request messages.NewWorktree) (made messages.WorktreeMade, err error) {
	v.repo.SweepKept()
	w := v.begunBy(ctx)
	if w.Stage == git.Adding || w.Stage == git.Removing {
		// Whether git and its hooks succeeded died with the last server.
		if err := v.undo(ctx, w); err != nil {
			return made, err
		}
		w = git.Worktree{}
	}
	if w.Path == "" {
		if w, err = v.add(ctx, name, request); err != nil {
			return made, err
		}
	}
	argv, _ := workerCommand(request)
	if w.Stage == git.SettingUp {
		err = v.setUp(ctx, &w, request)
	}
	if err == nil && w.Stage == git.Opening {
		err = v.open(context.WithoutCancel(ctx), &w, request, argv)
	}
	if err != nil {
		return made, errors.Join(err, v.undo(ctx, w))
	}
	filed, err := v.Index.Pane(context.WithoutCancel(ctx), w.Pane)
	return messages.WorktreeMade{
		Name: w.Name, Path: w.Path, Branch: w.Branch, Base: w.Base, Target: messages.OrNull(w.Target), Workspace: w.Workspace, Tab: filed.Tab,
		Pane: w.Pane, Setup: messages.OrNull(w.Setup), Port: w.Port, Copied: w.Copied, Skipped: w.Skipped, Command: argv, Notes: w.Notes,
	}, err
}

func (v visit) add(ctx context.Context, name string, request messages.NewWorktree) (w git.Worktree, err error) {
	if w, err = v.repo.Plan(ctx, git.Wanted{Name: name, Branch: request.Branch, Base: request.Base, PR: request.PR}); err != nil {
		return w, err
	}
	title, _, _ := strings.Cut(strings.TrimSpace(request.Task), "\n")
	w.Key, w.Agent, w.Task = supervise.OriginOf(ctx).Key, request.Agent, strings.TrimSpace(fmt.Sprintf("%.*s", maxTitle, title))
	if err = v.enrol(ctx, &w); err == nil {
		err = v.repo.Add(ctx, &w)
	}
	return w, err
}

// enrol stores the record of a worktree that is about to be made, with its ports.
func (v visit) enrol(ctx context.Context, w *git.Worktree) (err error) {
	request := ports.Allot{Holder: v.repo.RecordFile(w.Name)}
	for _, other := range v.repo.List(false) {
		request.Taken = append(request.Taken, other.Port)
	}
	w.Server = v.Server
	if err := v.repo.Claim(ctx, *w); err != nil {
		return err
	}
	if w.Port, err = supervise.Await[int](ctx, v.Ports, request); err != nil {
		return errors.Join(err, v.repo.Forget(ctx, *w))
	}
	return v.repo.Save(*w)
}

func (v visit) setUp(ctx context.Context, w *git.Worktree, request messages.NewWorktree) (err error) {
	passed := func() error {
		w.Stage = git.Opening
		return v.repo.Save(*w)
	}
	if path, trusted := v.repo.Own(*w, project.FileName); request.Up && path == "" {
		return messages.Failf("there is no %s to bring up; `tty7 help up` shows one", project.FileName)
	} else if request.Up && !trusted && request.Setup != messages.Always {
		return messages.Failf("%s on branch %s differs from the main checkout's; read it and pass --setup to run it, or leave out --up", project.FileName, w.Branch)
	}
	if w.Setup, err = v.chooseScript(*w, git.Setup, request.Setup, "setup"); err != nil {
		return err
	} else if w.Setup == "" {
		return passed()
	}
	failed, err := v.runScript(ctx, *w, git.Setup, w.Setup, passed)
	if failed != nil {
		return messages.Failf("%s failed with exit code %d; mend it, or pass --no-setup", git.Setup, failed.Exit)
	}
	return err
}

// open starts a worktree's pane, in a tab of the workspace that was asked for or else in a new one.
func (v visit) open(ctx context.Context, w *git.Worktree, request messages.NewWorktree, argv []string) error {
	ctx, launch := index.WithPart(ctx, label(*w)), messages.Launch{Dir: w.Path, Argv: argv, Env: request.Env, Name: paneName(w.Name)}
	if request.Workspace == "" {
		made, err := index.Do(ctx, v.Index, messages.NewWorkspace{Name: w.Name, Launch: &launch})
		if w.Workspace, w.Pane = made.ID, made.Pane; err != nil {
			return err
		}
	} else {
		made, err := index.Do(ctx, v.Index, messages.NewTab{Workspace: request.Workspace, Launch: launch})
		if w.Workspace, w.Tab, w.Pane = request.Workspace, made.Tab, made.Pane; err != nil {
			return err
		}
	}
	w.Stage = git.Ready
	return v.repo.Save(*w)
}

// undo removes a worktree that could not be made whole. Someone may have begun to work in it during a slow
// setup, so this is a removal like any other, and is refused while a pane is there.
func (v visit) undo(ctx context.Context, w git.Worktree) error {
	ctx = context.WithoutCancel(ctx)
	err := cmp.Or(v.closeScripts(ctx, w, git.Setup), v.repo.Refresh(ctx))
	if err != nil {
		return err
	}
	if w, err = v.repo.Find(w.Name, false); err != nil {
		return err
	}
	residents, err := v.residents(ctx, w)
	if err == nil && len(residents[0]) > 0 {
		return messages.Failf("worktree %q is left unfinished, since pane %%%d is in it; `tty7 worktree rm` removes it", w.Name, residents[0][0].id())
	}
	if err == nil {
		err = v.repo.Remove(ctx, &w, true, false)
	}
	if err == nil {
		err = v.repo.Forget(ctx, w)
	}
	return cmp.Or(err, v.repo.Refresh(ctx))
}

// paneName is the nearest to a worktree's name that a pane can have.
func paneName(name string) string {
	name = strings.Map(func(r rune) rune {
		if messages.CheckPaneName("a"+string(r)) != nil {
			return '-'
		}
		return r
	}, name)
	runes := []rune(name)
	if !unicode.IsLetter(runes[0]) {
		runes = slices.Insert(runes, 0, 'w')
	}
	for messages.CheckPaneName(string(runes)) != nil {
		runes = runes[:len(runes)-1]
	}
	return string(runes)
}

// workerCommand is what a worktree's pane runs in place of a shell, if anything. No shell reads it.
func workerCommand(request messages.NewWorktree) ([]string, error) {
	kind, known := agent.Lookup(request.Agent)
	switch {
	case request.Agent == "" && request.Task == "" && len(request.AgentArgs) == 0:
		return nil, nil
	case request.Agent == "":
		return nil, messages.CauseUsage.Failf("a task or arguments need an agent; name one with --agent")
	case !known:
		return nil, messages.CauseUsage.Failf("unknown agent %q; use a name such as claude, codex or gemini", request.Agent)
	case takesTaskAsMessage(request):
		return kind.TaskCommand("", request.AgentArgs)
	case len(request.Task) > maxTask:
		return nil, messages.Failf("a task is at most %d KiB; put it in a file, and give the agent that file's path", maxTask>>10)
	}
	return kind.TaskCommand(request.Task, request.AgentArgs)
}

func takesTaskAsMessage(request messages.NewWorktree) bool {
	kind, _ := agent.Lookup(request.Agent)
	return request.Task != "" && kind.TaskFlag == "" && kind.SilentAtStart
}
