package tmux

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"tty7/cli/tmux/cells"
	"tty7/cli/tmux/syntax"
	"tty7/messages"
)

// placeFor is the index that -t, -a and -b ask for, with room made for the latter two. It is -1 for any.
func placeFor(a args, t target) int {
	if !a.Has('a') && !a.Has('b') {
		return t.index
	}
	index := cmp.Or(t.window, t.session.current()).Index
	if !a.Has('b') {
		index++
	}
	t.session.makeRoom(index)
	return index
}

func (m *model) orFreeIndex(s *session, index int) int {
	if index >= 0 {
		return index
	}
	return s.freeIndex(m.number("base-index", target{session: s}))
}

// displace takes the window at an index out of the model, and gives the panes that must be closed.
// It reports whether that was the current window.
func (s *session) displace(index int) (doomed []uint64, wasCurrent bool) {
	old := s.windowAt(index)
	if old == nil {
		return nil, false
	}
	s.windows, s.Recent = without(s.windows, old), without(s.Recent, old.tab)
	return old.paneIDs(), old.tab == s.Current
}

func (r *invocation) newWindow(a args) error {
	t, err := r.target(a, anIndex)
	if err != nil {
		return err
	}
	s := t.session
	name := r.expand(a.Get('n'), s.target())
	if a.Has('S') && a.Has('n') && t.index < 0 {
		switch same := slices.DeleteFunc(slices.Clone(s.windows), func(w *window) bool { return r.nameOf(w) != name }); {
		case len(same) > 1:
			return fmt.Errorf("multiple windows named %s", name)
		case len(same) == 1 && !a.Has('d'):
			s.selectWindow(same[0])
			fallthrough
		case len(same) == 1:
			return nil
		}
	}
	size := r.windowSize(s)
	next, err := r.prepareIn(a, s.target(), size)
	if err = cmp.Or(err, checkName(name)); err != nil {
		return err
	}
	index := t.index
	if t.window != nil {
		index = placeFor(a, t)
	}
	index = r.orFreeIndex(s, index)
	if s.windowAt(index) != nil && !a.Has('k') {
		return fmt.Errorf("create window failed: index %d in use", index)
	}
	made, err := ask(r, messages.NewTab{Workspace: s.workspace, Launch: next.launch})
	if err != nil {
		return fmt.Errorf("create window failed: %w", err)
	}
	doomed, wasCurrent := s.displace(index)
	// A client does not follow a tab that is merely made, and does follow a change to it from its own.
	if s.holder != "" && !a.Has('d') {
		_ = do(r, messages.SelectTab{Tab: s.Current})
	}
	w := r.windowAround(next.started(made.Pane), made.Tab, size)
	if s.add(w, index); a.Has('n') {
		w.rename(name)
	}
	if !a.Has('d') || wasCurrent {
		r.choose(w)
	}
	r.report(a, "", w.target())
	return r.closeDisplaced(doomed)
}

// closeDisplaced keeps the lock, since a tab that is in no model must not be seen by another invocation.
func (r *invocation) closeDisplaced(panes []uint64) error {
	for _, id := range panes {
		if err := unlessGone(do(r, messages.ClosePane{Pane: id})); err != nil {
			return err
		}
	}
	return nil
}

// choose makes a window current, in its session and for the commands that follow.
func (r *invocation) choose(w *window) {
	w.session.selectWindow(w)
	r.chosen = w.Active
}

func (r *invocation) killWindow(a args) error {
	t, err := r.target(a, aWindow)
	if err != nil {
		return err
	}
	doomed := t.window.paneIDs()
	if a.Has('a') {
		doomed = nil
		for _, w := range without(t.session.windows, t.window) {
			doomed = append(doomed, w.paneIDs()...)
		}
	} else if len(t.session.windows) == 1 {
		return r.removeWorkspaces(t.session.workspace)
	}
	return r.close(doomed...)
}

func (r *invocation) renameWindow(a args) error {
	t, err := r.target(a, aWindow)
	if err != nil {
		return err
	}
	name := r.expand(a.Operands[0], t)
	if err = checkName(name); err == nil {
		t.window.rename(syntax.Visible(name))
	}
	return err
}

func (r *invocation) selectWindow(a args) error {
	t, err := r.target(a, aWindow)
	if err != nil {
		return err
	}
	for _, way := range []byte("npl") {
		if a.Has(way) {
			return r.step(t.session, way)
		}
	}
	if a.Has('T') && t.window == t.session.current() {
		return r.step(t.session, 'l')
	}
	r.choose(t.window)
	return nil
}

func stepWindow(way byte) func(*invocation, args) error {
	return func(r *invocation, a args) error {
		t, err := r.target(a, aSession)
		if err != nil {
			return err
		}
		return r.step(t.session, way)
	}
}

// step goes to the next, previous or last window.
func (r *invocation) step(s *session, way byte) error {
	w, name := s.last(), "last"
	switch way {
	case 'n':
		w, name = cycle(s.windows, s.current(), 1), "next"
	case 'p':
		w, name = cycle(s.windows, s.current(), -1), "previous"
	}
	if w == nil || w == s.current() {
		return fmt.Errorf("no %s window", name)
	}
	r.choose(w)
	return nil
}

