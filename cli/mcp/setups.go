package mcp

import (
	"context"
	"slices"
	"sync"
)

// setups are kept until a call has had their result.
type setups struct {
	mu  sync.Mutex
	all []*setup
}

// join finds the setup that a call repeats. Two calls with no name may each want a worktree, unless the
// first is abandoned. Its cancellation may trail its repeat, so the second waits to see how the first ends.
func (s *setups) join(ctx context.Context, in newWorktreeInput) (*setup, error) {
	for {
		work, twinEnded := s.take(ctx, in)
		if twinEnded == nil {
			return work, nil
		}
		select {
		case <-twinEnded:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// take gives a setup to the call, or else says when the oldest call like it ends, if there is one.
func (s *setups) take(ctx context.Context, in newWorktreeInput) (taken *setup, twinEnded <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, work := range s.all {
		if work.in != in {
			continue
		}
		if in.Name != "" || work.abandoned() {
			work.callEnded = ctx.Done()
			return work, nil
		}
		if twinEnded == nil {
			twinEnded = work.callEnded
		}
	}
	return nil, twinEnded
}

func (w *setup) abandoned() bool {
	select {
	case <-w.callEnded:
		return true
	default:
		return false
	}
}

func (s *setups) add(ctx context.Context, in newWorktreeInput) *setup {
	s.mu.Lock()
	defer s.mu.Unlock()
	work := &setup{in: in, callEnded: ctx.Done(), done: make(chan struct{})}
	s.all = append(s.all, work)
	return work
}

func (s *setups) forget(work *setup) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = slices.DeleteFunc(s.all, func(other *setup) bool { return other == work })
}
