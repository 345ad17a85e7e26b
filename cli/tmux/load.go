package tmux

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"tty7/cli/tmux/cells"
	"tty7/cli/tmux/options"
	"tty7/internal/config"
	"tty7/internal/host"
	"tty7/internal/wire"
	"tty7/messages"
)

// The keys of labels, whose 1 is the version of their format. Every label but a workspace's group is
// secret, since options, commands and buffers may hold secrets, and since tmux too forgets all at a stop.
const (
	// modelKeys is the prefix of those that every invocation loads.
	modelKeys = "tmux1:"
	groupKey  = modelKeys + "group"
	stateKey  = modelKeys + "state"
	// sharedKeys and dataKeys are followed by a group's name. The latter are fetched one at a time.
	sharedKeys = modelKeys + "shared/"
	dataKeys   = "tmux1-data/"
)

// abandonedAfter is how long a group may have no session before its labels go. It covers a start.
const abandonedAfter = time.Minute

type labelID struct{ owner, key string }

func keyOf(prefix, group string) string { return prefix + url.PathEscape(group) + "/" }

func paneOwner(id uint64) string { return strconv.FormatUint(id, 10) }

// load takes the lock and builds the model.
func (r *invocation) load(around uint64) error {
	lock, err := os.OpenFile(filepath.Join(r.Client.Dir.Private(), "tmux.lock"), os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return err
	}
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX)
	}
	var m *model
	if err == nil && around != 0 {
		// Whatever is amiss with the pane, the whole layout tells it better.
		if m, _ = r.fetch(around); m != nil && (len(m.sessions) == 0 || m.shared.Started == 0) {
			m = nil
		}
	}
	if err == nil && m == nil {
		m, err = r.fetch(0)
	}
	if err != nil {
		_ = lock.Close()
		return err
	}
	r.model, r.lock = m, lock
	return nil
}

func (r *invocation) fetch(around uint64) (*model, error) {
	layout, err := ask(r, messages.GetLayout{LabelPrefix: modelKeys, Around: around})
	if err != nil {
		return nil, err
	}
	m := build(layout, r.group)
	m.automaticName = r.nameByFormat
	if m.around = around; around == 0 {
		m.forgetAbandoned(r.group)
	}
	return m, nil
}

// build makes a group's model from the labels, and then follows what has happened without them:
// panes that have closed, and whatever tty7's own verbs and window have done.
func build(layout messages.Layout, group string) *model {
	m := &model{server: layout, stored: map[labelID][]byte{}, facts: map[uint64]messages.Pane{}, screens: map[uint64]messages.Rows{}}
	for _, label := range layout.Labels {
		m.stored[labelID{label.Owner, label.Key}] = label.Value
	}
	m.decode(labelID{"", keyOf(sharedKeys, group)}, &m.shared)
	m.shared.Clients = slices.DeleteFunc(m.shared.Clients, func(c controlClient) bool { return !isRunning(c.Pid) })
	states := statesOf(layout)
	for _, tree := range layout.Trees {
		s := &session{workspace: tree.ID, name: cmp.Or(orZero(tree.Name), tree.ID[:8]), holder: layout.Holders[tree.ID]}
		var own string
		if own, s.made = m.groupOf(tree); own != group {
			continue
		}
		if !runs(tree, states) {
			if s.made {
				m.stopped = append(m.stopped, tree)
			}
			continue
		}
		if !m.decode(labelID{tree.ID, stateKey}, &s.sessionLabel) {
			since := time.Unix(tree.LastActive, 0).UnixNano()
			s.sessionLabel = sessionLabel{ID: -1, Created: since, Activity: since}
		}
		for _, tab := range tree.Tabs {
			s.windows = append(s.windows, m.buildWindow(s, tab, states))
		}
		m.followTabs(s, orZero(tree.ActiveTab))
		m.sessions = append(m.sessions, s)
	}
	number(m.sessions, &m.shared.NextSession, func(s *session) *int { return &s.ID })
	number(m.windows(), &m.shared.NextWindow, func(w *window) *int { return &w.ID })
	m.nameSessions()
	m.sortSessions()
	return m
}

