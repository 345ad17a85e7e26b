package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"tty7/internal/project"
	"tty7/internal/wire"
	"tty7/messages"
)

const (
	// lockPause is how often a locked file is tried. The lock is held only while panes are started or closed.
	lockPause = 20 * time.Millisecond
	// stopTime is how long a command gets to end by itself, as under docker stop.
	stopTime = 10 * time.Second
)

// A stack is a project's file together with what the server has of it.
type stack struct {
	project.Project
	client *Client
	// workspace is empty while there is none.
	workspace string
}

func (c *Client) openStack(file string) (*stack, error) {
	path, err := filepath.Abs(file)
	if err == nil && file == "" {
		path, err = project.Find(path)
	}
	if err != nil {
		return nil, err
	}
	loaded, err := project.Load(path)
	return &stack{Project: loaded, client: c}, err
}

func (s *stack) lock(ctx context.Context) (unlock func(), err error) {
	file, err := os.Open(s.Path)
	if err != nil {
		return nil, err
	}
	// Where there are no locks, as on some network disks, the server's unique names still hold.
	for errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		if left := wire.TimeLeft(ctx); left != nil && *left <= 0 {
			return nil, errors.Join(messages.CauseTimeout.Failf("timed out behind another `tty7 up` or `tty7 down` of %s", s.Path), file.Close())
		}
		select {
		case <-ctx.Done():
			return nil, errors.Join(ctx.Err(), file.Close())
		case <-time.After(lockPause):
		}
	}
	return func() { _ = file.Close() }, nil
}

// dir is a pane's directory on the client's machine. On another one, a path under home is under its home.
func (s *stack) dir(spec project.Pane) string {
	home, _ := os.UserHomeDir()
	if s.client.Machine == "" {
		if !filepath.IsAbs(spec.Dir) {
			return filepath.Join(home, spec.Dir[1:])
		}
	} else if inside, err := filepath.Rel(home, spec.Dir); err == nil && filepath.IsLocal(inside) {
		return "~/" + inside
	}
	return spec.Dir
}

// survey finds the workspace, and by their names in the file the panes: those that the file started,
// wherever they have been moved, and those of the workspace that have such a name.
func (s *stack) survey(ctx context.Context) (map[string]messages.Pane, error) {
	workspaces, err := s.client.Workspaces(ctx)
	if err != nil {
		return nil, err
	}
	// The name is compared here, since as an address it could also be the start of an id.
	named := slices.DeleteFunc(workspaces.Workspaces, func(w messages.Workspace) bool { return w.Name == nil || *w.Name != s.Name })
	if len(named) > 1 {
		return nil, fmt.Errorf("%d workspaces are named %q; rename all but one, or set another name in %s", len(named), s.Name, s.Path)
	}
	s.workspace = ""
	if len(named) == 1 {
		s.workspace = named[0].ID
	}
	list, err := s.client.Panes(ctx, PanesOptions{})
	found, byName := map[string]messages.Pane{}, map[string]messages.Pane{}
	for _, pane := range list.Panes {
		origin := project.OriginOf(pane.Revision)
		switch {
		case origin.Path == s.Path && origin.Workspace == s.Name:
			found[origin.Pane] = pane
		case pane.Name == nil || *pane.Workspace != s.workspace:
		case !slices.ContainsFunc(s.Panes, func(spec project.Pane) bool { return spec.Name == *pane.Name }):
		case origin.Path != "" && origin.Path != s.Path && pane.Live:
			return nil, fmt.Errorf("workspace %q is running %s; set another name in %s, or take that one down", s.Name, origin.Path, s.Path)
		default:
			byName[*pane.Name] = pane
		}
	}
	maps.Copy(byName, found)
	return byName, err
}

