package pane

import (
	"slices"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/pane/prompt"
	"tty7/ptyio/proc"
)

const (
	// Samples come quickly just after something happened, and then ever more slowly.
	minSamplePause = 2 * time.Millisecond
	maxSamplePause = 100 * time.Millisecond
	// sampleLife is how long a sample says anything about now.
	sampleLife = 3 * maxSamplePause
	// inputTime is how long a program must wait, and be quiet, to be waiting for input.
	inputTime = 20 * time.Millisecond
	// maxSamplers bounds the threads that sit in /proc when thousands of panes are asked at once.
	maxSamplers = 4
)

// A sample is what the kernel said of a pane at one moment.
type sample struct {
	wanted need
	// epoch is the actor's when the sample was ordered. If it has moved since, the sample is void.
	epoch epoch
	at    time.Time

	foreground               proc.Foreground
	reading, lineMode, alone bool
	ports                    []proc.Port
}

// An epoch lasts until something is typed or a shell sends a mark.
type epoch struct{ typings, steps int64 }

type sampler struct {
	ordered  bool
	steps    int64
	lastStir time.Time
	latest   sample
	// readingSince is the time of the first in an unbroken row of samples that found a reader.
	readingSince time.Time
}

func init() { supervise.OnNote(kind, (*actor).sampled) }

func (s *sampler) stirred() {
	s.steps++
	s.lastStir = time.Now()
}

func (a *actor) epoch() epoch { return epoch{a.typings.Load(), a.sampler.steps} }

// sampleFor orders one sample, if one is needed.
func (a *actor) sampleFor(wanted need) {
	if a.sampler.ordered || a.record.Exit != nil || !wanted.reading && !wanted.alone && !wanted.ports {
		return
	}
	a.sampler.ordered = true
	pause := min(max(time.Since(a.sampler.lastStir)/4, minSamplePause), maxSamplePause)
	if latest := a.sampler.latest; latest.reading {
		pause = min(pause, max(latest.at.Sub(a.sampler.readingSince), settleTime))
	}
	ordered, pane := sample{wanted: wanted, epoch: a.epoch()}, a.Pane
	time.AfterFunc(pause-time.Since(a.sampler.latest.at), func() { pane.ref.Tell(pane.take(ordered)) })
}

func (p *Pane) take(s sample) sample {
	defer p.panes.lookAtKernel()()
	s.at = time.Now()
	if s.wanted.reading && p.typists.Load() == 0 && proc.AwaitsInput(p.master) {
		s.reading, s.lineMode = true, proc.LineMode(p.master)
		s.foreground, _ = proc.ForegroundOf(p.master)
	}
	if s.wanted.ports {
		s.ports = proc.Ports(proc.Tree(p.pid, p.master))
	}
	// A child that has just ended may have left its last words in the terminal.
	s.alone = s.wanted.alone && proc.Alone(p.pid) && p.reader.CaughtUp()
	return s
}

func (a *actor) sampled(seen sample) {
	a.catchUp()
	a.sampler.ordered = false
	previous, unbroken := a.recent()
	a.sampler.latest = seen
	if _, valid := a.recent(); !valid || !seen.reading {
		return
	}
	if !unbroken || !previous.reading {
		a.sampler.readingSince = seen.at
	}
	a.settle(seen, seen.at.Sub(a.sampler.readingSince))
	if a.wantsInput(&need{}) && a.record.InputWanted <= a.lastInput.stamp {
		a.record.InputWanted = a.tick()
	}
}

// recent is the latest sample, if nothing has voided it.
func (a *actor) recent() (sample, bool) {
	latest := a.sampler.latest
	return latest, latest.epoch == a.epoch() && time.Since(latest.at) < sampleLife
}

// wantsInput reports that a program, and not the shell at its prompt, waits for input.
func (a *actor) wantsInput(need *need) bool {
	own := a.record.Prompt.Shells[0]
	if a.record.Exit != nil || own.Token != "" && own.Phase != prompt.Running && own.Phase != prompt.Starting {
		return false
	}
	seen, valid := a.recent()
	// Only marks can tell a shell's `read` from its prompt.
	atPrompt := a.isShell() && own.Token == "" && seen.foreground.Pid == a.pid
	if valid && seen.reading && !atPrompt && seen.at.Sub(a.sampler.readingSince) >= inputTime && seen.at.Sub(a.lastOutput) >= inputTime {
		return true
	}
	need.reading = true
	return false
}

// alone reports that the pane's process has no child.
func (a *actor) alone(need *need) bool {
	seen, valid := a.recent()
	need.alone = need.alone || !valid || !seen.alone
	return valid && seen.alone
}

func (a *actor) listensOn(port int, need *need) bool {
	seen, valid := a.recent()
	need.ports = true
	return valid && slices.ContainsFunc(seen.ports, func(p proc.Port) bool { return p.Port == port })
}