func orZero[T any](value *T) T { return *cmp.Or(value, new(T)) }

func statesOf(layout messages.Layout) map[uint64]messages.PaneState {
	states := make(map[uint64]messages.PaneState, len(layout.Panes))
	for _, state := range layout.Panes {
		states[state.Pane] = state
	}
	return states
}

// runs reports that a workspace has a pane that is not stopped.
func runs(tree messages.Tree, states map[uint64]messages.PaneState) bool {
	return slices.ContainsFunc(tree.Tabs, func(tab messages.TreeTab) bool {
		return slices.ContainsFunc(tab.Root.Panes(), func(id uint64) bool { return states[id].Pane != 0 })
	})
}

func isRunning(pid int) bool { return pid > 0 && syscall.Kill(pid, 0) == nil }

func (m *model) groupOf(tree messages.Tree) (group string, made bool) {
	label, made := m.stored[labelID{tree.ID, groupKey}]
	return cmp.Or(string(label), host.DefaultTmuxGroup), made
}

func (m *model) decode(id labelID, into any) bool {
	stored, found := m.stored[id]
	return found && msgpack.Unmarshal(stored, into) == nil
}

// number gives a fresh id to each item that has none, or has another's.
func number[T any](items []T, next *int, idOf func(T) *int) {
	for _, item := range items {
		*next = max(*next, *idOf(item)+1)
	}
	taken := map[int]bool{-1: true}
	for _, item := range items {
		id := idOf(item)
		if taken[*id] {
			*id, *next = *next, *next+1
		}
		taken[*id] = true
	}
}

// followTabs makes the indexes and the current window agree with the workspace.
func (m *model) followTabs(s *session, active string) {
	base, highest := m.number("base-index", target{session: s}), -1
	var indexes []int
	for _, w := range s.windows {
		if w.ID >= 0 {
			indexes, highest = append(indexes, w.Index), max(highest, w.Index)
		}
	}
	slices.Sort(indexes)
	for indexes = slices.Compact(indexes); len(indexes) < len(s.windows); highest++ {
		highest = max(highest, base-1)
		indexes = append(indexes, highest+1)
	}
	for i, w := range s.windows {
		w.Index = indexes[i]
	}
	closed := s.Current != "" && s.current() == nil
	s.Recent = slices.DeleteFunc(s.Recent, func(tab string) bool { return s.window(tab) == nil })
	if closed {
		before := s.windows[len(s.windows)-1]
		for _, w := range s.windows {
			if w.Index < s.CurrentIndex {
				before = w
			}
		}
		s.selectWindow(cmp.Or(s.last(), before))
	} else {
		s.selectWindow(cmp.Or(s.window(active), s.windows[0]))
	}
	if len(s.windows) < s.Windows {
		m.closedWindow(s)
	}
}

func (m *model) closedWindow(s *session) {
	if t := (target{session: s}); m.option("renumber-windows", t) == "on" {
		s.renumber(m.number("base-index", t))
	}
}

