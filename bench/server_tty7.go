package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"tty7/client"
	"tty7/e2e/rig"
	"tty7/internal/wire"
	"tty7/messages"
)

type tty7Server struct {
	s      *session
	rig    *rig.Rig
	client *client.Client
	status messages.Status
	close  func() error
}

// newRig gives a server its own home and environment.
func (s *session) newRig() (*rig.Rig, func() error, error) {
	dir, err := s.newDir()
	if err != nil {
		return nil, nil, err
	}
	r, err := rig.New(s.bin, dir)
	if err != nil {
		return nil, nil, err
	}
	r.Env = append(r.Env, "PS1="+prompt)
	closeRig := sync.OnceValue(r.Close)
	s.atEnd(closeRig)
	// Without this file Ubuntu's bash prints a hint about sudo above the first prompt.
	return r, closeRig, os.WriteFile(filepath.Join(r.Home, ".hushlogin"), nil, 0o600)
}

// startTty7 starts a server. Each of prepare may first change its environment or its files.
func (s *session) startTty7(prepare ...func(*rig.Rig) error) (*tty7Server, error) {
	r, closeRig, err := s.newRig()
	if err != nil {
		return nil, err
	}
	for _, step := range prepare {
		if err := step(r); err != nil {
			return nil, err
		}
	}
	if err := r.Start(); err != nil {
		return nil, err
	}
	t := &tty7Server{s: s, rig: r, client: r.Client(), close: closeRig}
	t.status, err = wire.Call(s.ctx, t.client, messages.GetStatus{})
	return t, err
}

func (t *tty7Server) command(args ...string) *exec.Cmd { return t.rig.CommandContext(t.s.ctx, args...) }

// inFlight is how many workspaces are being filled at once. tmux gets all of its requests together.
const inFlight = 8

// open starts the pane's shell if there is no argv.
func (t *tty7Server) open(count int, argv ...string) ([]pane, error) {
	launch := messages.Launch{Dir: t.rig.Dir, Argv: argv, Cols: paneCols, Rows: paneRows, Env: t.rig.Env}
	panes := make([]pane, count)
	var filling errgroup.Group
	filling.SetLimit(inFlight)
	for group := range slices.Chunk(panes, groupSize) {
		filling.Go(func() error { return t.fillWorkspace(group, launch) })
	}
	return panes, filling.Wait()
}

func (t *tty7Server) fillWorkspace(panes []pane, launch messages.Launch) error {
	workspace, err := wire.Call(t.s.ctx, t.client, messages.NewWorkspace{Launch: &launch})
	panes[0] = pane(workspace.Pane)
	for i := 1; i < len(panes) && err == nil; i++ {
		var made messages.TabMade
		made, err = wire.Call(t.s.ctx, t.client, messages.NewTab{Workspace: workspace.ID, Launch: launch})
		panes[i] = pane(made.Pane)
	}
	return err
}

func (t *tty7Server) openShell() (pane, error) {
	panes, err := t.open(1)
	if err != nil {
		return 0, err
	}
	return panes[0], t.s.awaitPrompt(t, panes[0])
}

func (t *tty7Server) list() ([]paneFacts, error) {
	listed, err := wire.Ask(t.s.ctx, t.client, messages.ListPanes{})
	var panes []paneFacts
	for _, p := range listed.Panes {
		facts := paneFacts{pane: pane(p.Pane), cols: p.Cols, rows: p.Rows, live: p.Live}
		if p.Pid != nil {
			facts.pid = *p.Pid
		}
		panes = append(panes, facts)
	}
	return panes, err
}

func (t *tty7Server) screenCommand(p pane) *exec.Cmd {
	return t.command("capture", p.String(), "--screen")
}

func (t *tty7Server) historyCommand(p pane) *exec.Cmd {
	return t.command("capture", p.String(), "--plain", "--scrollback")
}

func (t *tty7Server) execCommand(p pane, line string) *exec.Cmd {
	return t.command("exec", p.String(), "--", line)
}

func (t *tty7Server) processes() []int { return []int{t.status.Pid, t.status.KeeperPid} }

func (t *tty7Server) stop() error {
	t.client.Close()
	return t.close()
}
