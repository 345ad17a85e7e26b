package tmux

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tty7/cli/tmux/cells"
	"tty7/internal/wire"
	"tty7/messages"
)

// A spawn is a pane that is about to be started.
type spawn struct {
	launch messages.Launch
	label  paneLabel
}

// directory is what -c names, or else the caller's. On another machine that is the home directory.
func (r *invocation) directory(a args, t target) string {
	dir := r.expand(a.Get('c'), t)
	if r.Client.Machine == "" && !filepath.IsAbs(dir) {
		here, _ := os.Getwd()
		dir = filepath.Join(here, dir)
	}
	return dir
}

// prepare describes a pane of session s, whose own environment is given. One word is a shell command.
func (r *invocation) prepare(a args, s *session, own environment, command []string, dir string, size cells.Size) (spawn, error) {
	env, err := r.merged(own)
	if err != nil {
		return spawn{}, err
	}
	// As in tmux, a program is looked for where the caller would look.
	if path, found := inherit(wire.Env(r.Client))["PATH"]; found && env["PATH"].Inherited {
		env["PATH"] = path
	}
	env.assign(a.All('e'))
	size = terminalSize(size)
	launch := messages.Launch{Dir: dir, Cols: size[cells.X], Rows: size[cells.Y], Tmux: &messages.Tmux{Group: r.group, Session: s.ID}}
	if info, err := os.Stat(dir); r.Client.Machine == "" && (err != nil || !info.IsDir()) {
		launch.Dir = cmp.Or(env["HOME"].Value, "/")
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		// A caller that hands on its whole environment must not give the pane its own identity.
		if entry := name + "=" + env[name].Value; env[name].Inherited || name == "TTY7" || strings.HasPrefix(name, "TTY7_") && r.Client.Machine == "" {
			launch.Env = append(launch.Env, entry)
		} else {
			launch.SetEnv = append(launch.SetEnv, entry)
		}
	}
	t := target{session: s}
	if usual := r.option("default-command", t); len(command) == 0 && usual != "" {
		command = []string{usual}
	}
	switch shell := r.option("default-shell", t); {
	case len(command) > 1:
		launch.Argv = command
	case len(command) == 1 && command[0] != "":
		launch.Argv = []string{cmp.Or(shell, "/bin/sh"), "-c", command[0]}
	case shell != env["SHELL"].Value:
		launch.Shell = shell // Otherwise tty7's own setting counts.
	}
	return spawn{launch, paneLabel{Made: true, Command: command, Path: dir}}, nil
}

// prepareIn is prepare for a session that exists.
func (r *invocation) prepareIn(a args, t target, size cells.Size) (spawn, error) {
	own, err := r.environmentOf(t.session)
	if err != nil {
		return spawn{}, err
	}
	return r.prepare(a, t.session, own, a.Operands, r.directory(a, t), size)
}

// started is the pane that the server has made.
func (s spawn) started(id uint64) *pane {
	return &pane{paneLabel: s.label, PaneState: messages.PaneState{Pane: id, Cols: s.launch.Cols, Rows: s.launch.Rows, Live: true}}
}

// windowAround is the model of a tab that the server has just made for a pane.
func (r *invocation) windowAround(p *pane, tab string, size cells.Size) *window {
	w := &window{tab: tab, panes: []*pane{p}}
	w.windowLabel = windowLabel{ID: r.shared.NextWindow, Layout: cells.Leaf(p.Pane, size), Managed: true, Active: p.Pane}
	program, _, _ := strings.Cut(strings.Join(p.Command, " "), " ")
	w.Name = filepath.Base(cmp.Or(program, r.option("default-shell", target{}), "sh"))
	p.window, r.stale = w, true
	r.shared.NextWindow++
	return w
}

// maxName is the server's limit on a tab's or a workspace's name.
const maxName = 256

func checkName(name string) error {
	if len(name) > maxName {
		return fmt.Errorf("a name of %d bytes is over the limit of %d", len(name), maxName)
	}
	return nil
}

func (w *window) rename(name string) {
	w.name, w.Name = name, name
	set(&w.Options, "automatic-rename", "off")
}

// windowSize is that of a new window in a session.
func (m *model) windowSize(s *session) cells.Size {
	if s.holder != "" {
		return s.current().Layout.Size
	}
	cols, rows, _ := strings.Cut(m.option("default-size", target{session: s}), "x")
	size := cells.Size{80, 24}
	for axis, text := range [...]string{cols, rows} {
		if n, err := strconv.Atoi(text); err == nil {
			size[axis] = min(max(n, 1), cells.MaxLength)
		}
	}
	return size
}

// address is how tmux's messages name a window.
func (w *window) address() string { return fmt.Sprintf("%s:%d", w.session.name, w.Index) }

func (r *invocation) respawnPane(a args) error {
	t, err := r.target(a, aPane)
	if err != nil {
		return err
	}
	if !t.pane.dead() && !a.Has('k') {
		return fmt.Errorf("respawn pane failed: pane %s.%d still active", t.window.address(), r.indexOf(t.pane))
	}
	return r.respawn(a, t.pane, nil)
}

func (r *invocation) respawnWindow(a args) error {
	t, err := r.target(a, aWindow)
	if err != nil {
		return err
	}
	if !a.Has('k') && slices.ContainsFunc(t.window.panes, func(p *pane) bool { return !p.dead() }) {
		return fmt.Errorf("respawn window failed: window %s still active", t.window.address())
	}
	return r.respawn(a, t.window.panes[0], t.window.paneIDs()[1:])
}

// respawn closes the others once the pane has started again.
func (r *invocation) respawn(a args, p *pane, others []uint64) error {
	t, command, dir := p.target(), a.Operands, p.Path
	if len(command) == 0 {
		command = p.Command
	}
	if a.Has('c') || dir == "" {
		dir = r.directory(a, t)
	}
	own, err := r.environmentOf(t.session)
	if err != nil {
		return err
	}
	next, err := r.prepare(a, t.session, own, command, dir, p.size())
	if err != nil {
		return err
	}
	// A pane that tty7 started runs its own command again, which only the server knows.
	request := messages.RespawnPane{Pane: p.Pane, Launch: next.launch, Afresh: p.Made || len(command) > 0}
	if err := r.release(); err != nil {
		return err
	}
	if err := do(r, request); err != nil {
		return fmt.Errorf("respawn pane failed: %w", err)
	}
	if err := r.close(others...); err != nil {
		return err
	}
	if p = r.pane(p.Pane); p != nil {
		p.Command, p.Path, p.closeDue = next.label.Command, dir, true
	}
	return nil
}

// close ends panes, which may take a while and may end the caller, and then tidies what is left.
func (r *invocation) close(panes ...uint64) error {
	if err := r.release(); err != nil {
		return err
	}
	if len(panes) > 0 {
		closed, err := ask(r, messages.ClosePanes{Panes: panes})
		if err != nil {
			return err
		}
		for i, id := range closed.Failed {
			if messages.CauseOf(do(r, messages.GetPane{Pane: id})) != messages.CauseNoPane {
				return errors.New(closed.Errors[i])
			}
		}
	}
	return r.load(0)
}
