package tmux

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"tty7/cli/tmux/cells"
	"tty7/internal/split"
	"tty7/messages"
)

// splitOf reads the flags that split-window and join-pane share.
func splitOf(a args, t target) (how cells.Split, err error) {
	how = cells.Split{Axis: cells.Y, Length: -1, Before: a.Has('b'), Full: a.Has('f')}
	if a.Has('h') {
		how.Axis = cells.X
	}
	whole, _ := t.window.place(t.pane.Pane)
	if how.Full {
		whole = t.window.Layout.Size
	}
	if a.Has('l') {
		how.Length, err = cells.Length(a.Get('l'), whole[how.Axis], 0, math.MaxInt32)
	} else if a.Has('p') {
		how.Length, err = cells.Length(a.Get('p')+"%", whole[how.Axis], 0, math.MaxInt32)
	}
	if err != nil {
		return how, fmt.Errorf("size %w", err)
	}
	return how, nil
}

// axisOf is for the tab's tree until the model is saved.
func axisOf(how cells.Split) split.Axis {
	if how.Axis == cells.X {
		return split.Horizontal
	}
	return split.Vertical
}

func (r *invocation) splitWindow(a args) error {
	t, err := r.target(a, aPane)
	if err != nil {
		return err
	}
	how, err := splitOf(a, t)
	if err != nil {
		return err
	}
	// The new pane is 0 until it has been started, which needs its size.
	w, layout := t.window, t.window.Layout.Clone()
	w.Zoomed = false
	if err := layout.Split(t.pane.Pane, 0, how); err != nil {
		return err
	}
	cell, _ := layout.Find(0)
	next, err := r.prepareIn(a, t, cell.Size)
	if err != nil {
		return err
	}
	made, err := ask(r, messages.SplitPane{Pane: t.pane.Pane, Axis: axisOf(how), Ratio: 0.5, Launch: next.launch})
	if err != nil {
		return fmt.Errorf("create pane failed: %w", err)
	}
	p, at := next.started(made.Pane), slices.Index(w.panes, t.pane)
	switch {
	case how.Full && how.Before:
		at = 0
	case how.Full:
		at = len(w.panes)
	case !how.Before:
		at++
	}
	cell.Pane, w.Layout, r.stale = p.Pane, layout, true
	if w.insert(p, at); !a.Has('d') {
		w.selectPane(p)
		r.chosen = p.Pane
	}
	w.Zoomed, w.Unfitted = a.Has('Z'), p.Pane
	r.report(a, "", p.target())
	return nil
}

func (w *window) insert(p *pane, at int) {
	p.window, w.panes = w, slices.Insert(w.panes, at, p)
	w.rearrange()
}

func (r *invocation) killPane(a args) error {
	t, err := r.target(a, aPane)
	switch {
	case err != nil:
		return err
	case a.Has('a'):
		return r.close(without(t.window.paneIDs(), t.pane.Pane)...)
	case len(t.window.panes) == 1 && len(t.session.windows) == 1:
		return r.removeWorkspaces(t.session.workspace)
	}
	return r.close(t.pane.Pane)
}

func (r *invocation) selectPane(a args) error {
	if a.Has('l') {
		return r.goToLastPane(a, aPane)
	}
	t, err := r.target(a, aPane)
	if err != nil {
		return err
	}
	p := t.pane
	switch {
	case a.Has('m') && t.window.Zoomed && p.Pane != t.window.Active:
		return nil
	case a.Has('M') || a.Has('m') && r.shared.Marked == p.Pane:
		r.shared.Marked = 0
		return nil
	case a.Has('m'):
		r.shared.Marked = p.Pane
		return nil
	case a.Has('P'):
		set(&p.Options, "window-style", a.Get('P'))
		set(&p.Options, "window-active-style", a.Get('P'))
	}
	if way, _, _ := direction(a); way != 0 {
		zoomed := t.window.Zoomed
		t.window.Zoomed, t.window.Unfitted = false, 0
		p = p.neighbour(way)
		if t.window.Zoomed = zoomed; p == nil {
			return nil
		}
	}
	if a.Has('T') && !a.Has('e') && !a.Has('d') {
		if title := r.expand(a.Get('T'), t); printable(title) == title { // tmux passes over any other.
			p.Title, p.TitleOver = &title, r.screenOf(p).Title
		}
		return nil
	}
	r.activate(a, p)
	return nil
}

