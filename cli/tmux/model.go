package tmux

import (
	"cmp"
	"slices"

	"tty7/cli/tmux/cells"
	"tty7/cli/tmux/options"
	"tty7/internal/split"
	"tty7/messages"
)

// A model is one group's sessions. The structs whose names end in Label are stored by field name, so
// a field may be added, and none may be renamed or change its meaning.
type model struct {
	shared   groupLabel
	sessions []*session
	// stopped are the workspaces that were made through the group and run nothing.
	stopped []messages.Tree
	// around is set if the model has only the session of that pane.
	around uint64

	// server is the layout as the server last gave it, and stale says that a request has changed it since.
	server messages.Layout
	stale  bool
	// stored has the labels as they were loaded, and pending the changes to those that are not in the model.
	stored  map[labelID][]byte
	pending messages.SetLabels

	// automaticName needs the server, which targets and their tests otherwise do without.
	automaticName func(*window) string
	// facts, screens and environments are fetched when they are first needed.
	facts        map[uint64]messages.Pane
	screens      map[uint64]messages.Rows
	environments map[string]environment
}

type groupLabel struct {
	// Started is zero until the group is first used. Times are in nanoseconds since 1970.
	Started                             int64
	NextSession, NextWindow, NextBuffer int
	// Server holds the server options, and the others the global ones.
	Server, Session, Window options.Values
	Marked                  uint64
	// Buffers has the newest first.
	Buffers []buffer
	Clients []controlClient
	// Mistakes are those of the configuration files and of pipes. As in tmux, the first client to attach is told.
	Mistakes     []string
	MistakesTold bool
}

type session struct {
	sessionLabel
	workspace, name string
	// alias is the workspace's own name, if no session could have that.
	alias string
	// made says that it was made through the group. holder names the tty7 window that shows it.
	made    bool
	holder  string
	windows []*window
}

type sessionLabel struct {
	ID                int
	Created, Activity int64
	Path              string
	// Current is a tab, and Recent are those that were current before, the latest first.
	Current string
	Recent  []string
	// CurrentIndex and Windows are what must be known of the windows as they were, once some have closed.
	CurrentIndex, Windows int
	Options               options.Values
}

type window struct {
	windowLabel
	session *session
	// name is the tab's, which is empty unless someone has given one.
	tab, name string
	panes     []*pane
	// rearranged says that the tab's tree has yet to follow Layout.
	rearranged bool
	// naming is set while automatic-rename-format is expanded, which may itself ask for the name.
	naming bool
}

type windowLabel struct {
	ID, Index int
	// Name is shown if the tab has none and automatic-rename is off.
	Name   string
	Layout *cells.Cell
	// Manual is what resize-window asked for, which a layout does not override.
	Manual cells.Size
	// Root is the tab's tree when Layout last agreed with it.
	Root split.Node
	// Managed says that the panes are given Layout's sizes. A tab that tmux has never arranged keeps its own.
	Managed bool
	// Order is that of the panes' indexes.
	Order []uint64
	// Active and Recent are as Current and Recent of a session.
	Active uint64
	Recent []uint64
	Zoomed bool
	// Unfitted was made by split-window -Z. As in tmux, it has the whole window's size until the zoom ends.
	Unfitted uint64
	// Preset is the last one chosen, and Before is the layout that select-layout -o brings back.
	Preset, Before string
	Options        options.Values
}

type pane struct {
	paneLabel
	messages.PaneState
	window *window
	// closeDue says that it ended while a pipe kept it open.
	closeDue bool
}

type paneLabel struct {
	// Made says that a tmux command started it, so that it closes as remain-on-exit says.
	// CloseOn is what the server has been told about that.
	Made    bool
	CloseOn messages.ExitKind
	Command []string
	Path    string
	// Title holds until the program's own title is no longer TitleOver.
	Title     *string
	TitleOver string
	// Cleared is the cursor of the last clear-history.
	Cleared  int64
	InputOff bool
	// Pipe is the process that pipe-pane left, and PipeKey the label by which it is stopped.
	Pipe    int
	PipeKey string
	Options options.Values
}

func without[T comparable](list []T, gone T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return item == gone })
}

// find is the first item that is wanted, or nil.
func find[T any](list []*T, wanted func(*T) bool) *T {
	if at := slices.IndexFunc(list, wanted); at >= 0 {
		return list[at]
	}
	return nil
}

// cycle is the item so many places on from another, going round.
func cycle[T comparable](list []T, from T, places int) T {
	return list[((slices.Index(list, from)+places)%len(list)+len(list))%len(list)]
}

func (m *model) sessionNamed(name string) *session {
	return find(m.sessions, func(s *session) bool { return s.name == name })
}

