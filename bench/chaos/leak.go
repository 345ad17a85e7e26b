//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
)

const (
	// churners open and close panes at the same time.
	churners = 4
	// warmUpShare of the panes come before the first measurement, to fill pools and caches.
	warmUpShare = 5
	// heapSlack is what the bounded caches may still grow by. Over 10,000 panes it is 50 bytes each.
	heapSlack = 512 << 10
	// pastJournal is where in the shared memory to start counting: the events before it are a ring that only fills.
	pastJournal = 1 << 30
	// settleLimit is how long the server gets to finish with the last callers.
	settleLimit = 5 * time.Second
	settleStep  = 20 * time.Millisecond
)

// resources is what a server at rest holds.
type resources struct {
	serverFiles, keeperFiles, children, actors, goroutines int
	heap, shared                                           int64
}

func (r resources) within(before resources) bool {
	return r.serverFiles <= before.serverFiles && r.keeperFiles <= before.keeperFiles && r.children <= before.children &&
		r.actors <= before.actors && r.goroutines <= before.goroutines &&
		r.heap <= before.heap+heapSlack && r.shared <= before.shared
}

type leakReport struct {
	panes         int
	took          time.Duration
	before, after resources
}

func checkLeaks(ctx context.Context, s subject, panes int) (fmt.Stringer, error) {
	report := leakReport{panes: panes}
	if err := s.churn(ctx, max(panes/warmUpShare, churners*len(lives))); err != nil {
		return nil, err
	}
	var previous resources
	var err error
	report.before, err = s.settle(ctx, func(now resources) bool {
		steady := previous.goroutines > 0 && previous.within(now)
		previous = now
		return steady
	})
	if err != nil {
		return nil, err
	}
	began := time.Now()
	if err := s.churn(ctx, panes); err != nil {
		return nil, err
	}
	report.took = time.Since(began)
	report.after, err = s.settle(ctx, func(now resources) bool { return now.within(report.before) })
	if err == nil && !report.after.within(report.before) {
		err = fmt.Errorf("something leaks:\n%v", report)
	}
	return report, err
}

// lives are the ways in which a pane comes and goes.
var lives = []func(context.Context, subject) error{
	func(ctx context.Context, s subject) error {
		c := s.client()
		defer c.Close()
		_, err := c.Run(ctx, s.command(io.Discard, "seq", "1000"))
		return err
	},
	func(ctx context.Context, s subject) error {
		made, err := s.open(ctx, "cat")
		if err == nil {
			_, err = ask(ctx, s, messages.ClosePanes{Panes: []uint64{made.Pane}})
		}
		return errors.Join(err, s.remove(ctx, made))
	},
	func(ctx context.Context, s subject) error {
		c := s.client()
		defer c.Close()
		made, err := s.open(ctx)
		if err == nil {
			_, err = c.Exec(ctx, client.Pane(made.Pane), "echo hello", client.ExecOptions{})
		}
		return errors.Join(err, s.remove(ctx, made))
	},
}

func (s subject) remove(ctx context.Context, made messages.WorkspaceMade) error {
	_, err := ask(ctx, s, messages.RemoveWorkspace{Workspace: made.ID})
	return err
}

func (s subject) churn(ctx context.Context, panes int) error {
	failures := make([]error, churners)
	var workers sync.WaitGroup
	for worker := range churners {
		workers.Go(func() {
			for i := worker; i < panes && failures[worker] == nil; i += churners {
				failures[worker] = lives[i%len(lives)](ctx, s)
			}
		})
	}
	workers.Wait()
	return errors.Join(failures...)
}

// settle measures until the result will do or time is up: a reply can overtake the clean-up behind it.
func (s subject) settle(ctx context.Context, willDo func(resources) bool) (resources, error) {
	patience, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	for {
		now, err := s.measure(ctx)
		if err != nil || willDo(now) || !pause(patience, settleStep) {
			return now, err
		}
	}
}

func (s subject) measure(ctx context.Context) (resources, error) {
	c := s.client()
	defer c.Close()
	status, err := wire.Ask(ctx, c, messages.GetStatus{})
	if err != nil {
		return resources{}, err
	}
	actors, err := wire.Ask(ctx, c, messages.ListActors{})
	r := resources{actors: len(actors.Actors), goroutines: actors.Goroutines, heap: actors.HeapBytes}
	r.serverFiles, _ = openFiles(status.Pid)
	r.keeperFiles, r.shared = openFiles(status.KeeperPid)
	r.children = countChildren(status.KeeperPid)
	return r, err
}

// openFiles counts a process's descriptors, and the memory that panes take in those that are memfds.
func openFiles(pid int) (count int, shared int64) {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, descriptor := range descriptors {
		if name, _ := os.Readlink(descriptor); strings.HasPrefix(name, "/memfd:") {
			shared += usedFrom(descriptor, pastJournal)
		}
	}
	return len(descriptors), shared
}

func usedFrom(path string, offset int64) (used int64) {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	for {
		start, err := file.Seek(offset, unix.SEEK_DATA)
		if err == nil {
			offset, err = file.Seek(start, unix.SEEK_HOLE)
		}
		if err != nil {
			return used
		}
		used += offset - start
	}
}

// countChildren includes zombies.
func countChildren(pid int) (count int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		pids, _ := os.ReadFile(list)
		count += len(strings.Fields(string(pids)))
	}
	return count
}

func (l leakReport) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d panes opened and closed in %.0f s\n%-24s %10s %10s\n", l.panes, l.took.Seconds(), "", "before", "after")
	row := func(name string, before, after int) { fmt.Fprintf(&text, "%-24s %10d %10d\n", name, before, after) }
	row("server descriptors", l.before.serverFiles, l.after.serverFiles)
	row("keeper descriptors", l.before.keeperFiles, l.after.keeperFiles)
	row("keeper's children", l.before.children, l.after.children)
	row("actors", l.before.actors, l.after.actors)
	row("goroutines", l.before.goroutines, l.after.goroutines)
	row("live heap, KiB", int(l.before.heap>>10), int(l.after.heap>>10))
	row("panes' memory, KiB", int(l.before.shared>>10), int(l.after.shared>>10))
	return text.String()
}
