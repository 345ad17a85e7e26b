package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tty7/actors/index"
	"tty7/actors/ports"
	"tty7/actors/supervise"
	"tty7/internal/git"
	"tty7/internal/project"
	"tty7/internal/store"
	"tty7/messages"
)

// This file is the actor that reads a project's file and finds its workspace, which then owns the project
// (up.go and down.go). It places one project at a time, so that two checkouts never take the same workspace.

// resumeTime is how long `ws start --resume` waits for a project, since it has no timeout of its own.
const resumeTime = 2 * time.Minute

type projects struct {
	*Services
	self  *supervise.Self
	ports *supervise.Ref
}

// A stack is a project's file together with its place on this server.
type stack struct {
	Project project.Project
	Row     store.Project
	// Worktree is the one that holds the file, if any.
	Worktree git.Record
	// Variables are set in each pane, and Env is as in Launch.
	Variables, Env []string
	// Home is that of a caller on another machine.
	Home string
}

// place is answered by the id of a stack's workspace. Unless it is to Make one, that may be empty.
type place struct {
	Stack stack
	Make  bool
}

var projectsKind = supervise.NewKind("projects",
	supervise.Task((*projects).up),
	supervise.Task((*projects).down),
	supervise.Subscription(func(a *projects, p place, caller *supervise.Caller) {
		a.self.Enqueue(supervise.Operation{Caller: caller, Run: func(ctx context.Context, _ supervise.Turn) (any, error) { return a.place(ctx, p) }})
	}),
)

// SpawnProjects starts the actor that takes Up and Down.
func SpawnProjects(services *Services, ports *supervise.Ref) *supervise.Ref {
	return projectsKind.Spawn(services.Index.Root, "", func(self *supervise.Self) *projects { return &projects{services, self, ports} })
}

func (a *projects) up(ctx context.Context, request messages.Up) (none messages.Upped, err error) {
	s, err := a.load(ctx, request.ProjectFile)
	if err != nil {
		return none, err
	}
	s.Env = request.Env
	if s.Row.Workspace, err = supervise.Await[string](ctx, a.self.Ref, place{s, true}); err != nil {
		return none, err
	}
	return pass[messages.Upped](ctx, a.Services, s, raise{s})
}

func (a *projects) down(ctx context.Context, request messages.Down) (none messages.Downed, err error) {
	s, err := a.load(ctx, request.ProjectFile)
	if err != nil {
		// A project whose file has since been broken or deleted must still come down.
		if rows, _ := a.Store.Projects(); !slices.ContainsFunc(rows, func(row store.Project) bool { return row.Path == s.Row.Path }) {
			return none, err
		}
	}
	if s.Row.Workspace, err = supervise.Await[string](ctx, a.self.Ref, place{s, false}); err != nil || s.Row.Workspace == "" {
		return none, err
	}
	return pass[messages.Downed](ctx, a.Services, s, lower{s})
}

// pass gives a request to a stack's workspace. If that has just gone, the request is routed again.
func pass[Reply any](ctx context.Context, services *Services, s stack, request any) (none Reply, _ error) {
	owner := Find(services.Index.Root, s.Row.Workspace)
	if owner == nil {
		return none, index.ErrMoved
	}
	return supervise.Await[Reply](ctx, owner, request)
}

// load gives a stack that has its Row's Path even if the file cannot be read.
func (a *projects) load(ctx context.Context, named messages.ProjectFile) (s stack, err error) {
	file := project.File{Path: named.File, Text: named.Text}
	if named.Home == "" {
		file, err = project.Find(named.File, named.Dir, git.MainOf)
	}
	s = stack{Home: named.Home, Row: store.Project{Path: file.Path, Remote: named.Home != ""}}
	dir := s.dir(filepath.Dir(file.Path))
	s.Row.Checkout = cmp.Or(project.CheckoutOf(dir), dir)
	s.Worktree, _ = git.RecordOf(dir)
	if err != nil {
		return s, err
	}
	variables := s.Worktree.Variables()
	if s.Worktree.Path == "" && file.UsesVariables() {
		// A file that is written for worktrees must run in the main checkout too.
		own := git.Record{Root: cmp.Or(git.MainOf(s.Row.Checkout), s.Row.Checkout), Path: s.Row.Checkout, Name: filepath.Base(s.Row.Checkout)}
		if own.Port, err = supervise.Await[int](ctx, a.ports, ports.Allot{Holder: s.Row.Checkout, Keep: true}); err != nil {
			return s, err
		}
		variables = own.Variables()
		s.Variables = variables
	}
	s.Project, err = project.Parse(file, variables)
	return s, err
}

// checkWorktree refuses a worktree that is not whole now. One that is still being made has no workspace yet.
func (s stack) checkWorktree() error {
	if s.Worktree.Path == "" {
		return nil
	}
	switch now, _ := git.RecordOf(s.Worktree.Path); {
	case now.Path == "" || now.Stage == git.Removing || now.ID != s.Worktree.ID:
		return messages.Failf("worktree %q is being removed", s.Worktree.Name)
	case s.Worktree.Stage != git.Ready:
		return messages.Failf("worktree %q is unfinished, so nothing was started; `tty7 worktree new --up` brings a project up after its setup", s.Worktree.Name)
	}
	return nil
}

