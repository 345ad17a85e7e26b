package tmux

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"tty7/cli/tmux/cells"
	"tty7/cli/tmux/format"
)

// A target is what -t or -s names, filled in with the current window and the active pane.
type target struct {
	session *session
	window  *window
	pane    *pane
	// index is the window index that was asked for, which may be free. It is -1 for none.
	index int
}

func (s *session) target() target { return s.current().target() }
func (w *window) target() target  { return w.active().target() }
func (p *pane) target() target {
	return target{p.window.session, p.window, p, p.window.Index}
}

// A level is what a command's target is, which decides what a bare word names.
type level uint8

const (
	aSession level = iota
	aWindow
	aPane
	// anIndex is a place for a window.
	anIndex
)

var errNoCurrent = errors.New("no current target")

// current is what a missing target means: as in tmux, the active pane of the caller's session, or
// else of the session that was made or attached last.
func (r *invocation) current() target {
	if p := r.pane(r.chosen); p != nil {
		return p.target()
	}
	if p := r.pane(r.here); p != nil {
		return p.window.session.target()
	}
	if len(r.sessions) == 0 {
		return target{index: -1}
	}
	return slices.MaxFunc(r.sessions, func(a, b *session) int { return cmp.Compare(a.Activity, b.Activity) }).target()
}

func (r *invocation) target(a args, kind level) (target, error) {
	return r.resolve(a.Get('t'), kind, r.current())
}

// source is the target of -s, which is by default the marked pane.
func (r *invocation) source(a args, kind level) (target, error) {
	if marked := r.pane(r.shared.Marked); marked != nil && a.Get('s') == "" {
		return marked.target(), nil
	}
	return r.resolve(a.Get('s'), kind, r.current())
}

// A spelling is a target's three parts. A part that is not fixed may turn out to name something larger.
type spelling struct {
	session, window, pane  string
	windowFixed, paneFixed bool
}

func spell(text string, kind level) (s spelling) {
	rest := text
	if session, after, found := strings.Cut(text, ":"); found {
		s.session, s.windowFixed, rest = session, true, after
	}
	switch s.window, s.pane, s.paneFixed = strings.Cut(rest, "."); {
	case s.windowFixed || s.paneFixed || strings.HasPrefix(text, "@"):
	case strings.HasPrefix(text, "$") || kind == aSession && !strings.HasPrefix(text, "%"):
		s.session, s.window = text, ""
	case strings.HasPrefix(text, "%") || kind == aPane:
		s.pane, s.window = text, ""
	}
	return s
}

// resolve gives as much of a target as it found, even when it fails.
func (m *model) resolve(text string, kind level, current target) (t target, err error) {
	switch t = current; {
	case text == "~" || text == "{marked}":
		if marked := m.pane(m.shared.Marked); marked != nil {
			return marked.target(), nil
		}
		return target{}, errors.New("no marked target")
	case text == "=" || text == "{mouse}":
		return target{}, errors.New("no mouse target")
	case t.session == nil:
		return t, errNoCurrent
	}
	// A workspace is also found by its own name, whose dot or colon would divide the target.
	for _, named := range m.sessions {
		if rest, found := strings.CutPrefix(strings.TrimPrefix(text, "="), named.alias); found && named.alias != "" && (rest == "" || rest[0] == ':') {
			text = "=" + named.name + cmp.Or(rest, ":")
		}
	}
	s := spell(text, kind)
	if t.index = -1; s.pane != "" && kind == anIndex {
		return target{}, errors.New("can't specify pane here")
	}
	if name := strings.TrimPrefix(s.session, "="); name != "" {
		found := m.findSession(s.session)
		if found == nil {
			return target{}, fmt.Errorf("can't find session: %s", name)
		}
		t = found.target()
		t.index = -1
	}
	within := t
	if name := strings.TrimPrefix(s.window, "="); name != "" {
		var found bool
		if t, found = m.findWindow(within, s.window, kind == anIndex, !s.windowFixed); !found || s.session != "" && t.session != within.session {
			if t = (target{}); s.session != "" {
				t.session = within.session
			}
			return t, fmt.Errorf("can't find window: %s", name)
		}
	}
	if s.pane == "" {
		return t, nil
	}
	p := m.findPane(t.window, s.pane)
	if p != nil && (s.window == "" || p.window == t.window) && (s.session == "" || p.window.session == t.session) {
		return p.target(), nil
	}
	if !s.paneFixed {
		if larger, found := m.findWindow(t, s.pane, false, true); found {
			return larger, nil
		}
	}
	if s.session == "" && s.window == "" {
		t = target{}
	}
	t.pane = nil
	return t, fmt.Errorf("can't find pane: %s", s.pane)
}

