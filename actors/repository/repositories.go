// Package repository is the actors that own git repositories' worktrees.
//
// One actor, "repositories", takes the requests and finds the repository of each. It has a child for each
// repository, in whose queue the changes to one worktree never overlap, nor do two merges. All that must
// last is in the repository itself (internal/git), so a restart loses only a cache. Nothing runs between requests.
package repository

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"tty7/actors/index"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/git"
	"tty7/internal/host"
	"tty7/internal/store"
)

// Services are what the actors work with.
type Services struct {
	// Server is the config directory, which tells this server from another that works on the same repository.
	Server string
	Store  *store.Store
	Index  index.Client
	Ports  *supervise.Ref
	parent *supervise.Ref
}

type repositories struct {
	*Services
	self *supervise.Self
}

// getOwner is answered by the *supervise.Ref of a repository's actor.
type getOwner struct{ GitDir string }

var parentKind = supervise.NewKind("repositories",
	supervise.Task((*repositories).newWorktree),
	supervise.Task((*repositories).listWorktrees),
	supervise.Task((*repositories).getCheckout),
	supervise.Task((*repositories).diffWorktree),
	supervise.Task((*repositories).mergeWorktree),
	supervise.Task((*repositories).removeWorktree),

	supervise.Request((*repositories).owner),
)

// Spawn starts the actor under the root.
func Spawn(s Services) *supervise.Ref {
	s.parent = parentKind.Spawn(s.Index.Root, "", func(self *supervise.Self) *repositories { return &repositories{&s, self} })
	return s.parent
}

func (a *repositories) owner(get getOwner) (*supervise.Ref, error) {
	if known := kind.Child(a.self.Ref, get.GitDir); known != nil {
		return known, nil
	}
	return kind.Spawn(a.self.Ref, get.GitDir, func(self *supervise.Self) *repository {
		return &repository{Services: a.Services, self: self, reserved: map[string]bool{}, progress: map[string]git.Progress{}}
	}), nil
}

// A site is a repository, the caller's directory in it, and the environment in which git runs.
type site struct {
	GitDir, Dir string
	Env         []string
}

// A visit is a job's hold on a repository.
type visit struct {
	*Services
	site
	repo  *git.Repo
	owner *supervise.Ref
}

// visit opens the repository that holds a caller's directory.
func (s *Services) visit(ctx context.Context, dir string, env []string) (v visit, err error) {
	if len(env) == 0 {
		env = host.LoginEnv()
	}
	v = visit{Services: s, site: site{Env: host.InheritEnv(env)}}
	// A removal that was cut off may have taken the caller's own directory.
	for supervise.OriginOf(ctx).Again && filepath.IsAbs(dir) && isGone(dir) {
		dir = filepath.Dir(dir)
	}
	if v.Dir, err = pane.Directory(dir); err != nil {
		return v, err
	}
	if v.GitDir, err = git.GitDir(ctx, v.Dir, v.Env); err == nil {
		v.repo, err = git.Open(ctx, v.GitDir, v.Dir, v.Env)
	}
	if err == nil {
		v.owner, err = supervise.AskWithin[*supervise.Ref](ctx, s.parent, getOwner{v.GitDir})
	}
	return v, v.explain(ctx, err)
}

// explain puts the age of git in place of the obscure error that it causes.
func (v visit) explain(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	return cmp.Or(git.CheckVersion(ctx, v.Env), err)
}

func isGone(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, os.ErrNotExist)
}

// nameOf is the name of the worktree that a caller means, which may not exist.
func (v visit) nameOf(nameOrPath string) string {
	w, _ := v.repo.Find(nameOrPath, false)
	return cmp.Or(w.Name, nameOrPath)
}
