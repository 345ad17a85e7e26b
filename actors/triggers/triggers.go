// Package triggers is the actor that runs the [[on]] commands, for the events of this machine and the linked ones.
//
// The queue is in the store, with the number of the last event that was taken in. So after a panic, a crash or a
// restart the actor goes on from there, and each event runs its commands once. Only the count of failures is lost.
package triggers

import (
	"cmp"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"tty7/actors/link"
	"tty7/actors/supervise"
	"tty7/internal/config"
	"tty7/internal/deadline"
	"tty7/internal/host"
	"tty7/internal/store"
	"tty7/messages"
)

const (
	// maxRunning is how many runs of one command go side by side, so that one which hangs holds up no other.
	maxRunning = 4
	// maxQueued is how many more wait their turn. Past that the oldest is dropped, as the least useful.
	maxQueued = 256
	// storePause is the wait before a store that failed is tried again.
	storePause = time.Second
)

// Triggers is how jobs reach the actor. The zero value is for a server with no [[on]] table.
type Triggers struct{ actor *supervise.Ref }

// Services are what the actor needs of the server.
type Services struct {
	Dir   host.Dir
	Store *store.Store
	Links *link.Links
	// Serving ends when the server begins to leave. No run starts after that.
	Serving context.Context
	// Key seals what an agent said, since output is not to be readable on disk. It lasts until the server stops.
	Key      []byte
	KeyIsNew bool
}

// A setup is what never changes.
type setup struct {
	Services
	tables []config.On
	// ids name the tables in the store, by their content, since the configuration may change at a restart.
	ids  []string
	env  []string
	seal cipher.AEAD
	// hearing is held by the job that takes in events, so that a new one begins where the last has ended.
	hearing sync.Mutex
}

type actor struct {
	*setup
	self     *supervise.Self
	commands []command
}

type command struct {
	// workers counts the jobs that are taking runs. more says that one may have been queued behind their backs.
	workers  int
	more     bool
	failures int
	latest   string
}

type (
	queued struct{ Command int }
	failed struct {
		Command int
		Outcome outcome
	}
	// drained ends a worker, which was started after so many Restarts.
	drained     struct{ Command, Restarts int }
	getFailures struct{}
)

var kind = supervise.NewKind("triggers",
	supervise.Note((*actor).queued),
	supervise.Note((*actor).failed),
	supervise.Note((*actor).drained),
	supervise.Request((*actor).listFailures),
	supervise.Note((*actor).started),
)

// Spawn starts the actor. latest is the number of this machine's last event, before which nothing new is run.
func Spawn(parent *supervise.Ref, services Services, tables []config.On, latest uint64) (Triggers, error) {
	s := &setup{Services: services, tables: tables}
	for _, on := range tables {
		id := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", on)))
		for slices.Contains(s.ids, id) {
			id += "+"
		}
		s.ids = append(s.ids, id)
	}
	// Nobody wants to be called for what happened while no server ran. A full disk must not keep this one down.
	_ = s.Store.KeepTriggers(s.ids, s.KeyIsNew || len(tables) == 0)
	if len(tables) == 0 {
		return Triggers{}, nil
	}
	heard, _ := s.Store.Heard()
	if _, known := heard[messages.MachineLocal]; !known {
		_ = s.Store.AddRuns(messages.MachineLocal, latest)
	}
	block, err := aes.NewCipher(s.Key)
	if err == nil {
		s.seal, err = cipher.NewGCMWithRandomNonce(block)
	}
	if err != nil {
		return Triggers{}, err
	}
	// A command may call tty7, which must reach this server and not take itself for some pane.
	s.env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "TTY7_PANE=") || strings.HasPrefix(entry, "TTY7_WS=")
	})
	s.env = append(s.env, host.DirVariable+"="+string(s.Dir))
	return Triggers{kind.Spawn(parent, "", func(self *supervise.Self) *actor { return &actor{s, self, make([]command, len(tables))} })}, nil
}

// Failures has a line for each command that has failed since the server started.
func (t Triggers) Failures(ctx context.Context) []string {
	if t.actor == nil {
		return nil
	}
	lines, _ := supervise.AskWithin[[]string](ctx, t.actor, getFailures{})
	return lines
}