// dir is a directory of the file on this machine. A path under the caller's home is under the server's.
func (s stack) dir(path string) string {
	home, _ := os.UserHomeDir()
	if !filepath.IsAbs(path) {
		return filepath.Join(home, strings.TrimPrefix(path, "~"))
	}
	if inside, err := filepath.Rel(s.Home, path); s.Home != "" && s.Home != "/" && err == nil && filepath.IsLocal(inside) {
		return filepath.Join(home, inside)
	}
	return path
}

// place takes the workspace in which the project is up, else its worktree's, else one of its name that no
// other checkout is using.
func (a *projects) place(ctx context.Context, p place) (string, error) {
	s := p.Stack
	rows, err := a.Store.Projects()
	if err != nil {
		return "", err
	}
	if at := slices.IndexFunc(rows, func(row store.Project) bool { return row.Path == s.Row.Path }); at >= 0 {
		return rows[at].Workspace, nil
	}
	list, err := index.Do(ctx, a.Index, messages.ListWorkspaces{})
	if err != nil {
		return "", err
	}
	panes, err := a.Index.Open(ctx)
	if err != nil {
		return "", err
	}
	isOthers := func(w messages.Workspace) bool {
		// The last release stored no projects, and its panes have only their revisions.
		return slices.ContainsFunc(rows, func(row store.Project) bool { return row.Workspace == w.ID && row.Checkout != s.Row.Checkout }) ||
			slices.ContainsFunc(panes, func(p index.Pane) bool {
				origin := project.OriginOf(p.Launch.Revision)
				dir := s.dir(filepath.Dir(origin.Path))
				return p.Workspace == w.ID && w.Name != nil && origin.Workspace == *w.Name && cmp.Or(project.CheckoutOf(dir), dir) != s.Row.Checkout
			})
	}
	// This follows the list, so a workspace that a removal has taken is not made again.
	if err := s.checkWorktree(); p.Make && err != nil {
		return "", err
	}
	if s.Worktree.Tab == "" && slices.ContainsFunc(list.Workspaces, func(w messages.Workspace) bool { return w.ID == s.Worktree.Workspace }) {
		s.Row.Workspace = s.Worktree.Workspace
	}
	name := cmp.Or(s.Worktree.Name, s.Project.Name)
	for n := 2; s.Row.Workspace == ""; n++ {
		named := slices.DeleteFunc(slices.Clone(list.Workspaces), func(w messages.Workspace) bool { return w.Name == nil || *w.Name != name })
		switch {
		case len(named) > 1:
			return "", fmt.Errorf("%d workspaces are named %q; rename all but one, or set another name in %s", len(named), name, s.Row.Path)
		case len(named) == 1 && isOthers(named[0]):
			name = fmt.Sprint(cmp.Or(s.Worktree.Name, s.Project.Name), "-", n)
		case len(named) == 1:
			s.Row.Workspace = named[0].ID
		case !p.Make:
			return a.strayWorkspace(ctx, s)
		default:
			// This step needs no key: sent again, the request finds the workspace by its name.
			made, err := index.Do(context.Background(), a.Index, messages.NewWorkspace{Name: name})
			if s.Row.Workspace = made.ID; err != nil {
				return "", err
			}
		}
	}
	if p.Make {
		err = a.Store.PutProject(s.Row)
	}
	return s.Row.Workspace, err
}

// strayWorkspace holds a pane that was moved out before the project's own workspace was removed, if any does.
func (a *projects) strayWorkspace(ctx context.Context, s stack) (string, error) {
	members, err := a.members(ctx, s)
	for _, p := range members {
		return p.Workspace, err
	}
	return "", err
}

// members gives the panes that a project's file has started, wherever they are now, by their names in it.
func (s *Services) members(ctx context.Context, of stack) (map[string]index.Pane, error) {
	stored, err := s.Store.ProjectPanes(of.Row.Path)
	if err != nil {
		return nil, err
	}
	all, err := s.Index.All(ctx)
	members := map[string]index.Pane{}
	for _, p := range all {
		name := stored[p.Row.ID]
		if origin := project.OriginOf(p.Launch.Revision); origin.Path == of.Row.Path {
			name = origin.Pane // A crash may have kept it from being stored.
		}
		if name != "" && p.Tab != "" {
			members[name] = p
		}
	}
	return members, err
}

// resumeProjects brings up again those that were up in a workspace.
func (op operation) resumeProjects(env []string) (resumed []string, err error) {
	rows, err := op.Store.Projects()
	for _, row := range rows {
		if row.Workspace != op.Workspace {
			continue
		}
		if row.Remote {
			err = cmp.Or(err, fmt.Errorf("%s is on another machine; run `tty7 -m MACHINE up` there", row.Path))
			continue
		}
		ctx := supervise.WithDeadline(index.WithPart(index.Quietly(op.ctx), fmt.Sprint("project ", len(resumed))), time.Now().Add(resumeTime))
		upped, failure := index.Do(ctx, op.Index, messages.Up{ProjectFile: messages.ProjectFile{File: row.Path}, Env: env})
		if resumed = append(resumed, row.Path); upped.NotReady != nil {
			failure = upped.NotReady
		}
		if failure != nil {
			err = cmp.Or(err, fmt.Errorf("%s is not up: %w", row.Path, failure))
		}
	}
	return resumed, err
}
