package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tty7/internal/project"
	"tty7/internal/split"
	"tty7/internal/wire"
	"tty7/messages"
)

const (
	// startTime is how long a command with no condition is watched, to catch one that cannot run at all.
	startTime = 200 * time.Millisecond
	// lastLines is how much of a pane's output goes with its failure.
	lastLines = 20
	// captureTime bounds the reading of those lines.
	captureTime = 5 * time.Second
)

// UpOptions are the arguments of up.
type UpOptions struct {
	// File is by default the tty7.toml in the caller's directory or above.
	File string
	// Timeout of nil means none.
	Timeout *time.Duration
	// Progress, if set, is called with each pane as it becomes ready.
	Progress func(UpPane)
}

// UpResult lists the file's panes in its order. After a failure it has those that were reached.
type UpResult struct {
	Workspace string                `json:"workspace"`
	Panes     messages.List[UpPane] `json:"panes"`
}

// UpPane is one of a file's panes. Started says that this call started it.
type UpPane struct {
	Name    string `json:"name"`
	Pane    uint64 `json:"pane"`
	Started bool   `json:"started"`
}

// A NotReadyError is a pane that ended, or was still not ready in time, with the last that it printed.
type NotReadyError struct {
	messages.Failure
	Pane   uint64
	Output string
}

func (e *NotReadyError) Unwrap() error { return e.Failure }

// A member is a pane of the file that has been found or started.
type member struct {
	UpPane
	spec project.Pane
	// cursor is where its process's output starts.
	cursor int64
	err    error
}

// Up starts the panes of a project's file that are missing, dead or changed, each once those that it
// comes after are ready, and returns when all are. A failure leaves running whatever is.
func (c *Client) Up(ctx context.Context, options UpOptions) (result UpResult, err error) {
	s, err := c.openStack(options.File)
	if err != nil {
		return result, err
	}
	ctx, cancel := context.WithCancel(wire.Within(ctx, options.Timeout))
	defer cancel()
	members, err := s.raise(ctx, options.Progress)
	if err == nil {
		err = s.checkAlive(ctx, members)
	}
	result.Workspace = s.workspace
	for _, spec := range s.Panes {
		if m, reached := members[spec.Name]; reached {
			result.Panes = append(result.Panes, m.UpPane)
		}
	}
	return result, err
}

// raise starts panes one at a time, so that their tabs are in a fixed order, and waits for them together.
func (s *stack) raise(ctx context.Context, progress func(UpPane)) (map[string]member, error) {
	members, ready := map[string]member{}, map[string]bool{}
	waited := make(chan member, len(s.Panes))
	for len(ready) < len(s.Panes) {
		for _, spec := range s.Panes {
			if _, begun := members[spec.Name]; begun || !spec.MayStart(ready) {
				continue
			}
			m, err := s.ensure(ctx, spec)
			if err != nil {
				return members, fmt.Errorf("cannot start %s: %w", spec.Name, err)
			}
			members[spec.Name] = m
			go func() {
				m.err = s.await(ctx, m)
				waited <- m
			}()
		}
		m := <-waited
		if m.err != nil {
			return members, m.err
		}
		ready[m.Name] = true
		if progress != nil {
			progress(m.UpPane)
		}
	}
	return members, nil
}

// ensure looks and acts under the file's lock, so that two calls at once start each pane once.
func (s *stack) ensure(ctx context.Context, spec project.Pane) (m member, err error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return m, err
	}
	defer unlock()
	existing, err := s.survey(ctx)
	if err != nil {
		return m, err
	}
	found, exists := existing[spec.Name]
	m = member{UpPane: UpPane{Name: spec.Name, Pane: found.Pane}, spec: spec, cursor: found.Cursor}
	if exists && s.IsCurrent(spec, found) {
		return m, nil
	}
	launch, err := s.client.launch(Launch{Dir: s.dir(spec), Argv: spec.Argv, Env: spec.Env, Name: spec.Name, Restart: spec.Restart}, "")
	if err != nil {
		return m, err
	}
	m.Started, launch.Revision = true, s.Revision(spec)
	if !exists {
		m.Pane, err = s.place(ctx, spec.Tab, launch)
		return m, err
	}
	s.interrupt(ctx, found)
	respawned, err := wire.Ask(ctx, s.client, messages.RespawnPane{Pane: found.Pane, Launch: launch, Afresh: true})
	m.cursor = respawned.Cursor
	return m, err
}