func (m *model) windows() (all []*window) {
	for _, s := range m.sessions {
		all = append(all, s.windows...)
	}
	return all
}

func (m *model) pane(id uint64) *pane {
	for _, w := range m.windows() {
		if p := w.pane(id); p != nil {
			return p
		}
	}
	return nil
}

func (m *model) sortSessions() {
	slices.SortStableFunc(m.sessions, func(a, b *session) int { return cmp.Compare(a.name, b.name) })
}

func (s *session) window(tab string) *window {
	return find(s.windows, func(w *window) bool { return w.tab == tab })
}

func (s *session) windowAt(index int) *window {
	return find(s.windows, func(w *window) bool { return w.Index == index })
}

func (s *session) current() *window { return s.window(s.Current) }

func (s *session) last() *window {
	if len(s.Recent) == 0 {
		return nil
	}
	return s.window(s.Recent[0])
}

func (s *session) selectWindow(w *window) {
	if s.Current == w.tab {
		return
	}
	if s.Recent = without(s.Recent, w.tab); s.current() != nil {
		s.Recent = slices.Insert(s.Recent, 0, s.Current)
	}
	s.Current = w.tab
}

func (s *session) add(w *window, index int) {
	w.session, w.Index = s, index
	s.windows = append(s.windows, w)
	s.sortWindows()
}

func (s *session) sortWindows() {
	slices.SortStableFunc(s.windows, func(a, b *window) int { return a.Index - b.Index })
}

// remove passes the selection to the last window, or else to the one before.
func (s *session) remove(w *window) {
	if s.Current == w.tab {
		s.selectWindow(cmp.Or(s.last(), cycle(s.windows, w, -1)))
	}
	s.windows, s.Recent = without(s.windows, w), without(s.Recent, w.tab)
}

func (s *session) freeIndex(from int) int {
	for s.windowAt(from) != nil {
		from++
	}
	return from
}

// makeRoom frees an index, by moving up the windows from there to the next gap.
func (s *session) makeRoom(index int) {
	for free := s.freeIndex(index); free > index; free-- {
		s.windowAt(free-1).Index++
	}
}

func (s *session) renumber(from int) {
	for i, w := range s.windows {
		w.Index = from + i
	}
}

func (w *window) pane(id uint64) *pane {
	return find(w.panes, func(p *pane) bool { return p.Pane == id })
}

func (w *window) active() *pane { return w.pane(w.Active) }

func (w *window) last() *pane {
	if len(w.Recent) == 0 {
		return nil
	}
	return w.pane(w.Recent[0])
}

func (w *window) paneIDs() (ids []uint64) {
	for _, p := range w.panes {
		ids = append(ids, p.Pane)
	}
	return ids
}

func (w *window) selectPane(p *pane) {
	if w.Active == p.Pane {
		return
	}
	if w.Recent = without(w.Recent, p.Pane); w.active() != nil {
		w.Recent = slices.Insert(w.Recent, 0, w.Active)
	}
	w.Active = p.Pane
}

// remove passes the selection to the last pane, or else to a neighbour, and its room to another.
func (w *window) remove(p *pane) {
	at := slices.Index(w.panes, p)
	if w.panes = without(w.panes, p); w.Active == p.Pane && len(w.panes) > 0 {
		w.selectPane(cmp.Or(w.last(), w.panes[max(0, at-1)]))
	}
	w.Recent = without(w.Recent, p.Pane)
	w.Layout.Remove(p.Pane)
	w.rearrange()
}

// rearrange follows any change to Layout.
func (w *window) rearrange() { w.rearranged, w.Managed, w.Zoomed, w.Unfitted = true, true, false, 0 }

// shown reports that a tty7 window has the tab on show, and so decides its panes' sizes.
func (w *window) shown() bool { return w.session.holder != "" && w.session.Current == w.tab }

// visible is the layout with the zoom.
func (w *window) visible() *cells.Cell {
	if w.Zoomed {
		return cells.Leaf(w.Active, w.Layout.Size)
	}
	return w.Layout
}

// place is a pane's size and corner by the layout.
func (w *window) place(id uint64) (size, corner cells.Size) {
	if w.Zoomed && (id == w.Active || id == w.Unfitted) {
		return w.Layout.Size, cells.Size{}
	}
	cell, corner := w.Layout.Find(id)
	return cell.Size, corner
}

// size is what the pane has, or is about to be given.
func (p *pane) size() cells.Size {
	if w := p.window; w.Managed && !w.shown() || w.rearranged || p.Cols == 0 {
		size, _ := w.place(p.Pane)
		return size
	}
	return cells.Size{p.Cols, p.Rows}
}

func (p *pane) dead() bool { return !p.Live }
