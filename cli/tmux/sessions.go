package tmux

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/sync/errgroup"

	"tty7/cli/tmux/cells"
	"tty7/cli/tmux/syntax"
	"tty7/messages"
)

// sessionName makes a name that a target can hold.
func sessionName(given string) (string, error) {
	if given == "" {
		return "", errors.New("invalid session: ")
	}
	name := syntax.Visible(strings.NewReplacer(":", "_", ".", "_").Replace(given))
	return name, checkName(name)
}

// printable spells out text that has a control character, and leaves other text as it is.
func printable(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return syntax.Visible(text)
	}
	return text
}

// nameSessions gives each workspace that tty7's own verbs have named the name that tmux would have made
// of that, unless it is taken.
func (m *model) nameSessions() {
	for _, s := range m.sessions {
		if name := printable(strings.NewReplacer(":", "_", ".", "_").Replace(s.name)); name != s.name && m.sessionNamed(name) == nil {
			s.name, s.alias = name, s.name
		}
	}
}

func (r *invocation) newSession(a args) (err error) {
	now, current := time.Now().UnixNano(), r.current()
	s := &session{made: true, sessionLabel: sessionLabel{ID: r.shared.NextSession, Created: now, Activity: now, Path: r.directory(a, current)}}
	if a.Has('s') {
		if s.name, err = sessionName(r.expand(a.Get('s'), current)); err != nil {
			return err
		}
	}
	if existing := r.sessionNamed(s.name); a.Has('A') && (existing != nil || !a.Has('s') && current.session != nil) {
		return r.attach(cmp.Or(existing, current.session), false)
	} else if existing != nil {
		return fmt.Errorf("duplicate session: %s", s.name)
	}
	for !a.Has('s') && r.sessionNamed(strconv.Itoa(s.ID)) != nil {
		s.ID++
	}
	s.name = cmp.Or(s.name, strconv.Itoa(s.ID))
	if !a.Has('d') {
		err = r.mayAttach()
	}
	if err = cmp.Or(err, r.sizeSession(s, a), checkName(a.Get('n'))); err != nil {
		return err
	}
	own := environment{}
	if !a.Has('E') {
		own = r.updated()
	}
	own.assign(a.All('e'))
	first, err := r.prepare(a, s, own, a.Operands, s.Path, r.windowSize(s))
	if err != nil {
		return err
	}
	if err := r.create(s, first); err != nil {
		return fmt.Errorf("create window failed: %w", err)
	}
	if r.setEnvironmentOf(s, own); a.Has('n') {
		s.current().rename(r.expand(a.Get('n'), current))
	}
	if r.report(a, "#{session_name}:", s.target()); !a.Has('d') {
		return r.attach(s, false)
	}
	return nil
}

func (r *invocation) sizeSession(s *session, a args) (err error) {
	if !a.Has('x') && !a.Has('y') {
		return nil
	}
	size := r.windowSize(s)
	for axis, flag := range []byte("xy") {
		if text := a.Or(flag, "-"); text != "-" {
			if size[axis], err = cells.Number(text, 1, 1<<16-1); err != nil {
				return fmt.Errorf("%s %w", lengthNames[axis], err)
			}
		}
	}
	set(&s.Options, "default-size", fmt.Sprintf("%dx%d", size[cells.X], size[cells.Y]))
	return nil
}

var lengthNames = [...]string{"width", "height"}

// create makes the session's workspace, in place of one of that name which a stop has left behind.
func (r *invocation) create(s *session, first spawn) error {
	for _, tree := range r.stopped {
		if orZero(tree.Name) == s.name {
			if err := unlessGone(do(r, messages.RemoveWorkspace{Workspace: tree.ID})); err != nil {
				return err
			}
		}
	}
	made, err := ask(r, messages.NewWorkspace{Name: s.name, Launch: &first.launch})
	if err != nil {
		return err
	}
	// Until this is stored the workspace would count as the default group's.
	if err := do(r, messages.SetLabels{Set: []messages.Label{{Owner: made.ID, Key: groupKey, Value: []byte(r.group)}}}); err != nil {
		return err
	}
	layout, err := ask(r, messages.GetLayout{LabelPrefix: groupKey, Around: made.Pane})
	if err != nil {
		return err
	}
	s.workspace, s.Current = made.ID, orZero(layout.Trees[0].ActiveTab)
	s.add(r.windowAround(first.started(made.Pane), s.Current, r.windowSize(s)), r.number("base-index", target{session: s}))
	r.shared.NextSession, r.sessions = s.ID+1, append(r.sessions, s)
	r.sortSessions()
	return nil
}

func (r *invocation) hasSession(a args) error {
	_, err := r.target(a, aSession)
	return err
}

func (r *invocation) renameSession(a args) error {
	t, err := r.target(a, aSession)
	if err != nil {
		return err
	}
	name, err := sessionName(r.expand(a.Operands[0], t))
	switch {
	case err != nil || name == t.session.name:
		return err
	case r.sessionNamed(name) != nil:
		return fmt.Errorf("duplicate session: %s", name)
	}
	if err = do(r, messages.RenameWorkspace{Workspace: t.session.workspace, Name: name}); err == nil {
		t.session.name = name
		r.sortSessions()
	}
	return err
}

func (r *invocation) killSession(a args) error {
	t, err := r.target(a, aSession)
	switch {
	case err != nil || a.Has('C'):
		return err
	case !a.Has('a'):
		return r.removeWorkspaces(t.session.workspace)
	}
	return r.removeWorkspaces(r.madeWorkspaces(t.session)...)
}

// madeWorkspaces is those that were made through the group, so that no sweeping command ends any other.
func (m *model) madeWorkspaces(except *session) (ids []string) {
	for _, s := range m.sessions {
		if s.made && s != except {
			ids = append(ids, s.workspace)
		}
	}
	return ids
}

func (r *invocation) killServer(args) error {
	doomed, group := r.madeWorkspaces(nil), r.group
	for _, tree := range r.stopped {
		doomed = append(doomed, tree.ID)
	}
	if err := r.removeWorkspaces(doomed...); err != nil {
		return err
	}
	r.started = false
	return do(r, messages.SetLabels{Clear: []string{keyOf(sharedKeys, group), keyOf(dataKeys, group)}})
}

// removeWorkspaces leaves the caller's own until last, since that may end the caller.
func (r *invocation) removeWorkspaces(ids ...string) error {
	own := os.Getenv("TTY7_WS")
	err := r.release()
	var others errgroup.Group
	for _, id := range without(ids, own) {
		others.Go(func() error { return unlessGone(do(r, messages.RemoveWorkspace{Workspace: id})) })
	}
	if err = cmp.Or(err, others.Wait()); slices.Contains(ids, own) {
		err = cmp.Or(err, unlessGone(do(r, messages.RemoveWorkspace{Workspace: own})))
	}
	return err
}

// dropIfEmpty removes a session whose last window has moved away.
func (r *invocation) dropIfEmpty(s *session) error {
	if len(s.windows) > 0 {
		r.closedWindow(s)
		return nil
	}
	r.sessions = without(r.sessions, s)
	return unlessGone(do(r, messages.RemoveWorkspace{Workspace: s.workspace}))
}