// place starts a pane in the tab of this name, and makes the tab and the workspace if they are missing.
func (s *stack) place(ctx context.Context, name string, launch messages.Launch) (uint64, error) {
	c := s.client
	if s.workspace == "" {
		made, err := c.NewWorkspace(ctx, s.Name)
		if err != nil {
			return 0, err
		}
		s.workspace = made.ID
	}
	list, err := c.Tabs(ctx, s.workspace)
	if err != nil {
		return 0, err
	}
	if at := slices.IndexFunc(list.Tabs, func(tab messages.Tab) bool { return tab.Name != nil && *tab.Name == name }); at >= 0 {
		tab := list.Tabs[at]
		made, err := wire.Ask(ctx, c, messages.SplitPane{Pane: tab.Panes[len(tab.Panes)-1], Axis: split.Vertical, Ratio: 0.5, Launch: launch})
		if err == nil {
			_, err = wire.Ask(ctx, c, messages.ArrangeTab{Tab: tab.ID, Layout: split.Tiled})
		}
		return made.Pane, err
	}
	made, err := wire.Ask(ctx, c, messages.NewTab{Workspace: s.workspace, Launch: launch})
	if err == nil {
		_, err = c.RenameTab(ctx, made.Tab, name)
	}
	return made.Pane, err
}

// await returns when a pane is ready. It moves no mark, so it does not disturb the user's own waits.
func (s *stack) await(ctx context.Context, m member) error {
	ready, exit := m.spec.Ready, []messages.State{messages.StateExit}
	request := messages.Wait{Until: exit, Port: ready.Port, Text: ready.Text, Regex: ready.Regex}
	unconditional := ready == project.Ready{}
	switch {
	case unconditional && (!m.Started || len(m.spec.Argv) == 0):
		return nil
	case unconditional:
		ctx = wire.Within(ctx, new(startTime))
	case ready.Text != "" || ready.Regex != "":
		request.Since = &m.cursor
		if !m.Started && s.outran(ctx, m) {
			return nil
		}
	}
	waited, err := Target{s.client, m.Pane}.watch(ctx, request)
	switch report := waited.Report; {
	case err != nil:
		return err
	case report.TimedOut && !unconditional:
		return s.notReady(m, messages.CauseTimeout, "was not ready in time: it has not "+awaited(ready))
	case report.Status != messages.StateExit:
		return nil
	case report.ExitCode != nil && (unconditional || ready.Exit != nil) && *report.ExitCode == *cmp.Or(ready.Exit, new(0)):
		return nil
	default:
		return s.notReady(m, messages.CauseOther, ending(report.ExitCode)+" before it was ready")
	}
}

// outran reports that a process has printed so much that its first lines are no longer kept, which
// only one that started properly does.
func (s *stack) outran(ctx context.Context, m member) bool {
	captured, err := s.client.Capture(ctx, Pane(m.Pane), CaptureOptions{Since: &m.cursor, Tail: 1})
	return err == nil && *captured.Dropped > 0
}

// checkAlive catches a pane that was ready, and failed while later ones were starting.
func (s *stack) checkAlive(ctx context.Context, members map[string]member) error {
	existing, err := s.survey(ctx)
	if err != nil {
		return err
	}
	for _, spec := range s.Panes {
		found := existing[spec.Name]
		if succeeded := found.ExitCode != nil && *found.ExitCode == 0; !found.Live && !succeeded && spec.Ready.Exit == nil {
			return s.notReady(members[spec.Name], messages.CauseOther, ending(found.ExitCode))
		}
	}
	return nil
}

func (s *stack) notReady(m member, cause messages.Cause, what string) error {
	// The caller's time may be up, and the output is the most useful part of the answer.
	ctx, cancel := context.WithTimeout(context.Background(), captureTime)
	defer cancel()
	captured, _ := s.client.Capture(ctx, Pane(m.Pane), CaptureOptions{Plain: true, Since: &m.cursor, Tail: lastLines})
	return &NotReadyError{Failure: cause.Failf("%s (%s) %s", m.Name, Pane(m.Pane), what), Pane: m.Pane, Output: strings.TrimRight(captured.Text, "\n")}
}

func ending(code *int) string {
	if code == nil {
		return "ended"
	}
	return fmt.Sprintf("exited with code %d", *code)
}

func awaited(ready project.Ready) string {
	switch {
	case ready.Port != 0:
		return fmt.Sprintf("listened on port %d", ready.Port)
	case ready.Exit != nil:
		return "exited"
	}
	return fmt.Sprintf("printed %q", ready.Text+ready.Regex)
}
