package repository

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/git"
	"tty7/messages"
)

// mergeQueue is the group of all merges. No worktree's name has a space.
const mergeQueue = "all merges"

type repository struct {
	*Services
	self *supervise.Self
	// reserved holds the names that were chosen for worktrees that are being made.
	reserved map[string]bool
	// progress is what was last worked out for each checkout, by its path.
	progress map[string]git.Progress
}

type (
	// A change is a request about the worktree Name.
	change[Request any] struct {
		Site    site
		Name    string
		Request Request
	}
	// reserve is answered by the first name worker-N that is neither Taken nor reserved.
	reserve struct{ Taken []string }
	release struct{ Name string }
	// recall is answered by the map[string]git.Progress that is known.
	recall struct{}
	// learn adds to that, and forgets the checkouts that are not among All.
	learn struct {
		Progress map[string]git.Progress
		All      []string
	}
)

var kind = supervise.NewKind("repository",
	queued(visit.make),
	queued(visit.merge, mergeQueue),
	queued(visit.remove),

	supervise.Request((*repository).reserve),
	supervise.Note(func(r *repository, m release) { delete(r.reserved, m.Name) }),
	supervise.Request(func(r *repository, _ recall) (map[string]git.Progress, error) { return maps.Clone(r.progress), nil }),
	supervise.Note((*repository).learn),
)

// queued is the row for a change, which waits for those before it in its groups and on its worktree.
func queued[Request, Reply any](run func(visit, context.Context, string, Request) (Reply, error), groups ...string) supervise.Handler[repository] {
	return supervise.Subscription(func(r *repository, c change[Request], caller *supervise.Caller) {
		v := visit{Services: r.Services, site: c.Site, owner: r.self.Ref}
		r.self.Enqueue(supervise.Operation{
			Caller: caller, Parallel: true, Groups: append([]string{c.Name}, groups...), Late: "timed out behind other changes to the repository; nothing was done",
			Run: func(ctx context.Context, _ supervise.Turn) (_ any, err error) {
				if err = git.CheckVersion(ctx, v.Env); err == nil {
					v.repo, err = git.OpenSettled(ctx, v.GitDir, v.Dir, v.Env)
				}
				if err != nil {
					return nil, err
				}
				// Once it has begun, its steps are made however late it is.
				return run(v, supervise.WithDeadline(ctx, time.Time{}), c.Name, c.Request)
			},
		})
	})
}

// ask gives a request to the repository's queue.
func ask[Reply any, Request messages.Request[Reply]](ctx context.Context, v visit, name string, request Request) (Reply, error) {
	return supervise.Await[Reply](ctx, v.owner, change[Request]{v.site, name, request})
}

func (r *repository) reserve(m reserve) (string, error) {
	for n := 1; ; n++ {
		if name := fmt.Sprint("worker-", n); !r.reserved[name] && !slices.Contains(m.Taken, name) {
			r.reserved[name] = true
			return name, nil
		}
	}
}

func (r *repository) learn(m learn) {
	maps.Copy(r.progress, m.Progress)
	maps.DeleteFunc(r.progress, func(path string, _ git.Progress) bool { return !slices.Contains(m.All, path) })
}