// activate selects a pane, or with -d or -e only turns its input off or on.
func (r *invocation) activate(a args, p *pane) {
	if w := p.window; a.Has('e') || a.Has('d') {
		p.InputOff = !a.Has('e')
	} else if p.Pane != w.Active {
		w.selectPane(p)
		w.Zoomed, w.Unfitted, r.chosen = w.Zoomed && a.Has('Z'), 0, p.Pane
	}
}

func (r *invocation) lastPane(a args) error { return r.goToLastPane(a, aWindow) }

func (r *invocation) goToLastPane(a args, kind level) error {
	t, err := r.target(a, kind)
	if err != nil {
		return err
	}
	p := t.window.last()
	if p == nil && len(t.window.panes) == 2 {
		p = cycle(t.window.panes, t.window.active(), 1)
	}
	if p == nil {
		return errors.New("no last pane")
	}
	r.activate(a, p)
	return nil
}

func (r *invocation) resizePane(a args) error {
	t, err := r.target(a, aPane)
	if err != nil {
		return err
	}
	w, id := t.window, t.pane.Pane
	if a.Has('Z') {
		if w.Zoomed = !w.Zoomed && len(w.panes) > 1; w.Zoomed {
			w.selectPane(t.pane)
		}
		w.Managed, w.Unfitted = true, 0
		return nil
	}
	w.rearrange()
	by, err := adjustment(a)
	if err != nil {
		return err
	}
	for axis, flag := range []byte("xy") {
		if a.Has(flag) {
			length, err := cells.Length(a.Get(flag), w.Layout.Size[axis], 0, math.MaxInt32)
			if err != nil {
				return fmt.Errorf("%s %w", lengthNames[axis], err)
			}
			w.Layout.SetLength(id, cells.Axis(axis), length)
		}
	}
	_, axis, sign := direction(a)
	w.Layout.MoveBorder(id, axis, sign*by)
	return nil
}

// unmark is for panes that change places, which ends a mark in tmux.
func (m *model) unmark(moved ...*pane) {
	if slices.ContainsFunc(moved, func(p *pane) bool { return p.Pane == m.shared.Marked }) {
		m.shared.Marked = 0
	}
}

// leave takes a pane out of its window, and a window that is then empty out of its session.
func (r *invocation) leave(p *pane) error {
	w := p.window
	r.stale = true
	r.unmark(p)
	if w.remove(p); len(w.panes) > 0 {
		return nil
	}
	w.session.remove(w)
	return r.dropIfEmpty(w.session)
}

func (r *invocation) joinPane(a args) error {
	from, err := r.source(a, aPane)
	if err != nil {
		return err
	}
	to, err := r.target(a, aPane)
	if err != nil {
		return err
	}
	p, w := from.pane, to.window
	if from.window.Zoomed, w.Zoomed = false, false; p == to.pane {
		return errors.New("source and target panes must be different")
	}
	how, err := splitOf(a, to)
	if err != nil {
		return err
	}
	layout := w.Layout.Clone()
	if layout.Split(to.pane.Pane, 0, how) != nil {
		return errors.New("create pane failed: pane too small")
	}
	if err := do(r, messages.MovePane{Pane: p.Pane, Beside: to.pane.Pane, Axis: axisOf(how)}); err != nil {
		return err
	}
	// The old place is given up after the new one is made, which matters within one window.
	if w.Layout = layout; !a.Has('d') {
		to.session.selectWindow(w)
	}
	err = r.leave(p)
	cell, _ := w.Layout.Find(0)
	at := slices.Index(w.panes, to.pane)
	if cell.Pane = p.Pane; !how.Before {
		at++
	}
	if w.insert(p, at); !a.Has('d') {
		w.selectPane(p)
		r.choose(w)
	}
	return err
}