// interrupt lets a command end as it does when a person presses C-c. A database takes a hang-up for
// an order to reload, and would be killed a second later with its data unsaved.
func (s *stack) interrupt(ctx context.Context, pane messages.Pane) {
	if own, _ := s.client.OwnPane(); !pane.Live || pane.Argv == nil || Pane(pane.Pane) == own {
		return
	}
	ctx = wire.Within(ctx, new(min(stopTime, *cmp.Or(wire.TimeLeft(ctx), new(stopTime)))))
	if _, err := s.client.Send(ctx, Pane(pane.Pane), SendOptions{Keys: []string{"C-c"}}); err == nil {
		_, _ = Target{s.client, pane.Pane}.watch(ctx, messages.Wait{Until: []messages.State{messages.StateExit}})
	}
}

// close takes each pane as soon as it has ended, so that a restart policy has no time to start it again.
func (s *stack) close(ctx context.Context, panes []messages.Pane) (closed []uint64, err error) {
	failures := make([]error, len(panes))
	var closing sync.WaitGroup
	for i, pane := range panes {
		closing.Go(func() {
			s.interrupt(ctx, pane)
			_, failures[i] = s.client.closePanes(ctx, messages.ClosePanes{Panes: []uint64{pane.Pane}})
		})
	}
	closing.Wait()
	for i, pane := range panes {
		if failures[i] == nil {
			closed = append(closed, pane.Pane)
		}
	}
	return closed, errors.Join(failures...)
}

// DownResult lists the panes that were closed. Workspace is null if there was none, and Removed says
// that it went too, as it does unless it holds other panes.
type DownResult struct {
	Workspace *string               `json:"workspace"`
	Closed    messages.List[uint64] `json:"closed"`
	Removed   bool                  `json:"removed"`
}

// Down closes the panes of a project's file, each before those that it comes after. file is as in UpOptions.
func (c *Client) Down(ctx context.Context, file string) (result DownResult, err error) {
	s, err := c.openStack(file)
	if err != nil {
		return result, err
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return result, err
	}
	defer unlock()
	existing, err := s.survey(ctx)
	if err != nil {
		return result, err
	}
	result.Workspace = messages.OrNull(s.workspace)
	for _, stage := range s.closingOrder(existing) {
		if s.isLastToGo(ctx, stage) {
			// The caller will not be there afterwards to remove the workspace.
			result.Closed, result.Removed = append(result.Closed, stage[0].Pane), true
			_, err = c.RemoveWorkspace(ctx, s.workspace)
			return result, err
		}
		closed, err := s.close(ctx, stage)
		if result.Closed = append(result.Closed, closed...); err != nil {
			return result, err
		}
	}
	if s.workspace == "" {
		return result, nil
	}
	left, err := c.Tabs(ctx, s.workspace)
	if err == nil && len(left.Tabs) == 0 {
		_, err = c.RemoveWorkspace(ctx, s.workspace)
		result.Removed = err == nil
	}
	return result, err
}

// isLastToGo reports that a stage is the caller's own pane, and that the workspace holds nothing else.
func (s *stack) isLastToGo(ctx context.Context, stage []messages.Pane) bool {
	if own, _ := s.client.OwnPane(); len(stage) != 1 || Pane(stage[0].Pane) != own {
		return false
	}
	left, err := s.client.Tabs(ctx, s.workspace)
	return err == nil && len(left.Tabs) == 1 && slices.Equal(left.Tabs[0].Panes, []uint64{stage[0].Pane})
}

// closingOrder begins with the panes that have since been taken out of the file, and ends with the
// caller's own, whose closing ends the caller.
func (s *stack) closingOrder(existing map[string]messages.Pane) (order [][]messages.Pane) {
	take := func(names []string) {
		var panes []messages.Pane
		for _, name := range names {
			if pane, exists := existing[name]; exists {
				panes = append(panes, pane)
				delete(existing, name)
			}
		}
		order = slices.Insert(order, 0, panes)
	}
	own, _ := s.client.OwnPane()
	for name, pane := range existing {
		if Pane(pane.Pane) == own {
			take([]string{name})
		}
	}
	for _, stage := range s.Stages() {
		var names []string
		for _, spec := range stage {
			names = append(names, spec.Name)
		}
		take(names)
	}
	take(slices.Sorted(maps.Keys(existing)))
	return order
}