// transfer moves a window's tab, if the session is another.
func (r *invocation) transfer(w *window, to *session) error {
	if w.session == to {
		return nil
	}
	r.stale = true
	return do(r, messages.TransferTab{Tab: w.tab, Workspace: to.workspace})
}

func (r *invocation) moveWindow(a args) error {
	from, err := r.resolve(a.Get('s'), aWindow, r.current())
	if err != nil {
		return err
	}
	if a.Has('r') {
		t, err := r.target(a, aSession)
		if err == nil {
			t.session.renumber(r.number("base-index", t))
		}
		return err
	}
	to, err := r.target(a, anIndex)
	if err != nil {
		return err
	}
	return r.relocate(a, from.window, to.session, placeFor(a, to))
}

// relocate gives a window a place in a session.
func (r *invocation) relocate(a args, w *window, to *session, index int) error {
	from := w.session
	switch index = r.orFreeIndex(to, index); {
	case to.windowAt(index) == w:
		return fmt.Errorf("same index: %d", index)
	case to.windowAt(index) != nil && !a.Has('k'):
		return fmt.Errorf("index in use: %d", index)
	}
	if err := r.transfer(w, to); err != nil {
		return err
	}
	doomed, wasCurrent := to.displace(index)
	// As in tmux, the window is in both places for a moment, which decides what becomes current.
	left := &window{tab: "left", session: from, windowLabel: windowLabel{Index: w.Index}}
	from.replace(w, left)
	if to.add(w, index); !a.Has('d') || wasCurrent {
		to.selectWindow(w)
	}
	if from.remove(left); a.Has('s') && len(from.windows) > 0 {
		return r.closeDisplaced(doomed)
	}
	return cmp.Or(r.closeDisplaced(doomed), r.dropIfEmpty(from))
}

// replace puts a window in another's place, in the selection too.
func (s *session) replace(old, with *window) {
	s.windows[slices.Index(s.windows, old)] = with
	if s.Current == old.tab {
		s.Current = with.tab
	} else if at := slices.Index(s.Recent, old.tab); at >= 0 {
		s.Recent[at] = with.tab
	}
}

func (r *invocation) swapWindow(a args) error {
	from, err := r.source(a, aWindow)
	if err != nil {
		return err
	}
	to, err := r.target(a, aWindow)
	if err != nil || from.window == to.window {
		return err
	}
	one, other := from.window, to.window
	if err := r.transfer(one, to.session); err != nil {
		return err
	}
	if err := r.transfer(other, from.session); err != nil {
		return errors.Join(err, r.release())
	}
	gap := &window{tab: "gap"}
	from.session.replace(one, gap)
	to.session.replace(other, one)
	from.session.replace(gap, other)
	one.Index, other.Index, one.session, other.session = other.Index, one.Index, to.session, from.session
	if a.Has('d') && from.session != to.session {
		from.session.selectWindow(other)
	}
	if a.Has('d') {
		to.session.selectWindow(one)
	}
	if r.unmark(other.panes...); from.session != to.session {
		r.unmark(one.panes...)
	}
	return nil
}

// adjustment is the operand of resize-pane and resize-window.
func adjustment(a args) (int, error) {
	if len(a.Operands) == 0 {
		return 1, nil
	}
	n, err := cells.Number(a.Operands[0], 1, math.MaxInt32)
	if err != nil {
		return 0, fmt.Errorf("adjustment %w", err)
	}
	return n, nil
}

// direction is the first of -L, -R, -U and -D, as an axis and a sign. With none the sign is 0.
func direction(a args) (flag byte, axis cells.Axis, sign int) {
	for i, flag := range []byte("LRUD") {
		if a.Has(flag) {
			return flag, cells.Axis(i / 2), i%2*2 - 1
		}
	}
	return 0, 0, 0
}

func (r *invocation) resizeWindow(a args) error {
	t, err := r.target(a, aWindow)
	if err != nil {
		return err
	}
	by, err := adjustment(a)
	if err != nil {
		return err
	}
	w, size := t.window, t.window.Layout.Size
	for axis, flag := range []byte("xy") {
		if a.Has(flag) {
			if size[axis], err = cells.Number(a.Get(flag), 1, cells.MaxLength); err != nil {
				return fmt.Errorf("%s %w", lengthNames[axis], err)
			}
		}
	}
	if _, axis, sign := direction(a); size[axis]+sign*by >= 0 {
		size[axis] = min(max(size[axis]+sign*by, 1), cells.MaxLength)
	}
	if a.Has('a') || a.Has('A') {
		size = r.windowSize(t.session)
	}
	set(&w.Options, "window-size", "manual")
	zoomed := w.Zoomed
	w.Layout.Resize(size)
	w.rearrange()
	w.Manual, w.Zoomed = size, zoomed
	return nil
}
