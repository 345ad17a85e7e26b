//go:build linux

package main

import (
	"context"
	"fmt"
	"testing"
	"time"
)

// hangLimit turns a hang into a failure.
const hangLimit = 3 * time.Minute

func check(t *testing.T, run func(context.Context, subject) (fmt.Stringer, error)) {
	report, err := onPrivateServer(t.Context(), hangLimit, run)
	if err != nil {
		t.Fatal(err)
	}
	t.Log(report)
}

func TestASmallChaosRun(t *testing.T) {
	check(t, plan{panes: 8, serverKills: 15, keeperKills: 3, panics: 60, pace: 10 * time.Millisecond, seed: 1, record: true}.run)
}

func TestPanesLeaveNothingBehind(t *testing.T) {
	check(t, func(ctx context.Context, s subject) (fmt.Stringer, error) { return checkLeaks(ctx, s, 400) })
}