// byName picks the one item that has the name, else that starts with it, else that matches it.
// With an = first, only the whole name counts.
func byName[T any](items []*T, name string, nameOf func(*T) string) *T {
	name, exact := strings.CutPrefix(name, "=")
	for _, matches := range []func(string) bool{
		func(own string) bool { return own == name },
		func(own string) bool { return !exact && strings.HasPrefix(own, name) },
		func(own string) bool { return !exact && strings.ContainsAny(name, `*?[\`) && format.Glob(name, own) },
	} {
		switch found := slices.DeleteFunc(slices.Clone(items), func(item *T) bool { return !matches(nameOf(item)) }); len(found) {
		case 0:
		case 1:
			return found[0]
		default:
			return nil
		}
	}
	return nil
}

func (m *model) findSession(name string) *session {
	if id, isID := strings.CutPrefix(strings.TrimPrefix(name, "="), "$"); isID {
		return find(m.sessions, func(s *session) bool { return strconv.Itoa(s.ID) == id })
	}
	return byName(m.sessions, name, func(s *session) string { return s.name })
}

// offset reads +, -, +N and -N, and their names.
func offset(text string) (places int, is bool) {
	switch text {
	case "+", "{next}":
		return 1, true
	case "-", "{previous}":
		return -1, true
	}
	places, err := strconv.Atoi(text)
	return places, err == nil && (text[0] == '+' || text[0] == '-')
}

// findWindow looks in the session of within. With orSession, a name that is not there may be a session's.
func (m *model) findWindow(within target, text string, mayBeFree, orSession bool) (target, bool) {
	s, name := within.session, strings.TrimPrefix(text, "=")
	index, err := cells.Number(name, 0, math.MaxInt32)
	var w *window
	switch places, isOffset := offset(text); {
	case strings.HasPrefix(name, "@"):
		w, orSession = find(m.windows(), func(w *window) bool { return "@"+strconv.Itoa(w.ID) == name }), false
	case isOffset && mayBeFree:
		index = s.current().Index + places
		return target{session: s, window: s.current(), index: index}, index >= 0
	case isOffset:
		w = cycle(s.windows, s.current(), places)
	case text == "!" || text == "{last}":
		w = s.last()
	case text == "^" || text == "{start}":
		w = s.windows[0]
	case text == "$" || text == "{end}":
		w = s.windows[len(s.windows)-1]
	case err == nil && s.windowAt(index) != nil:
		w = s.windowAt(index)
	case err == nil && mayBeFree:
		return target{session: s, index: index}, true
	default:
		w = byName(s.windows, text, m.nameOf)
	}
	if w != nil {
		return w.target(), true
	}
	if s = m.findSession(text); s == nil || !orSession {
		return target{}, false
	}
	t := s.target()
	t.index = -1
	return t, true
}

func (m *model) findPane(w *window, text string) *pane {
	if id, err := strconv.ParseUint(strings.TrimPrefix(text, "%"), 10, 64); err == nil && text[0] == '%' {
		return m.pane(id)
	}
	if places, is := offset(text); is {
		return cycle(w.panes, w.active(), places)
	}
	if index, err := strconv.Atoi(text); err == nil {
		return find(w.panes, func(p *pane) bool { return m.indexOf(p) == index })
	}
	if direction := slices.Index([]string{"{left-of}", "{right-of}", "{up-of}", "{down-of}"}, text); direction >= 0 {
		return w.active().neighbour("LRUD"[direction])
	}
	if text == "!" || text == "{last}" {
		return w.last()
	}
	return w.paneAtEdge(strings.ToLower(strings.Trim(text, "{}")))
}

func (m *model) indexOf(p *pane) int {
	return m.number("pane-base-index", p.window.target()) + slices.Index(p.window.panes, p)
}

// paneAtEdge finds the pane at the top, the bottom-left and so on.
func (w *window) paneAtEdge(where string) *pane {
	edges := []string{"top-left", "top", "top-right", "left", "", "right", "bottom-left", "bottom", "bottom-right"}
	at := slices.Index(edges, where)
	if at < 0 || where == "" {
		return nil
	}
	var point cells.Size
	for axis, third := range [...]int{at % 3, at / 3} {
		point[axis] = min(w.Layout.Size[axis]*third/2, w.Layout.Size[axis]-1)
	}
	return find(w.panes, func(p *pane) bool {
		size, corner := w.place(p.Pane)
		holds := func(axis cells.Axis) bool {
			return point[axis] >= corner[axis] && point[axis] <= corner[axis]+size[axis]
		}
		return (!w.Zoomed || p.Pane == w.Active) && holds(cells.X) && holds(cells.Y)
	})
}

// neighbour is the pane to the Left, Right, Up or Down, going round at an edge. Of several, it is
// the one that was active last.
func (p *pane) neighbour(direction byte) (best *pane) {
	w, along, across := p.window, cells.X, cells.Y
	if direction == 'U' || direction == 'D' {
		along, across = across, along
	}
	own, from := w.place(p.Pane)
	age := func(p *pane) uint { return uint(slices.Index(w.Recent, p.Pane)) } // -1 is the oldest of all
	for _, other := range w.panes {
		size, corner := w.place(other.Pane)
		gap := corner[along] - from[along] - own[along] - 1
		if direction == 'L' || direction == 'U' {
			gap = from[along] - corner[along] - size[along] - 1
		}
		// As in tmux, a pane that starts level with the border after this one counts.
		overlaps := corner[across] <= from[across]+own[across] && corner[across]+size[across] > from[across]
		if other != p && gap%(w.Layout.Size[along]+1) == 0 && overlaps && (best == nil || other.Pane == w.Active || best.Pane != w.Active && age(other) < age(best)) {
			best = other
		}
	}
	return best
}
