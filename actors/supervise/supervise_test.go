package supervise

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"

	"go.uber.org/goleak"
)

type (
	counter struct {
		count     int
		withdrawn chan<- struct{}
	}
	add   struct{}
	blow  struct{ Secret string }
	never struct{}
)

var counters = NewKind("counter",
	Request(func(c *counter, _ add) (int, error) { c.count++; return c.count, nil }),
	Note(func(*counter, blow) { panic("blown") }),
	Subscription(func(*counter, never, *Caller) {}),
	Note(func(c *counter, _ Withdrawn) { close(c.withdrawn) }),
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func family(t *testing.T) (system *System, parent, child *Ref, log *bytes.Buffer, withdrawn chan struct{}) {
	log, withdrawn = &bytes.Buffer{}, make(chan struct{})
	fresh := func(*Self) *counter { return &counter{withdrawn: withdrawn} }
	system = NewSystem(slog.New(slog.NewTextHandler(log, nil)))
	parent = counters.SpawnRoot(system, fresh)
	child = counters.Spawn(parent, "child", fresh)
	return system, parent, child, log, withdrawn
}

func TestAPanicAnswersItsCallerAndLogsNoMessage(t *testing.T) {
	_, _, child, log, _ := family(t)
	_, _ = Ask[int](child, add{})
	if _, err := Ask[int](child, blow{"hunter2"}); err == nil || !strings.Contains(err.Error(), "crashed") {
		t.Errorf("the caller got %v", err)
	}
	if count, err := Ask[int](child, add{}); count != 1 || err != nil {
		t.Errorf("after the restart: %d, %v", count, err)
	}
	if text := log.String(); !strings.Contains(text, "blown") || !strings.Contains(text, "supervise_test.go") || strings.Contains(text, "hunter2") {
		t.Errorf("the log holds %s", text)
	}
}

func TestNoNumberOfPanicsStopsAnActor(t *testing.T) {
	system, parent, child, _, _ := family(t)
	for _, ref := range []*Ref{child, parent} {
		for range 50 {
			if err := ref.Crash(); err != nil {
				t.Fatal(err)
			}
		}
		if actors := system.Actors(); len(actors) != 2 || actors[1].Restarts != 50 {
			t.Errorf("got %+v", actors)
		}
	}
}

func TestSubscribersOfAStoppedActorAreTold(t *testing.T) {
	system, _, child, _, _ := family(t)
	go child.Stop()
	if _, err := Ask[int](child, never{}); !errors.Is(err, ErrGone) {
		t.Errorf("got %v", err)
	}
	if _, found := system.Find("counter", "child"); found {
		t.Error("it is still listed")
	}
}

func TestACancelledSubscriptionIsWithdrawn(t *testing.T) {
	_, _, child, _, withdrawn := family(t)
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := Await[int](ctx, child, never{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	<-withdrawn
}
