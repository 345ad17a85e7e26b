package window

import (
	"context"
	"reflect"
	"time"

	"tty7/client"
	"tty7/messages"
)

const (
	// redialPause spaces the attempts to reach a machine whose link is down.
	redialPause = time.Second
	// After listing everything the window rests for restFactor times as long as that took, and at
	// least leastRest, so that a storm of events costs the server a bounded share of its time.
	restFactor = 4
	leastRest  = 30 * time.Millisecond
)

// persist repeats an attempt, which must be safe to repeat, across restarts and lost links.
func persist(ctx context.Context, c *client.Client, attempt func() error) error {
	for {
		err := c.Resume(ctx, attempt)
		if !passing(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(redialPause):
		}
	}
}

// passing reports an error that a server's or a link's return will mend.
func passing(err error) bool {
	cause := messages.CauseOf(err)
	return cause == messages.CauseInterrupted || cause == messages.CauseLinkDown || cause == messages.CauseLinkLost
}

// followEvents has the world listed again at each change, and tells of the server's comings and goings.
func (w *window) followEvents() {
	c := w.client.Another()
	defer c.Close()
	known := map[uint64]messages.PaneFacts{}
	w.quit(persist(w.ctx, c, func() error {
		_, err := client.Stream(w.ctx, c, messages.Subscribe{}, func(message messages.Message) error {
			if event, ok := message.(messages.Event); !ok {
				w.post(w.ctx, func() { w.setOffline(false) })
			} else if event.Command != nil || onlyTitleChanged(event, known) {
				return nil
			}
			w.refresh()
			return nil
		})
		clear(known)
		w.post(w.ctx, func() {
			w.setOffline(true)
			if messages.CauseOf(err) == messages.CauseLinkDown {
				w.linkProblem = err.Error()
			}
		})
		return err
	}))
}

// onlyTitleChanged spots the events that an agent's spinner makes, many times a second.
func onlyTitleChanged(event messages.Event, known map[uint64]messages.PaneFacts) bool {
	if event.Layout == nil || event.Layout.Delta.PaneFacts == nil {
		return false
	}
	facts := event.Layout.Delta.PaneFacts.Pane
	was := known[facts.ID]
	if known[facts.ID] = facts; !facts.Live {
		delete(known, facts.ID)
	}
	was.OSCTitle = facts.OSCTitle
	return reflect.DeepEqual(was, facts)
}

func (w *window) setOffline(offline bool) {
	if w.offline && !offline {
		w.tell("reconnected")
	}
	w.offline, w.linkProblem, w.frames.stale = offline, "", true
}

// refresh has the world listed again soon. It may be called off the loop.
func (w *window) refresh() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// A job makes requests off the loop, and may name a place to go to.
type job struct {
	run func(*client.Client) (place, error)
	// awaited holds back the person's next keys until the job's effect is on show.
	awaited bool
}

// command does what a person asked for.
func (w *window) command(run func(*client.Client) (place, error)) {
	if w.offline || len(w.jobs) == cap(w.jobs) {
		w.tell("not done: the server is not answering")
		return
	}
	w.awaited++
	w.jobs <- job{run, true}
}

// request is a command of one request.
func (w *window) request(request messages.Message) {
	w.command(func(c *client.Client) (place, error) {
		reply, err := c.Do(w.ctx, request)
		return placeOf(reply), err
	})
}

// inform tells the server something that the window does not need back.
func (w *window) inform(request messages.Message) {
	select {
	case w.jobs <- job{run: func(c *client.Client) (place, error) {
		_ = c.Resume(w.ctx, func() error {
			_, err := c.Do(w.ctx, request)
			return err
		})
		return place{}, nil
	}}:
	default:
	}
}

// work runs the jobs in order and lists the world after each, so no older list follows a newer one.
func (w *window) work(lister *lister, workspace string) {
	changed := w.changed
	var rested <-chan time.Time
	for {
		var next job
		select {
		case <-w.ctx.Done():
			return
		case <-rested:
			changed = w.changed
			continue
		case <-changed:
		case next = <-w.jobs:
		}
		var to place
		var failure error
		if next.run != nil {
			// A connection kept from before a restart would fail the job for nothing.
			c := w.client.Another()
			to, failure = next.run(c)
			c.Close()
		}
		if failure != nil {
			to = place{}
		} else if to.workspace != "" {
			workspace = to.workspace
		}
		began := time.Now()
		listed, err := lister.list(w.ctx, workspace)
		if err != nil {
			w.quit(err)
			return
		}
		changed, rested = nil, time.After(max(leastRest, min(restFactor*time.Since(began), redialPause)))
		w.post(w.ctx, func() {
			w.awaited -= either(next.awaited, 1, 0)
			if failure != nil {
				w.tell("%v", failure)
			}
			w.arrive(listed, to)
		})
	}
}