func (a *actor) started(supervise.Started) {
	for i := range a.commands {
		for range maxRunning {
			a.queued(queued{i})
		}
	}
	self, life := a.self.Ref, a.self.Incarnation()
	self.Job(func(context.Context) {
		a.hearing.Lock()
		defer a.hearing.Unlock()
		for ; life.Err() == nil; _ = deadline.Sleep(life, time.Now().Add(storePause)) {
			heard, err := a.Store.Heard()
			if err == nil {
				err = a.Links.Follow(life, messages.FollowMachines{Events: true, Since: heard}, func(news messages.MachineNews) error { return a.hear(self, news) })
			}
			if life.Err() == nil {
				self.Log().Error("cannot queue the [[on]] commands, and will try again", "error", err)
			}
		}
	})
}

// hear stores the runs that an event causes.
func (s *setup) hear(self *supervise.Ref, news messages.MachineNews) error {
	if news.Subscribed != nil {
		return s.Store.AddRuns(news.Machine, news.Subscribed.Seq)
	}
	if news.Event == nil || len(news.Event.Happened()) == 0 {
		return nil
	}
	var runs []store.Run
	for _, notice := range Notices(news.Machine, *news.Event) {
		plain, _ := json.Marshal(notice)
		for i, on := range s.tables {
			if on.Event == notice.Event {
				runs = append(runs, store.Run{Command: s.ids[i], Notice: plain, Secret: s.seal.Seal(nil, nil, []byte(notice.Said), nil)})
			}
		}
	}
	if err := s.Store.AddRuns(news.Machine, news.Event.Sequence().Seq, runs...); err != nil {
		return err
	}
	for _, run := range runs {
		i := slices.Index(s.ids, run.Command)
		if dropped, _ := s.Store.TrimRuns(run.Command, maxQueued); dropped {
			self.Tell(failed{i, outcome{Failure: "events came faster than it ran, so the oldest was dropped"}})
		}
		self.Tell(queued{i})
	}
	return nil
}

func (a *actor) queued(q queued) {
	c := &a.commands[q.Command]
	if c.more = c.workers == maxRunning; c.more {
		return
	}
	c.workers++
	self, life, done := a.self.Ref, a.self.Incarnation(), drained{q.Command, a.self.Restarts()}
	self.Job(func(context.Context) {
		defer self.Tell(done)
		a.work(life, self, q.Command)
	})
}

// work runs a command for each notice that waits.
func (s *setup) work(life context.Context, self *supervise.Ref, i int) {
	for life.Err() == nil && s.Serving.Err() == nil {
		next, err := s.Store.TakeRun(s.ids[i])
		if err != nil {
			_ = deadline.Sleep(life, time.Now().Add(storePause))
			continue
		}
		var notice Notice
		if next == nil || json.Unmarshal(next.Notice, &notice) != nil {
			return
		}
		said, _ := s.seal.Open(nil, nil, next.Secret, nil)
		notice.Message = cmp.Or(string(said), notice.Message)
		if result := run(s.tables[i].Run, s.env, notice); result.Failure != "" {
			self.Tell(failed{i, result})
		}
	}
}

func (a *actor) drained(d drained) {
	if c := &a.commands[d.Command]; d.Restarts == a.self.Restarts() {
		if c.workers--; c.more {
			a.queued(queued{d.Command})
		}
	}
}

// failed logs the program alone, since its arguments may hold a token.
func (a *actor) failed(f failed) {
	c, on := &a.commands[f.Command], a.tables[f.Command]
	c.failures++
	c.latest = time.Now().Format(time.DateTime) + ": " + f.Outcome.Failure
	if f.Outcome.Complaint != "" {
		c.latest += fmt.Sprintf(" (%q)", f.Outcome.Complaint)
	}
	a.self.Log().Warn("an [[on]] command failed", "event", on.Event, "program", on.Run[0], "error", f.Outcome.Failure)
}

func (a *actor) listFailures(getFailures) (lines []string, _ error) {
	for i, c := range a.commands {
		if on := a.tables[i]; c.failures > 0 {
			lines = append(lines, fmt.Sprintf("the [[on]] command %s for %s failed (%d in all), last at %s", on.Run[0], on.Event, c.failures, c.latest))
		}
	}
	return lines, nil
}