func (r *invocation) breakPane(a args) error {
	from, err := r.resolve(a.Get('s'), aPane, r.current())
	if err != nil {
		return err
	}
	to, err := r.target(a, anIndex)
	if err = cmp.Or(err, checkName(a.Get('n'))); err != nil {
		return err
	}
	p, w, index := from.pane, from.window, placeFor(a, to)
	if w.Zoomed = false; len(w.panes) == 1 {
		err = r.relocate(a, w, to.session, index)
	} else if w, err = r.breakOut(p, to.session, r.orFreeIndex(to.session, index)); err == nil && !a.Has('d') {
		r.choose(w)
	}
	if err != nil {
		return err
	}
	if a.Has('n') {
		w.rename(a.Get('n'))
	}
	r.report(a, "", p.target())
	return nil
}

// breakOut gives one of several panes a window of its own.
func (r *invocation) breakOut(p *pane, s *session, index int) (*window, error) {
	if s.windowAt(index) != nil {
		return nil, fmt.Errorf("index in use: %d", index)
	}
	place, err := ask(r, messages.MovePane{Pane: p.Pane, Workspace: s.workspace})
	if err != nil {
		return nil, err
	}
	size := p.window.Layout.Size
	err = r.leave(p)
	w := r.windowAround(p, place.Tab, size)
	s.add(w, index)
	return w, err
}

func (r *invocation) swapPane(a args) error {
	from, err := r.source(a, aPane)
	if err != nil {
		return err
	}
	to, err := r.target(a, aPane)
	if err != nil {
		return err
	}
	one, other := from.pane, to.pane
	if a.Has('D') {
		one = cycle(to.window.panes, other, 1)
	} else if a.Has('U') {
		one = cycle(to.window.panes, other, -1)
	}
	here, there := one.window, other.window
	if here != there {
		if err := do(r, messages.SwapPanes{Pane: one.Pane, With: other.Pane}); err != nil {
			return err
		}
		r.stale = true
		r.unmark(one, other)
	}
	for _, w := range slices.Compact([]*window{here, there}) {
		zoomed := w.Zoomed && a.Has('Z')
		w.rearrange()
		w.Zoomed = zoomed
	}
	if one == other {
		return nil
	}
	oneCell, _ := here.Layout.Find(one.Pane)
	otherCell, _ := there.Layout.Find(other.Pane)
	i, j := slices.Index(here.panes, one), slices.Index(there.panes, other)
	oneCell.Pane, otherCell.Pane, one.window, other.window = other.Pane, one.Pane, there, here
	here.panes[i], there.panes[j] = other, one
	switch {
	case !a.Has('d') && here == there:
		here.selectPane(other)
	case !a.Has('d'):
		here.selectPane(other)
		there.selectPane(one)
	default:
		if here.Active == one.Pane {
			here.selectPane(other)
		}
		if there.Active == other.Pane {
			there.selectPane(one)
		}
	}
	if here != there {
		here.Recent, there.Recent = without(here.Recent, one.Pane), without(there.Recent, other.Pane)
	}
	return nil
}

func (r *invocation) rotateWindow(a args) error {
	t, err := r.target(a, aWindow)
	if err != nil {
		return err
	}
	w, places := t.window, 1
	if a.Has('D') {
		places = -1
	}
	before, zoomed := slices.Clone(w.panes), w.Zoomed && a.Has('Z')
	for leaf := range w.Layout.Leaves() {
		leaf.Pane = cycle(before, w.pane(leaf.Pane), places).Pane
	}
	w.selectPane(cycle(before, w.active(), places))
	for i, p := range before {
		w.panes[i] = cycle(before, p, places)
	}
	w.rearrange()
	w.Zoomed, r.chosen = zoomed, w.Active
	return nil
}
