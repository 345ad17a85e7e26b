package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"tty7/e2e/rig"
)

const (
	tmuxName = "tmux"
	// tmuxRows holds historyLines, of which a few wrap. tty7's default of 8 MiB holds more.
	tmuxRows = 12_000
)

type tmuxServer struct {
	s   *session
	rig *rig.Rig
	// program is tmux with the arguments that reach this server, and that never start another.
	program  []string
	pid      int
	sessions int
	close    func() error
}

func (s *session) startTmux() (*tmuxServer, error) {
	r, closeRig, err := s.newRig()
	if err != nil {
		return nil, err
	}
	socket := filepath.Join(r.Dir, "tmux")
	t := &tmuxServer{s: s, rig: r, program: []string{s.tmux, "-u", "-N", "-S", socket}}
	daemon := exec.Command(s.tmux, "-u", "-D", "-S", socket, "-f", "/dev/null")
	daemon.Dir, daemon.Env, daemon.SysProcAttr = r.Dir, r.Env, &syscall.SysProcAttr{Setsid: true}
	// The server ends when the pipe closes, so also if this process is killed.
	watchdog := exec.Command("sh", append([]string{"-c", `read -r _; exec "$@" kill-server`, "sh"}, t.program...)...)
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, err := watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, err
	}
	err = daemon.Start()
	t.close = sync.OnceValue(func() error {
		lifeline.Close()
		if watchdog.Wait() != nil && daemon.Process != nil { // It was not listening yet.
			_ = daemon.Process.Kill()
		}
		return errors.Join(daemon.Wait(), closeRig())
	})
	s.atEnd(t.close)
	if err != nil {
		return nil, err
	}
	t.pid = daemon.Process.Pid
	// No status line and no renaming of windows: both are work that a script does not need.
	settings := fmt.Sprintf("set -g status off ; set -g automatic-rename off ; set -g history-limit %d ; set -g default-size %dx%d",
		tmuxRows, paneCols, paneRows)
	return t, s.eventually(func() error {
		_, err := s.output(t.command(strings.Fields(settings)...))
		return err
	})
}

func (t *tmuxServer) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.s.ctx, t.program[0], slices.Concat(t.program[1:], args)...)
	cmd.Dir, cmd.Env = t.rig.Dir, t.rig.Env
	return cmd
}

// open sends one batch, which tmux runs without going back to its event loop in between. argv must
// have two words or more, or tmux would put a shell in front of it.
func (t *tmuxServer) open(count int, argv ...string) ([]pane, error) {
	var script strings.Builder
	for i := range count {
		if i%groupSize == 0 {
			t.sessions++
			fmt.Fprintf(&script, "new-session -s s%d", t.sessions)
		} else {
			fmt.Fprintf(&script, "new-window -t =s%d:%d", t.sessions, i%groupSize)
		}
		fmt.Fprintf(&script, " -d -P -F '#{pane_id}' %s\n", quoted(argv...))
	}
	cmd := t.command("source-file", "-")
	cmd.Stdin = strings.NewReader(script.String())
	output, err := t.s.output(cmd)
	if err != nil {
		return nil, err
	}
	panes, ids := make([]pane, count), strings.NewReader(output)
	for i := range panes {
		if _, err := fmt.Fscanf(ids, "%%%d\n", &panes[i]); err != nil {
			return nil, fmt.Errorf("tmux made %d panes of %d: %w", i, count, err)
		}
	}
	return panes, nil
}

// quoted joins words so that sh and tmux both read them back unchanged.
func quoted(words ...string) string {
	each := make([]string, len(words))
	for i, word := range words {
		each[i] = "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
	}
	return strings.Join(each, " ")
}

func (t *tmuxServer) openShell() (pane, error) {
	panes, err := t.open(1, "bash", "-i")
	if err != nil {
		return 0, err
	}
	return panes[0], t.s.awaitPrompt(t, panes[0])
}

func (t *tmuxServer) list() ([]paneFacts, error) {
	output, err := t.s.output(t.command("list-panes", "-a", "-F", "#{pane_id} #{pane_pid} #{pane_width} #{pane_height} #{?pane_dead,false,true}"))
	if err != nil {
		return nil, err
	}
	var panes []paneFacts
	for line := range strings.Lines(output) {
		var p paneFacts
		if _, err := fmt.Sscanf(line, "%%%d %d %d %d %t", &p.pane, &p.pid, &p.cols, &p.rows, &p.live); err != nil {
			return nil, fmt.Errorf("tmux listed %q: %w", line, err)
		}
		panes = append(panes, p)
	}
	return panes, nil
}

func (t *tmuxServer) screenCommand(p pane) *exec.Cmd {
	return t.command("capture-pane", "-p", "-t", p.String())
}

func (t *tmuxServer) historyCommand(p pane) *exec.Cmd {
	return t.command("capture-pane", "-p", "-J", "-S", "-", "-t", p.String())
}

// execCommand types and waits in one call. The shell's own call to tmux ends the wait.
func (t *tmuxServer) execCommand(p pane, line string) *exec.Cmd {
	// In a pane, $TMUX finds the server, and a short line is less for the shell to echo.
	signal := quoted(t.program[0]) + " wait-for -S done"
	return t.command("send-keys", "-l", "-t", p.String(), line+"; "+signal+"\r", ";", "wait-for", "done")
}

func (t *tmuxServer) processes() []int { return []int{t.pid} }

func (t *tmuxServer) stop() error { return t.close() }
