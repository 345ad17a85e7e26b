package pane

import (
	"context"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio/proc"
)

// This file asks the kernel what is going on in a pane. Each call may take milliseconds, so it
// is for jobs and never for an actor's handler.

// probes bounds the threads that sit in /proc when thousands of panes are asked at once.
var probes = semaphore.NewWeighted(4)

func beginProbe() (done func()) {
	_ = probes.Acquire(context.Background(), 1) // It fails only when its context ends.
	return func() { probes.Release(1) }
}

// A terminal is a pane's pty and the process that was started on it.
type terminal struct {
	Master *os.File
	Pid    int
}

// Look finds the foreground program and the directory.
func (t terminal) Look(epoch int64) session.Look {
	defer beginProbe()()
	look := session.Look{Epoch: epoch}
	look.Foreground, _ = proc.ForegroundOf(t.Master)
	look.Cwd, _ = proc.Cwd(t.Pid)
	return look
}

// Sample finds what is needed.
func (t terminal) Sample(epoch int64, need session.Need) session.Sample {
	defer beginProbe()()
	seen := session.Sample{Epoch: epoch}
	if need.Ports {
		seen.Ports = proc.Ports(proc.Tree(t.Pid, t.Master))
	}
	seen.At = time.Now() // after the ports, which on macOS can take longer than a sample lasts
	if need.Reading && proc.AwaitsInput(t.Master) {
		seen.Reading, seen.LineMode = true, proc.LineMode(t.Master)
		seen.Foreground, _ = proc.ForegroundOf(t.Master)
		job := proc.ForegroundJob(t.Master)
		seen.Transparent, seen.Relay = proc.Transparent(t.Master), proc.Relay(t.Master, job)
		seen.NextWake = proc.NextWake(job)
		if len(job) > 0 {
			seen.Last = job[len(job)-1].Name
		}
	}
	seen.Alone = need.Alone && proc.Alone(t.Pid)
	return seen
}

// Activity reports whether the foreground waits for input and, if not, whether all of it sleeps.
func (t terminal) Activity() (reading, asleep bool) {
	defer beginProbe()()
	if proc.AwaitsInput(t.Master) {
		return true, true
	}
	return false, !slices.ContainsFunc(proc.Tree(t.Pid, t.Master), func(p proc.Process) bool {
		return (p.Foreground || p.Depth == 0) && !proc.Asleep(p.Pid)
	})
}

// AllRead reports that no input is waiting to be read.
func (t terminal) AllRead() bool {
	unread, _ := proc.Unread(t.Master)
	return unread == 0
}

// Foreground names the program that has the terminal.
func (t terminal) Foreground() messages.Foreground {
	front, _ := proc.ForegroundOf(t.Master)
	// A pipeline is named for its end, which is the part that a person would be talking to.
	for _, process := range proc.Tree(t.Pid, t.Master) {
		if process.Foreground && process.Pid != t.Pid {
			front.Name = process.Name
		}
	}
	return messages.Foreground{Name: front.Name, AwaitsInput: proc.AwaitsInput(t.Master)}
}

// Processes lists what runs in the pane, and where it listens. Unless a shell's marks have said
// whether it is at its prompt, the kernel is asked that too.
func (t terminal) Processes(known messages.ProcessContext, marked bool) messages.Processes {
	found := messages.Processes{Context: known}
	tree := proc.Tree(t.Pid, t.Master)
	for _, process := range tree {
		found.Procs = append(found.Procs, messages.Process(process))
	}
	for _, port := range proc.Ports(tree) {
		found.Ports = append(found.Ports, messages.Port(port))
	}
	if !marked {
		found.Context.AtPrompt = len(tree) > 0 && tree[0].Foreground && proc.AwaitsInput(t.Master)
	}
	return found
}

// Relay names the foreground program that has made the terminal a mere way to another one, if any has.
func (t terminal) Relay() string {
	if proc.LineMode(t.Master) {
		return ""
	}
	return proc.Relay(t.Master, proc.ForegroundJob(t.Master))
}
