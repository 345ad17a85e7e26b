package mcp

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestWhichCallRepeatsASetup(t *testing.T) {
	const never = time.Hour
	for name, c := range map[string]struct {
		first, second newWorktreeInput
		cancelAfter   time.Duration
		joins         bool
		endsAfter     time.Duration
		takes         time.Duration
	}{
		"after the cancellation":    {joins: true},
		"ahead of the cancellation": {cancelAfter: time.Millisecond, joins: true, takes: time.Millisecond},
		"side by side":              {cancelAfter: never, endsAfter: time.Minute, takes: time.Minute},
		"another task":              {second: newWorktreeInput{Task: "x"}},
		"one name":                  {first: newWorktreeInput{Name: "a"}, second: newWorktreeInput{Name: "a"}, cancelAfter: never, joins: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			var s setups
			ctx, cancel := context.WithTimeout(t.Context(), c.cancelAfter)
			defer cancel()
			work, began := s.add(ctx, c.first), time.Now()
			if c.endsAfter > 0 {
				time.AfterFunc(c.endsAfter, func() { s.forget(work); cancel() })
			}
			found, err := s.join(t.Context(), c.second)
			if joined := found == work; err != nil || joined != c.joins || time.Since(began) != c.takes {
				t.Errorf("%s: joined is %v after %v", name, joined, time.Since(began))
			}
			if c.joins && work.abandoned() {
				t.Errorf("%s: a third call could take it too", name)
			}
		})
	}
}
