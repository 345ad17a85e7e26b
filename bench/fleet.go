package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// The fleet is linked with --via, since so many ssh and sshd would measure the machine.
	fleetLinks  = 1000
	fleetRounds = 7
)

func init() {
	register(measure{111, "fleet", "one `wait` over 1,000 links: the time to wake, and the memory a link", measureFleet})
}

func measureFleet(s *session) ([]row, error) {
	far, err := s.startTty7()
	if err != nil {
		return nil, err
	}
	links := s.scaled(fleetLinks, 3)
	idle, err1 := far.open(links-1, "cat")
	one, err2 := s.startLinked(1, "--via", via(far))
	many, err3 := s.startLinked(links, "--via", via(far))
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	samples, err := interleave(s, s.scaled(fleetRounds, 1), s.wakeOver(many, far, idle), s.wakeOver(one, far, nil))
	if err != nil {
		return nil, err
	}
	delay, own, carriers := func(w wake) float64 { return w.delay }, func(w wake) float64 { return w.server }, func(w wake) float64 { return w.carriers }
	base, each := byteCount.median(column(samples[1], own)).Value, func(total float64) float64 { return total / float64(links) }
	return []row{
		versusSelf(fmt.Sprintf("One `wait` over %s links returning", grouped(links)), seconds, column(samples[0], delay), "one link", column(samples[1], delay), target{}),
		versusSelf("The server's memory for each of those links", byteCount, column(column(samples[0], own), func(total float64) float64 { return each(total - base) }),
			"its bridge", column(column(samples[0], carriers), each), target{}),
	}, nil
}

// A wake is the delay of one wait, and the memory of the near server and of its bridges meanwhile.
type wake struct{ delay, server, carriers float64 }

// wakeOver is a trial that waits on an idle pane over each link but the first, and on one that ends over that.
func (s *session) wakeOver(near, far *tty7Server, idle []pane) func() (wake, error) {
	return func() (w wake, err error) {
		gate, err := s.newRelay()
		if err != nil {
			return w, err
		}
		ending, err := far.open(1, "sh", "-c", gate.holdCommand())
		if err != nil {
			return w, err
		}
		args := []string{"wait", "--until=exit", "--json"}
		for i, p := range append(ending, idle...) {
			args = append(args, fmt.Sprintf("m%d:%s", i, p))
		}
		var answer strings.Builder
		waiter := near.command(args...)
		waiter.Stdout, waiter.Stderr = &answer, &answer
		if err := waiter.Start(); err != nil {
			return w, err
		}
		rested := s.awaitRest(slices.Concat(near.processes(), far.processes(), []int{waiter.Process.Pid}))
		var unmeasured [2]error
		w.server, unmeasured[0] = memory(near.processes())
		w.carriers, unmeasured[1] = procSum(childrenOf(near.status.Pid), "smaps_rollup", "Pss")
		began := time.Now()
		err = errors.Join(gate.release(), waiter.Wait())
		if w.delay = since(began); err == nil && !strings.Contains(answer.String(), `"machine":"m0"`) {
			err = fmt.Errorf("the wait answered %.300s", &answer)
		}
		return w, errors.Join(err, rested, unmeasured[0], unmeasured[1])
	}
}

func childrenOf(pid int) (children []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list) // The thread may have ended.
		for word := range strings.FieldsSeq(string(text)) {
			child, _ := strconv.Atoi(word)
			children = append(children, child)
		}
	}
	return children
}
