package mirror

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"tty7/client"
	"tty7/messages"
)

const (
	// redialPause spaces the attempts to reach a machine whose link is down.
	redialPause = time.Second
	// linksPeriod is how often the links are listed, since no event tells of a new one.
	linksPeriod = 10 * time.Second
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
		f.feed("")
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
	feed := f.feed(machine)
	call := syncCall{addresses: addresses, answer: make(chan syncAnswer, 1)}
	// A new subscription starts with the number of the latest event.
	numbered := errors.New("numbered")
	_, err := client.Stream(ctx, feed.client, messages.Subscribe{}, func(first messages.Message) error {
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

func (f *Follower) feed(machine string) *feed {
	f.lock.Lock()
	defer f.lock.Unlock()
	if f.feeds[machine] == nil {
		ctx, stop := context.WithCancel(f.ctx)
		started := &feed{Follower: f, client: f.local.On(machine), stop: stop, syncs: make(chan syncCall), loaded: map[string]bool{}}
		f.feeds[machine] = started
		f.spawn(func() { started.run(ctx) })
	}
	return f.feeds[machine]
}

func (f *Follower) followLinks() {
	for ticker := time.NewTicker(linksPeriod); ; {
		f.FindLinks(f.ctx)
		select {
		case <-ticker.C:
		case <-f.ctx.Done():
			return
		}
	}
}

// FindLinks follows each machine that is linked now.
func (f *Follower) FindLinks(ctx context.Context) {
	listed, _ := client.Call(ctx, f.local, messages.ListMachines{}) // The local feed tells of a failure.
	for _, machine := range listed.Machines {
		if machine.Kind != messages.MachineLocal {
			f.feed(machine.Label())
		}
	}
}

// Persist repeats an attempt, which must be safe to repeat, across restarts and lost links.
func Persist(ctx context.Context, c *client.Client, attempt func() error) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := c.Resume(ctx, attempt)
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
