package web

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/coder/websocket"

	"tty7/cli/mirror"
)

const (
	// maxUnacknowledged updates may be on their way. That covers a round trip without building a queue.
	maxUnacknowledged = 4
	// framePause is a display's. The first echoFrames after a key do not wait for it.
	framePause = 16 * time.Millisecond
	echoFrames = 2
	// overviewPause spaces the overviews, and grows by overviewPausePerPane, since each lists them all.
	overviewPause, overviewPausePerPane = 50 * time.Millisecond, 300 * time.Microsecond
	// takenPause is how long the news that a change has arrived waits for a frame to travel with.
	takenPause = 300 * time.Millisecond
	// An idle page is sent an empty update each heartbeat. One that is silent for three has gone.
	heartbeat = 15 * time.Second
	silence   = 3 * heartbeat
	// maxViews is more panes than a tab can usefully show.
	maxViews = 64
)

// A connection is one socket. One goroutine, in run, owns its state, and the others post to that.
type connection struct {
	server *Server
	page   *page
	socket *websocket.Conn
	ctx    context.Context
	end    context.CancelFunc
	posts  chan func()
	woken  chan struct{}

	mirror   mirror.Mirror
	follower *mirror.Follower
	shown    show
	views    map[uint64]*view
	// loading is the workspace whose tabs have been asked for, and stopLoading withdraws that.
	loading     string
	stopLoading context.CancelFunc
	reads       int

	// next collects the parts of the next update that are not worked out when it is sent.
	next update
	// due is when to look for something to send.
	due, lookedAt, sentAt time.Time
	// unacknowledged has, for each update on its way, how many of the page's results it carries.
	unacknowledged []int
	echoes         int
	taken          uint64
	overview       *overview
	overviewStale  bool
	overviewAt     time.Time
}

func runConnection(ctx context.Context, s *Server, socket *websocket.Conn, pageID string) {
	c := &connection{
		server: s, page: s.pages.find(ctx, s, pageID), socket: socket, posts: make(chan func()), woken: make(chan struct{}, 1),
		views: map[uint64]*view{}, stopLoading: func() {},
	}
	c.ctx, c.end = context.WithCancel(ctx)
	defer c.end()
	c.next.Hello = &hello{Page: c.page.id, ReadOnly: s.readOnly}
	c.follower = mirror.NewFollower(c.ctx, s.client, func(update mirror.Update) {
		c.post(c.ctx, func() { c.apply(update) })
	}, func(work func()) { go work() })
	c.page.attach(c)
	defer c.page.detach(c)
	go func() {
		if s.client.Machine != "" {
			// This follows it by the name that the user gave. Its feed tells of a failure.
			_, _ = c.follower.Sync(c.ctx, s.client.Machine)
		}
		c.follower.Fill()
	}()
	go c.listen()
	c.run()
}

func (c *connection) run() {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-c.ctx.Done():
			return
		case work := <-c.posts:
			work()
		case <-c.woken:
			c.soon(time.Now())
		case <-timer.C:
		}
		if len(c.unacknowledged) >= maxUnacknowledged {
			continue
		}
		if now := time.Now(); !now.Before(c.due) && c.send(now) != nil {
			return
		}
		timer.Reset(time.Until(c.due))
	}
}

// post has the loop do the work, unless ctx ends first.
func (c *connection) post(ctx context.Context, work func()) {
	select {
	case c.posts <- func() {
		if ctx.Err() == nil {
			work()
		}
	}:
	case <-ctx.Done():
	}
}

// wake says that the page has a result. Unlike post it never waits.
func (c *connection) wake() {
	select {
	case c.woken <- struct{}{}:
	default:
	}
}

func (c *connection) soon(when time.Time) {
	if when.Before(c.due) {
		c.due = when
	}
}

// listen reads the page's requests. Input goes to the pane from here, whatever the loop is busy with.
func (c *connection) listen() {
	defer c.end()
	for {
		ctx, cancel := context.WithTimeout(c.ctx, silence)
		_, data, err := c.socket.Read(ctx)
		cancel()
		if err != nil {
			return
		}
		var r request
		if json.Unmarshal(data, &r) != nil {
			c.socket.Close(websocket.StatusInvalidFramePayloadData, "that is not a request")
			return
		}
		if r.Change != nil {
			c.page.take(c, r.ID, *r.Change)
		}
		c.post(c.ctx, func() { c.handle(r) })
	}
}

