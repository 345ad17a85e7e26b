package window

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"tty7/cli/mirror"
	"tty7/cli/window/model"
	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
)

var errBusy = errors.New("not done: the server is not answering")

// work runs the jobs, in order. A job touches the model only through a post.
func (w *window) work() {
	for {
		select {
		case <-w.ctx.Done():
			return
		case job := <-w.jobs:
			job()
		}
	}
}

// startJob queues one of the effects that are carried out one after another.
func (w *window) startJob(c *client.Client, effect model.Effect) {
	answer := w.model.Arrive
	if _, informs := effect.(model.Inform); informs {
		answer = func(model.Arrival) { w.model.Informed() }
	}
	select {
	case w.jobs <- func() {
		arrival := w.runJob(c, effect)
		w.post(w.ctx, func() { answer(arrival) })
	}:
	default:
		answer(model.Arrival{Err: errBusy})
	}
}

func (w *window) runJob(c *client.Client, effect model.Effect) (arrival model.Arrival) {
	switch effect := effect.(type) {
	case model.Request:
		return w.request(c, effect.Message)
	case model.Inform:
		// An older server may not know the request, and the window needs nothing from it.
		_, _ = wire.Do(w.ctx, c, effect.Message)
		_, _ = w.follower.Sync(w.ctx, c.Machine)
	case model.Open:
		return w.open(effect.Place, effect.Launch)
	case model.Load:
		_, _ = w.follower.Sync(w.ctx, c.Machine, effect.Workspaces...) // One that has gone is left out.
	case model.Grep:
		return w.grep(c, effect.Text)
	case model.MoveOn:
		return w.moveOn(c, effect.Ended)
	}
	return arrival
}

// sync returns once the mirror has the window's own changes, and these workspaces.
func (w *window) sync(c *client.Client, workspaces ...string) error {
	return mirror.Persist(w.ctx, c, func() error {
		_, err := w.follower.Sync(w.ctx, c.Machine, workspaces...)
		return err
	})
}

// request arrives at what it makes.
func (w *window) request(c *client.Client, request messages.Message) (arrival model.Arrival) {
	reply, err := wire.Do(w.ctx, c, request)
	if err != nil {
		return model.Arrival{Err: err}
	}
	var load []string
	to := model.Place{Machine: c.Machine}
	switch reply := reply.(type) {
	case messages.WorkspaceMade:
		to.Workspace, to.Pane, arrival.Made, load = reply.ID, reply.Pane, true, []string{reply.ID}
	case messages.TabMade:
		to.Pane, arrival.Made = reply.Pane, true
	case messages.PaneMade:
		to.Pane, arrival.Made = reply.Pane, true
	case messages.Place:
		to.Pane = reply.Pane
	}
	arrival.Place, arrival.Err = to, w.sync(c, load...)
	return arrival
}

// open adds a tab if the launch has a directory or the workspace has none. Unlike sync, it fails at
// once if the machine cannot be reached.
func (w *window) open(to model.Place, launch messages.Launch) model.Arrival {
	c := w.client.On(to.Machine)
	if to.Workspace == "" {
		_, err := wire.Ask(w.ctx, c, messages.GetPane{Pane: to.Pane})
		if err == nil {
			_, err = w.follower.Sync(w.ctx, to.Machine)
		}
		return model.Arrival{Place: to, Err: err}
	}
	trees, err := w.follower.Sync(w.ctx, to.Machine, to.Workspace)
	if err != nil {
		return model.Arrival{Err: err}
	}
	if to.Workspace = trees[0].ID; w.options.ReadOnly || len(trees[0].Tabs) > 0 && launch.Dir == "" {
		return model.Arrival{Place: to}
	}
	arrival := w.request(c, messages.NewTab{Workspace: to.Workspace, Launch: w.here(c, launch)})
	arrival.Place.Workspace = to.Workspace
	return arrival
}

// here starts a shell in the window's own directory, if it has no other.
func (w *window) here(c *client.Client, launch messages.Launch) messages.Launch {
	launch.Dir = cmp.Or(launch.Dir, either(c.Machine == "", w.options.Dir, "."))
	return launch
}

// openFirst goes where the options say, before the terminal is taken.
func (w *window) openFirst() error {
	w.model.Prepare(w.client.Machine, w.options.Pane)
	launch := w.model.Launch(w.client.Machine, w.options.Path)
	first := w.firstPlace(launch)
	if first.Err == nil {
		w.post(w.ctx, func() { w.model.Arrive(first) })
		time.AfterFunc(firstScreenPatience, w.follower.Fill)
	}
	return first.Err
}

func (w *window) firstPlace(launch messages.Launch) model.Arrival {
	to := model.Place{Machine: w.client.Machine, Workspace: w.options.Workspace, Pane: w.options.Pane}
	if to.Nowhere() {
		var err error
		if to.Workspace, err = w.latest(w.client, func(messages.Workspace) bool { return true }); err != nil {
			return model.Arrival{Err: err}
		}
	}
	switch {
	case !to.Nowhere():
		return w.open(to, launch)
	case w.options.ReadOnly:
		return model.Arrival{Err: errors.New("there is no workspace to watch; `tty7 new` makes one")}
	}
	return w.request(w.client, messages.NewWorkspace{Launch: new(w.here(w.client, launch))})
}

// latest is the workspace used last among those that suit, other than the one that the window runs in.
func (w *window) latest(c *client.Client, suits func(messages.Workspace) bool) (id string, err error) {
	var own messages.Pane
	if w.options.OwnPane != 0 && c.Machine == "" {
		own, _ = wire.Ask(w.ctx, c, messages.GetPane{Pane: w.options.OwnPane}) // It may be another server's.
	}
	listed, err := wire.Ask(w.ctx, c, messages.ListWorkspaces{})
	var when int64
	for _, workspace := range listed.Workspaces {
		if workspace.LastActive >= when && workspace.ID != mirror.Text(own.Workspace) && suits(workspace) {
			id, when = workspace.ID, workspace.LastActive
		}
	}
	return id, err
}

// moveOn leaves a workspace that has ended for another that is running and free, if there is one.
func (w *window) moveOn(c *client.Client, ended string) model.Arrival {
	panes, _ := wire.Ask(w.ctx, c, messages.ListPanes{}) // If the server has gone, so has every workspace.
	running := map[string]bool{}
	for _, pane := range panes.Panes {
		running[pane.Owner] = running[pane.Owner] || pane.Live
	}
	next, _ := w.latest(c, func(other messages.Workspace) bool {
		return running[other.ID] && (other.Attached == nil || w.options.ReadOnly || w.options.Share)
	})
	_, err := w.follower.Sync(w.ctx, c.Machine, next)
	if next == "" || err != nil {
		w.quit(closeReason(ended + " has ended"))
		return model.Arrival{}
	}
	var name string
	w.post(w.ctx, func() { name = w.model.Mirror.Machine(c.Machine).WorkspaceName(next) })
	return model.Arrival{Place: model.Place{Machine: c.Machine, Workspace: next}, Notice: fmt.Sprintf("%s has ended; this is %s", ended, name)}
}
