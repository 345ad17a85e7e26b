package mirror

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"tty7/client"
	"tty7/internal/deadline"
	"tty7/internal/wire"
	"tty7/messages"
)

const (
	// listenTime is how long after a program's start its ports are read again, since no event tells of one.
	listenTime = 3 * time.Second
	// leastWorkRest gathers the commands of a script into one reading.
	leastWorkRest = 200 * time.Millisecond
	// maxPortPanes is the most panes whose ports are read in one go.
	maxPortPanes = 128
)

// A workReader reads the checkout and the ports of one machine's panes: when a pane is first seen in a
// directory, and when a turn or a command ends there. It never polls. It has a goroutine of its own,
// so that a slow git holds up no other news.
type workReader struct {
	client *client.Client
	woken  chan struct{}

	lock  sync.Mutex
	panes map[uint64]paneWork
	// stale has the panes that are to be read, and starting those that are to be read again by startedAt.
	stale, starting map[uint64]bool
	startedAt       time.Time
}

type paneWork struct{ dir, program string }

func newWorkReader(c *client.Client) *workReader {
	return &workReader{client: c, woken: make(chan struct{}, 1), panes: map[uint64]paneWork{}, stale: map[uint64]bool{}, starting: map[uint64]bool{}}
}

// note sees each update on its way to the mirror.
func (w *workReader) note(update Update) {
	w.lock.Lock()
	defer w.lock.Unlock()
	rows := update.Panes
	if update.AllPanes != nil {
		rows = slices.Concat(update.AllPanes.Panes, rows)
		listed := make(map[uint64]bool, len(rows))
		for _, row := range rows {
			listed[row.Pane] = true
		}
		maps.DeleteFunc(w.panes, func(pane uint64, _ paneWork) bool { return !listed[pane] })
	}
	for _, event := range update.Events {
		if facts := event.Facts(); facts != nil {
			w.see(facts.Pane.ID, paneWork{facts.Pane.Cwd, facts.Pane.Title}, facts.Happened != "" && facts.Happened != messages.PaneBell)
		} else if event.Command != nil {
			w.stale[event.Command.Pane] = true
		}
	}
	for _, row := range rows {
		if _, known := w.panes[row.Pane]; !known && update.AllPanes != nil {
			w.panes[row.Pane] = paneWork{program: row.Title} // It has not just started.
		}
		w.see(row.Pane, paneWork{row.Cwd, row.Title}, false)
	}
	for _, pane := range update.Gone {
		delete(w.panes, pane)
	}
	if update.Problem != nil {
		clear(w.panes) // What happens meanwhile will not be heard of.
	}
	w.wake()
}

func (w *workReader) see(pane uint64, now paneWork, ended bool) {
	was := w.panes[pane]
	if w.panes[pane] = now; ended || now.dir != was.dir {
		w.stale[pane] = true
	}
	if now.program != was.program {
		w.starting[pane], w.startedAt = true, time.Now().Add(listenTime)
	}
}

func (w *workReader) refresh() {
	w.lock.Lock()
	defer w.lock.Unlock()
	for pane := range w.panes {
		w.stale[pane] = true
	}
	w.wake()
}

func (w *workReader) wake() {
	if len(w.stale)+len(w.starting) > 0 {
		select {
		case w.woken <- struct{}{}:
		default:
		}
	}
}

// take gives the panes that are due, by directory, and when more will be, or zero. A directory whose
// checkout need not be read again is in portsOnly.
func (w *workReader) take() (due map[string][]uint64, portsOnly map[string]bool, next time.Time) {
	w.lock.Lock()
	defer w.lock.Unlock()
	due, portsOnly = map[string][]uint64{}, map[string]bool{}
	for pane := range w.stale {
		due[w.panes[pane].dir] = append(due[w.panes[pane].dir], pane)
	}
	clear(w.stale)
	if len(w.starting) > 0 && time.Now().Before(w.startedAt) {
		next = w.startedAt
	} else {
		for pane := range w.starting {
			dir := w.panes[pane].dir
			portsOnly[dir], due[dir] = portsOnly[dir] || due[dir] == nil, append(due[dir], pane)
		}
		clear(w.starting)
	}
	delete(due, "")
	return due, portsOnly, next
}

func (w *workReader) run(ctx context.Context, post func(Update)) {
	inCheckout := map[string]bool{}
	for later := time.NewTimer(time.Hour); ; {
		select {
		case <-ctx.Done():
			return
		case <-w.woken:
		case <-later.C:
		}
		due, portsOnly, next := w.take()
		if later.Stop(); !next.IsZero() {
			later.Reset(time.Until(next))
		}
		began, budget := time.Now(), maxPortPanes
		for dir, panes := range due {
			news := WorkNews{Dir: dir, Ports: map[uint64][]int{}}
			// After a failure the row stays as it was, until the next reason to read it.
			if !portsOnly[dir] {
				if checkout, err := w.client.Checkout(ctx, dir); err == nil {
					news.Checkout, inCheckout[dir] = &checkout, checkout.Path != ""
				}
			}
			for i := 0; inCheckout[dir] && i < len(panes) && budget > 0; i, budget = i+1, budget-1 {
				news.Ports[panes[i]], _ = portsOf(ctx, w.client, panes[i])
			}
			if news.Checkout != nil || len(news.Ports) > 0 {
				post(Update{Work: &news})
			}
		}
		if len(due) > 0 {
			_ = deadline.Sleep(ctx, time.Now().Add(max(leastWorkRest, min(restFactor*time.Since(began), mostRest))))
		}
	}
}

func portsOf(ctx context.Context, c *client.Client, pane uint64) (ports []int, err error) {
	processes, err := wire.Call(ctx, c, messages.ListProcesses{Pane: pane})
	for _, port := range processes.Ports {
		ports = append(ports, port.Port)
	}
	slices.Sort(ports)
	return slices.Compact(ports), err
}

// WorkNews is what has been read of one directory, and of some of the panes that are in it.
type WorkNews struct {
	Dir      string
	Checkout *messages.Checkout
	Ports    map[uint64][]int
}

// Refresh has every checkout read again, for a person who is about to look at them all, or has just merged one.
func (f *Follower) Refresh() {
	f.lock.Lock()
	defer f.lock.Unlock()
	for _, feed := range f.feeds {
		feed.work.refresh()
	}
}