func (c *connection) handle(r request) {
	switch {
	case r.Change != nil:
		c.echoes = echoFrames
		c.soon(time.Now().Add(takenPause))
	case r.Drawn && len(c.unacknowledged) > 0:
		c.page.heard(c, c.unacknowledged[0])
		c.unacknowledged = c.unacknowledged[1:]
	case r.Show != nil:
		c.show(*r.Show)
	case r.Read != nil:
		c.read(r.ID, *r.Read)
	}
}

// answer sends a result that is of no use to a later connection.
func (c *connection) answer(r result) {
	c.next.Results = append(c.next.Results, r)
	if len(c.next.Results) > 2*maxJobs {
		c.end() // The page asks and does not listen.
	}
	c.soon(time.Now())
}

func (c *connection) apply(update mirror.Update) {
	c.mirror.Apply(update)
	c.overviewStale = true
	c.soon(c.overviewAt)
	c.follow()
}

func (c *connection) show(wanted show) {
	if _, err := c.server.on(wanted.Machine); err != nil && len(wanted.Panes) > 0 {
		c.answer(result{Error: err.Error()})
		return
	}
	if len(wanted.Panes) > maxViews {
		c.answer(result{Error: fmt.Sprintf("only %d panes are shown at once", maxViews)})
		wanted.Panes = wanted.Panes[:maxViews]
	}
	for pane, v := range c.views {
		if wanted.Machine != c.shown.Machine || !slices.Contains(wanted.Panes, pane) {
			v.stop()
			delete(c.views, pane)
		}
	}
	c.shown = wanted
	c.follow()
}

// machine is nil unless the mirror has it and the page may see it.
func (c *connection) machine(name string) *mirror.Machine {
	for _, m := range c.mirror.Machines() {
		if m.Name == name && c.server.reaches(name) {
			return m
		}
	}
	return nil
}

// follow starts what the page's show needs, as far as the mirror knows the things that it names.
func (c *connection) follow() {
	machine, workspace := c.machine(c.shown.Machine), c.shown.Workspace
	if machine == nil {
		return
	}
	if _, exists := machine.Workspace(workspace); exists && workspace != c.loading {
		c.stopLoading()
		ctx, stop := context.WithCancel(c.ctx)
		c.loading, c.stopLoading = workspace, stop
		go func() {
			// If the workspace has gone, the overview will say so.
			_ = mirror.Persist(ctx, c.server.client.On(machine.Name), func() error {
				_, err := c.follower.Sync(ctx, machine.Name, workspace)
				return err
			})
		}()
	}
	for _, pane := range c.shown.Panes {
		row, exists := machine.Panes[pane]
		if v := c.views[pane]; exists && (v == nil || v.Outlived(row)) {
			c.watch(machine.Name, row)
		}
	}
}

// send writes an update if there is any news, or a heartbeat is due.
func (c *connection) send(now time.Time) error {
	c.lookedAt, c.due = now, c.sentAt.Add(heartbeat)
	beat := !now.Before(c.due)
	if beat {
		c.due = now.Add(heartbeat)
	}
	next := c.next
	c.next = update{}
	next.Overview = c.newOverview(now)
	for _, v := range c.views {
		if until := v.HeldUntil; now.Before(until) {
			c.soon(until)
		} else if frame, changed := v.frame(); changed {
			next.Frames = append(next.Frames, frame)
		}
	}
	taken, results := c.page.news(c)
	next.Taken, next.Results = taken, append(next.Results, results...)
	if !beat && next.Overview == nil && len(next.Frames)+len(next.Results) == 0 && taken == c.taken {
		return nil
	}
	c.taken, c.sentAt, c.unacknowledged = taken, now, append(c.unacknowledged, len(results))
	data, err := json.Marshal(next)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(c.ctx, silence)
	defer cancel()
	return c.socket.Write(ctx, websocket.MessageText, data)
}

// newOverview is nil unless it is time for one, and it differs from the last.
func (c *connection) newOverview(now time.Time) *overview {
	// Until the first list has come, an overview would say that there are no panes.
	if home := c.mirror.Machine(c.server.client.Machine); !c.overviewStale || !home.Listed && home.Problem == nil {
		return nil
	}
	if now.Before(c.overviewAt) {
		c.soon(c.overviewAt)
		return nil
	}
	latest := overviewOf(&c.mirror, c.server.reaches)
	c.overviewStale, c.overviewAt = false, now.Add(overviewPause+time.Duration(latest.panes())*overviewPausePerPane)
	if reflect.DeepEqual(latest, c.overview) {
		return nil
	}
	c.overview = latest
	return latest
}
