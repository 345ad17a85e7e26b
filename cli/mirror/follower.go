package mirror

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
)

const (
	// redialPause spaces the attempts to reach a machine whose link is down.
	redialPause = time.Second
)

// A Follower keeps a Mirror up to date. It is safe for concurrent use.
type Follower struct {
	ctx   context.Context
	local *client.Client
	post  func(Update)
	spawn func(func())
	// filling is closed by Fill.
	filling chan struct{}
	fill    sync.Once

	lock  sync.Mutex
	feeds map[string]*feed
}

// NewFollower follows nothing until Load, Sync or Fill is called, and all until ctx ends. post is
// called from several goroutines and may block. spawn starts each goroutine.
func NewFollower(ctx context.Context, c *client.Client, post func(Update), spawn func(func())) *Follower {
	return &Follower{ctx: ctx, local: c.On(""), post: post, spawn: spawn, filling: make(chan struct{}), feeds: map[string]*feed{}}
}

// Fill has every workspace, pane and agent listed, on every machine. Those lists grow with the
// server, so a front end that is in a hurry shows its first screen before it calls this.
func (f *Follower) Fill() {
	f.fill.Do(func() {
		close(f.filling)
		f.keep("")
		f.spawn(f.followLinks)
	})
}

func (f *Follower) isFilling() bool {
	select {
	case <-f.filling:
		return true
	default:
		return false
	}
}

// Sync returns once every change that the machine has made so far has been posted, the caller's own
// among them. It also adds the workspaces at these addresses to the machine's Trees, and returns them.
func (f *Follower) Sync(ctx context.Context, machine string, addresses ...string) ([]messages.Tree, error) {
	feed := f.keep(machine)
	call := syncCall{addresses: addresses, answer: make(chan syncAnswer, 1)}
	// A new subscription starts with the number of the latest event.
	numbered := errors.New("numbered")
	_, err := wire.Stream(ctx, feed.client, messages.Subscribe{}, func(first messages.Message) error {
		subscribed, _ := first.(messages.Subscribed)
		call.seq = subscribed.Seq
		return numbered
	})
	if !errors.Is(err, numbered) {
		return nil, err
	}
	select {
	case feed.syncs <- call:
		answer := <-call.answer
		return answer.trees, answer.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// keep follows the machine from now on, even if its link is removed.
func (f *Follower) keep(machine string) *feed {
	f.lock.Lock()
	defer f.lock.Unlock()
	if f.feeds[machine] == nil {
		f.start(machine)
	}
	f.feeds[machine].unlink = nil
	return f.feeds[machine]
}

func (f *Follower) start(machine string) {
	ctx, unlink := context.WithCancel(f.ctx)
	started := &feed{Follower: f, client: f.local.On(machine), unlink: unlink, syncs: make(chan syncCall), loaded: map[string]bool{}}
	started.work = newWorkReader(started.client)
	f.feeds[machine] = started
	f.spawn(func() { started.run(ctx) })
}

func (f *Follower) followLinks() {
	// The local feed tells of a failure, such as a server that has been stopped.
	for ; f.ctx.Err() == nil; wire.Pause(f.ctx, redialPause) {
		for news, err := range f.local.FollowMachines(f.ctx, messages.FollowMachines{}) {
			if err == nil {
				f.setLinks(news.Machines)
			}
		}
	}
}

func (f *Follower) setLinks(machines []messages.Machine) {
	f.lock.Lock()
	defer f.lock.Unlock()
	labels, kept := map[string]bool{}, []string{}
	for _, machine := range machines {
		labels[machine.Label()] = true
	}
	for name, feed := range f.feeds {
		if !labels[name] && feed.unlink != nil {
			feed.unlink()
			delete(f.feeds, name)
		} else if !labels[name] && name != "" {
			kept = append(kept, name)
		}
	}
	for _, machine := range machines {
		// A machine that was asked for by another of its names is followed already.
		followed := f.feeds[machine.Label()] != nil || slices.ContainsFunc(kept, func(name string) bool { return slices.Contains(aliases(machine.Key), name) })
		if machine.Kind != messages.MachineLocal && !followed {
			f.start(machine.Label())
		}
	}
}

// aliases is what -m takes for the link whose key is user@host:port.
func aliases(key string) []string {
	return []string{key, key[:max(0, strings.LastIndexByte(key, ':'))], ShortName(key)}
}

// ShortName is the host of a link that goes by its key, and otherwise the name itself.
func ShortName(machine string) string {
	user, port := strings.LastIndexByte(machine, '@'), strings.LastIndexByte(machine, ':')
	if user < 0 || port < user {
		return machine
	}
	return strings.Trim(machine[user+1:port], "[]")
}

// Persist repeats an attempt, which must be safe to repeat, across restarts and lost links.
func Persist(ctx context.Context, c *client.Client, attempt func() error) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := wire.Resume(ctx, c, attempt)
		if !Passing(err) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(redialPause)), backoff.WithMaxElapsedTime(0))
	return err
}

// Passing reports an error that a server's or a link's return will mend.
func Passing(err error) bool {
	cause := messages.CauseOf(err)
	return cause == messages.CauseInterrupted || cause == messages.CauseLinkDown || cause == messages.CauseLinkLost
}
