// Package triggers is the actor that runs the [[on]] commands, for this server's events and those of its links.
//
// It owns each command's queue and its record of failures, which a panic does not lose. Runs that
// are still queued when the server crashes or restarts are lost.
package triggers

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"tty7/actors/events"
	"tty7/actors/link"
	"tty7/actors/supervise"
	"tty7/internal/config"
	"tty7/internal/host"
	"tty7/messages"
)

var errTooSlow = fmt.Errorf("it took over %v", RunTime)

// Triggers is how jobs reach the actor. The zero value is for a server with no [[on]] table.
type Triggers struct{ actor *supervise.Ref }

type (
	// ran ends the job of one run. Failure is empty if it succeeded.
	ran struct {
		Command            int
		Failure, Complaint string
	}
	getFailures struct{}
)

type command struct {
	config.On
	queue    Queue
	failures int
	latest   string
}

type actor struct {
	self     *supervise.Self
	env      []string
	commands []command
}

var kind = supervise.NewKind("triggers",
	supervise.Note((*actor).heard),
	supervise.Note((*actor).ran),
	supervise.Request((*actor).listFailures),
)

// Spawn starts the actor, which hears of every event from now on.
func Spawn(parent *supervise.Ref, dir host.Dir, wanted []config.On, bus *events.Bus, linked *link.Links) (Triggers, error) {
	if len(wanted) == 0 {
		return Triggers{}, nil
	}
	seq, err := bus.Latest()
	if err != nil {
		return Triggers{}, err
	}
	// A command may call tty7, which must reach this server and not take itself for some pane.
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "TTY7_PANE=") || strings.HasPrefix(entry, "TTY7_WS=")
	})
	env = append(env, host.DirVariable+"="+string(dir))
	commands := make([]command, len(wanted))
	for i, on := range wanted {
		commands[i].On = on
	}
	ref := kind.Spawn(parent, "", func(self *supervise.Self) *actor { return &actor{self, env, commands} })
	linked.Subscribe(ref)
	ref.Job(func(life context.Context) { follow(life, bus, seq, ref) })
	return Triggers{ref}, nil
}

// follow passes on this server's events as a link does those of another.
func follow(life context.Context, bus *events.Bus, seq uint64, to *supervise.Ref) {
	for life.Err() == nil {
		batch, _ := bus.After(life, seq) // That fails only if the events actor panics, and is asked again.
		for _, event := range batch {
			seq = event.Sequence().Seq
			if len(event.Happened()) > 0 {
				_, _ = supervise.AskWithin[messages.Done](life, to, link.Event{Event: event})
			}
		}
	}
}

// Failures has a line for each command that has failed since the server started.
func (t Triggers) Failures(ctx context.Context) []string {
	if t.actor == nil {
		return nil
	}
	lines, _ := supervise.AskWithin[[]string](ctx, t.actor, getFailures{})
	return lines
}

func (a *actor) heard(e link.Event) {
	for _, notice := range Notices(e.Machine, e.Event) {
		for i := range a.commands {
			c := &a.commands[i]
			if c.Event == notice.Event && c.queue.Add(notice) {
				a.failed(c, "events came faster than it ran, so the oldest was dropped", "")
			}
			a.start(i)
		}
	}
}

func (a *actor) start(i int) {
	notice, ok := a.commands[i].queue.Next()
	if !ok {
		return
	}
	self, argv, env := a.self.Ref, a.commands[i].Run, a.env
	self.Job(func(life context.Context) {
		ctx, cancel := context.WithTimeoutCause(life, RunTime, errTooSlow)
		defer cancel()
		result := ran{Command: i}
		err := self.Try(func() (err error) {
			result.Complaint, err = Run(ctx, argv, env, notice)
			return err
		})
		if err != nil {
			result.Failure = err.Error()
		}
		self.Tell(result)
	})
}

func (a *actor) ran(result ran) {
	c := &a.commands[result.Command]
	c.queue.Done()
	if result.Failure != "" {
		a.failed(c, result.Failure, result.Complaint)
	}
	a.start(result.Command)
}

// failed logs the program alone, since its arguments may hold a token.
func (a *actor) failed(c *command, reason, complaint string) {
	c.failures++
	c.latest = time.Now().Format(time.DateTime) + ": " + reason
	if complaint != "" {
		c.latest += fmt.Sprintf(" (%q)", complaint)
	}
	a.self.Log().Warn("an [[on]] command failed", "event", c.Event, "program", c.Run[0], "error", reason)
}

func (a *actor) listFailures(getFailures) (lines []string, _ error) {
	for _, c := range a.commands {
		if c.failures > 0 {
			lines = append(lines, fmt.Sprintf("the [[on]] command %s for %s failed (%d in all), last at %s", c.Run[0], c.Event, c.failures, c.latest))
		}
	}
	return lines, nil
}
