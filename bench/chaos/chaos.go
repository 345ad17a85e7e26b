//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/google/go-cmp/cmp"

	"tty7/client"
	"tty7/messages"
)

// maxCalm is the longest pause after a kill. It lets the load get going again, so that kills land on all of it.
const maxCalm = 150 * time.Millisecond

// plan is the size of a chaos run.
type plan struct {
	panes, serverKills, keeperKills, panics int
	pace                                    time.Duration
	seed                                    uint64
	// record has every pane recorded, and what is on disk checked at the end.
	record bool
}

// chaos is one run.
type chaos struct {
	plan
	work
	random      *rand.Rand
	layout      []messages.Pane
	linesOnDisk int

	serverRecoveries, keeperRecoveries []time.Duration
}

func newChaos(p plan, s subject) *chaos {
	return &chaos{plan: p, work: work{subject: s, pace: p.pace}, random: rand.New(rand.NewPCG(p.seed, 0))}
}

func (p plan) run(ctx context.Context, s subject) (fmt.Stringer, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	winding, windDown := context.WithCancel(ctx)
	defer windDown()
	c := newChaos(p, s)
	c.winding = winding
	c.subject.record = p.record
	printers, shells, err := c.openPanes(ctx)
	if err != nil {
		return nil, err
	}

	var workers sync.WaitGroup
	var unfinished sync.Map
	start := func(name string, job func() error) {
		workers.Go(func() {
			if err := job(); ctx.Err() != nil {
				unfinished.Store(name, nil)
			} else if err != nil {
				fail(fmt.Errorf("%s: %w", name, err))
			}
		})
	}
	for _, pane := range printers {
		start(fmt.Sprintf("printer %%%d", pane), func() error { return c.watchPrinter(ctx, pane) })
	}
	for _, pane := range shells {
		start(fmt.Sprintf("shell %%%d", pane), func() error { return c.driveShell(ctx, pane) })
	}
	start("run", func() error { return c.streamRuns(ctx) })
	start("events", c.followEvents)
	start("faults", func() error {
		if err := c.inflict(ctx); err != nil {
			return err
		}
		windDown()
		for _, pane := range printers {
			if _, err := ask(ctx, s, messages.Send{Pane: pane, Enter: true}); err != nil {
				return err
			}
		}
		return nil
	})
	workers.Wait()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		var names []string
		for name := range unfinished.Range {
			names = append(names, name.(string))
		}
		return nil, fmt.Errorf("out of time, with these unfinished: %s", strings.Join(names, ", "))
	}
	if ctx.Err() == nil && p.record {
		return c, c.checkRecordings(ctx, slices.Concat(printers, shells))
	}
	return c, context.Cause(ctx)
}

func (c *chaos) openPanes(ctx context.Context) (printers, shells []uint64, err error) {
	for i := range c.panes {
		group, argv := &shells, []string(nil)
		if i%2 == 0 {
			group, argv = &printers, printer(c.plan.pace)
		}
		made, err := c.open(ctx, argv...)
		if err != nil {
			return nil, nil, err
		}
		*group = append(*group, made.Pane)
	}
	c.layout, err = c.listPanes(ctx)
	return printers, shells, err
}

func (c *chaos) listPanes(ctx context.Context) ([]messages.Pane, error) {
	listed, err := ask(ctx, c.subject, messages.ListPanes{})
	for i := range listed.Panes {
		listed.Panes[i].Title = "" // The foreground program comes and goes.
	}
	return listed.Panes, err
}

// inflict deals the faults in a random order, and then expects the same panes, pids and layout.
func (c *chaos) inflict(ctx context.Context) error {
	type fault = func(context.Context) error
	faults := slices.Concat(
		slices.Repeat([]fault{c.killServer}, c.serverKills),
		slices.Repeat([]fault{c.killKeeper}, c.keeperKills),
		slices.Repeat([]fault{c.crashActor}, c.panics),
	)
	for _, i := range c.random.Perm(len(faults)) {
		if err := faults[i](ctx); err != nil {
			return err
		}
	}
	now, err := c.listPanes(ctx)
	if diff := cmp.Diff(c.layout, now); err == nil && diff != "" {
		return fmt.Errorf("the panes changed:\n%s", diff)
	}
	return err
}

// killServer counts until the last pane's screen can be read from a new server.
func (c *chaos) killServer(ctx context.Context) error {
	return c.kill(ctx, &c.serverRecoveries, func(s messages.Status) int { return s.Pid }, func() error {
		reader := c.client()
		defer reader.Close()
		_, err := reader.Capture(ctx, client.Pane(c.layout[len(c.layout)-1].Pane), client.CaptureOptions{Screen: true})
		return err
	})
}

// killKeeper counts until a new keeper has started a command.
func (c *chaos) killKeeper(ctx context.Context) error {
	return c.kill(ctx, &c.keeperRecoveries, func(s messages.Status) int { return s.KeeperPid }, func() error {
		runner := c.client()
		defer runner.Close()
		_, err := runner.Run(ctx, c.command(io.Discard, "true"))
		return err
	})
}

func (c *chaos) kill(ctx context.Context, recoveries *[]time.Duration, pidOf func(messages.Status) int, use func() error) error {
	status, err := ask(ctx, c.subject, messages.GetStatus{})
	if err != nil {
		return err
	}
	victim, began := pidOf(status), time.Now()
	if victim <= 1 {
		return fmt.Errorf("no pid in %+v", status)
	}
	if err := syscall.Kill(victim, syscall.SIGKILL); err != nil {
		return err
	}
	for pidOf(status) == victim {
		if status, err = ask(ctx, c.subject, messages.GetStatus{}); err != nil {
			return err
		}
	}
	if err := use(); err != nil {
		return err
	}
	*recoveries = append(*recoveries, time.Since(began))
	pause(ctx, time.Duration(c.random.Int64N(int64(maxCalm))))
	return nil
}

func (c *chaos) crashActor(ctx context.Context) error {
	pane := c.layout[c.random.IntN(len(c.layout))]
	actors := []messages.CrashActor{
		{Kind: "pane", ID: strconv.FormatUint(pane.Pane, 10)},
		{Kind: "pane", ID: strconv.FormatUint(pane.Pane, 10)},
		{Kind: "tab", ID: *pane.Tab},
		{Kind: "workspace", ID: *pane.Workspace},
	}
	_, err := ask(ctx, c.subject, actors[c.random.IntN(len(actors))])
	return err
}

func (c *chaos) String() string {
	var report strings.Builder
	fmt.Fprintf(&report, "%d panes, %d server kills, %d keeper kills, %d actor panics: nothing lost or doubled\n",
		c.panes, c.serverKills, c.keeperKills, c.panics)
	fmt.Fprintf(&report, "checked %d lines, %d execs, %d runs and %d events\n",
		c.lines.Load(), c.execs.Load(), c.runs.Load(), c.events.Load())
	if c.linesOnDisk > 0 {
		fmt.Fprintf(&report, "found %d numbered lines on disk, each once\n", c.linesOnDisk)
	}
	describe := func(victim string, times []time.Duration) {
		if slices.Sort(times); len(times) > 0 {
			fmt.Fprintf(&report, "recovery from a killed %s: median %d ms, worst %d ms\n",
				victim, times[len(times)/2].Milliseconds(), times[len(times)-1].Milliseconds())
		}
	}
	describe("server", c.serverRecoveries)
	describe("keeper", c.keeperRecoveries)
	return report.String()
}