func (m *model) buildWindow(s *session, tab messages.TreeTab, states map[uint64]messages.PaneState) *window {
	w := &window{session: s, tab: tab.ID, name: orZero(tab.Name)}
	known := m.decode(labelID{tab.ID, stateKey}, &w.windowLabel)
	if !known {
		w.windowLabel = windowLabel{ID: -1}
	}
	held := tab.Root.Panes()
	added := slices.DeleteFunc(slices.Clone(held), func(id uint64) bool { return slices.Contains(w.Order, id) })
	untouched := known && len(added) == 0
	for _, id := range slices.Concat(w.Order, added) {
		p := &pane{window: w, PaneState: states[id]}
		m.decode(labelID{paneOwner(id), stateKey}, &p.paneLabel)
		if !isRunning(p.Pipe) {
			p.Pipe, p.PipeKey = 0, ""
		}
		if untouched && p.Pane != 0 && slices.Contains(held, id) {
			size, _ := w.place(id)
			untouched = terminalSize(size) == cells.Size{p.Cols, p.Rows}
		}
		p.Pane, w.panes = id, append(w.panes, p)
	}
	untouched = untouched && (len(held) < len(w.Order) || reflect.DeepEqual(w.Root, tab.Root))
	managed := w.Managed
	for _, p := range w.panes {
		if !slices.Contains(held, p.Pane) {
			w.remove(p)
		}
	}
	// A closed pane's room goes where tmux would give it, unless something else arranges the tab.
	w.Managed, w.rearranged = managed, w.rearranged && untouched && managed && s.holder == ""
	if !w.rearranged && (!untouched || len(held) < len(w.Order)) {
		w.followTree(tab)
	}
	if focus := w.pane(tab.Focus); focus != nil {
		w.selectPane(focus)
	} else if w.active() == nil {
		w.Active = held[0]
	}
	w.Root, w.Zoomed = tab.Root, tab.Zoomed
	return w
}

// followTree takes the layout from the panes' real sizes if they add up, and else from the tab's ratios.
func (w *window) followTree(tab messages.TreeTab) {
	measured := cells.Measure(tab.Root, func(id uint64) cells.Size { return cells.Size{w.pane(id).Cols, w.pane(id).Rows} })
	if measured.Valid() {
		w.Layout = measured
	} else {
		first := cmp.Or(w.pane(tab.Focus), w.panes[0])
		size := cells.Size{first.Cols, first.Rows}
		if w.Layout != nil && !tab.Zoomed {
			size = w.Layout.Size
		}
		w.Layout = cells.Fit(tab.Root, size)
	}
	if !reflect.DeepEqual(w.Root, tab.Root) {
		held := tab.Root.Panes()
		slices.SortFunc(w.panes, func(a, b *pane) int { return slices.Index(held, a.Pane) - slices.Index(held, b.Pane) })
	}
}

// terminalSize is the nearest size that a pane can have.
func terminalSize(size cells.Size) cells.Size {
	return cells.Size{min(max(size[cells.X], config.MinCols), config.MaxCols), min(max(size[cells.Y], config.MinRows), config.MaxRows)}
}

// forgetAbandoned removes the labels of other groups that have ended.
func (m *model) forgetAbandoned(own string) {
	inUse := map[string]bool{keyOf(sharedKeys, own): true}
	for _, tree := range m.server.Trees {
		group, _ := m.groupOf(tree)
		inUse[keyOf(sharedKeys, group)] = true
	}
	for id := range m.stored {
		name, isShared := strings.CutPrefix(id.key, sharedKeys)
		var other groupLabel
		if isShared && !inUse[id.key] && m.decode(id, &other) && other.Server["exit-empty"].String() != "off" &&
			time.Since(time.Unix(0, other.Started)) > abandonedAfter {
			m.pending.Clear = append(m.pending.Clear, id.key, dataKeys+name)
		}
	}
}

// begin starts the group afresh, with the caller's environment and configuration.
func (r *invocation) begin() {
	if len(r.sessions) == 0 {
		r.shared = groupLabel{}
	}
	r.started, r.shared.Started = true, time.Now().UnixNano()
	r.pending.Clear = append(r.pending.Clear, keyOf(dataKeys, r.group))
	r.environments = map[string]environment{}
	r.setEnvironmentOf(nil, inherit(wire.Env(r.Client)))
	if shell := os.Getenv("SHELL"); r.Client.Machine == "" && shell != "" {
		set(&r.shared.Session, "default-shell", shell)
	}
	r.configure()
}

func set(level *options.Values, name, value string) {
	setItems(level, name, options.Items{{Value: value}})
}

func setItems(level *options.Values, name string, items options.Items) {
	if *level == nil {
		*level = options.Values{}
	}
	(*level)[name] = items
}
