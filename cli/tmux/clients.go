package tmux

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"tty7/cli/tmux/syntax"
	"tty7/messages"
)

// A client is a tty7 window that holds a session's workspace, or a process in control mode.

type controlClient struct {
	Pid       int
	Workspace string
}

func (r *invocation) clients() (clients []scope) {
	for _, s := range r.sessions {
		add := func(name, pid, control string) {
			size := s.current().Layout.Size
			clients = append(clients, scope{r: r, target: s.target(), about: aPane, extra: map[string]string{
				"client_name": name, "client_pid": pid, "client_session": s.name, "client_control_mode": control,
				"client_width": strconv.Itoa(size[0]), "client_height": strconv.Itoa(size[1]),
			}})
		}
		if s.holder != "" {
			add(s.holder, "", "0")
		}
		for _, c := range r.shared.Clients {
			if pid := strconv.Itoa(c.Pid); c.Workspace == s.workspace {
				add("client-"+pid, pid, "1")
			}
		}
	}
	return clients
}

func (r *invocation) attached(s *session) int {
	return len(slices.DeleteFunc(r.clients(), func(c scope) bool { return c.session != s }))
}

// findClient takes a name, or with none gives the current session's client, or else any.
func (r *invocation) findClient(name string) (found scope, err error) {
	err = errors.New("no current client")
	if name != "" {
		err = fmt.Errorf("can't find client: %s", name)
	}
	for _, c := range r.clients() {
		if c.extra["client_name"] == name || name == "" && (err != nil || c.session == r.current().session) {
			found, err = c, nil
		}
	}
	return found, err
}

func (r *invocation) listClients(a args) error {
	t, err := r.target(a, aSession)
	if err != nil {
		return err
	}
	for _, c := range r.clients() {
		if !a.Has('t') || c.session == t.session {
			r.list(a, "#{client_name}: #{session_name} [#{client_width}x#{client_height}] (attached#{?client_control_mode,#,control-mode,})", c)
		}
	}
	return nil
}

func (r *invocation) mayAttach() error {
	switch {
	case r.control != nil:
	case r.Attach == nil:
		return errors.New("open terminal failed: not a terminal")
	case os.Getenv("TMUX") != "" && r.pane(r.here) != nil:
		return errors.New("sessions should be nested with care, unset $TMUX to force")
	}
	return nil
}

// attach opens the window once the remaining commands have run.
func (r *invocation) attach(s *session, readOnly bool) error {
	if err := r.mayAttach(); err != nil {
		return err
	}
	s.Activity, r.chosen = time.Now().UnixNano(), s.current().Active
	if r.control == nil {
		settings := ClientSettings{NoStatus: r.option("status", s.target()) == "off", MovesOn: r.option("detach-on-destroy", s.target()) != "on"}
		if mistakes := r.takeMistakes(); len(mistakes) > 0 {
			settings.Notice = mistakes[0] + " (`tmux show-messages` lists all)"
		}
		r.afterwards = func() error { return r.Attach(s.workspace, readOnly, settings) }
		return nil
	}
	for _, mistake := range r.takeMistakes() {
		r.println("%config-error " + mistake)
	}
	r.shared.Clients = without(r.shared.Clients, *r.control)
	r.control.Workspace, r.here = s.workspace, r.chosen
	r.shared.Clients = append(r.shared.Clients, *r.control)
	return nil
}

// sessionToShow also selects the window and the pane, if -t names them.
func (r *invocation) sessionToShow(a args) (*session, error) {
	t, err := r.target(a, aSession)
	if err != nil {
		return nil, err
	}
	t.window.Zoomed = t.window.Zoomed && t.pane.Pane == t.window.Active
	t.window.selectPane(t.pane)
	t.session.selectWindow(t.window)
	return t.session, nil
}

func (r *invocation) attachSession(a args) error {
	s, err := r.sessionToShow(a)
	if err != nil {
		return err
	}
	if a.Has('c') {
		s.Path = r.directory(a, s.target())
	}
	if (a.Has('d') || a.Has('x')) && s.holder != "" && r.mayAttach() == nil {
		if err := do(r, messages.DetachWorkspace{Workspace: s.workspace}); err != nil {
			return err
		}
	}
	return r.attach(s, a.Has('r') || strings.Contains(a.Get('f'), "read-only"))
}

func (r *invocation) switchClient(a args) error {
	if _, err := r.findClient(a.Get('c')); err != nil {
		return err
	}
	s, err := r.sessionToShow(a)
	switch {
	case err != nil:
		return err
	case r.control != nil:
		return r.attach(s, false)
	}
	s.Activity = time.Now().UnixNano()
	if s.holder != "" {
		return nil
	}
	shown, err := ask(r, messages.OpenWorkspace{Workspace: s.workspace})
	if err == nil && !shown.Opened {
		return errors.New("no current client")
	}
	return err
}

func (r *invocation) detachClient(a args) error {
	c, err := r.findClient(a.Get('t'))
	if err == nil && a.Has('s') {
		c.target, err = r.resolve(a.Get('s'), aSession, r.current())
	}
	switch {
	case err != nil:
		return err
	case c.session.holder == "" && r.attached(c.session) > 0:
		return errors.New("detaching a client in control mode is not supported by tty7; close its input")
	}
	return do(r, messages.DetachWorkspace{Workspace: c.session.workspace})
}

// serveControl is -C: a command a line, each answered between %begin and %end. It sends no
// notifications, and says so, since a program that waited for one would wait for ever.
func (r *invocation) serveControl(first []syntax.Command) error {
	if len(r.flags.All('C')) > 1 {
		return errors.New("-CC is not supported by tty7")
	}
	fmt.Fprintln(r.Stderr, "tty7's control mode runs commands, and sends no notifications")
	r.control, r.Stderr = &controlClient{Pid: os.Getpid()}, r.Stdout
	number := 0
	answer := func(run func() error) error {
		guard := fmt.Sprintf("%d %d %d", time.Now().Unix(), number, min(number, 1))
		number++
		fmt.Fprintf(r.Stdout, "%%begin %s\n", guard)
		err, ending := r.finish(run()), "%end"
		if err != nil {
			r.complain(err)
			ending = "%error"
		}
		fmt.Fprintln(r.Stdout, ending, guard)
		return err
	}
	lines := bufio.NewScanner(r.Stdin)
	lines.Buffer(nil, messages.MaxPayload)
	if answer(func() error { return r.runAll(first) }) == nil && r.control.Workspace != "" {
		for lines.Scan() && lines.Text() != "" {
			r.chosen = 0
			_ = answer(func() error { return r.runText(lines.Text()) })
			r.code = 0
		}
	}
	_, err := io.WriteString(r.Stdout, "%exit\n")
	return cmp.Or(lines.Err(), err)
}
