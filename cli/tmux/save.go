package tmux

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/vmihailenco/msgpack/v5"

	"tty7/cli/tmux/cells"
	"tty7/messages"
)

// save makes the server agree with the model. If it will not, the labels stay as they were.
func (r *invocation) save() (err error) {
	if r.stale {
		if r.server, err = ask(r, messages.GetLayout{LabelPrefix: groupKey, Around: r.around}); err != nil {
			return err
		}
	}
	states, trees := statesOf(r.server), map[string]messages.Tree{}
	for _, tree := range r.server.Trees {
		trees[tree.ID] = tree
	}
	var closing []messages.CloseOnExit
	for _, s := range r.sessions {
		if err := unlessGone(r.saveSession(s, trees[s.workspace], states)); err != nil {
			return err
		}
		s.CurrentIndex, s.Windows = s.current().Index, len(s.windows)
		r.put(labelID{s.workspace, stateKey}, s.sessionLabel)
		for _, w := range s.windows {
			w.Order = w.paneIDs()
			r.put(labelID{w.tab, stateKey}, w.windowLabel)
			for _, p := range w.panes {
				if when := r.closeOn(p); when != p.CloseOn {
					p.CloseOn, closing = when, append(closing, messages.CloseOnExit{Pane: p.Pane, When: when})
				}
				r.put(labelID{paneOwner(p.Pane), stateKey}, p.paneLabel)
			}
		}
	}
	if r.shared.Started != 0 {
		r.put(labelID{"", keyOf(sharedKeys, r.group)}, r.shared)
	}
	if len(r.pending.Set)+len(r.pending.Clear) > 0 {
		err = do(r, r.pending)
	}
	// These are last, because a pane whose command has already ended closes at once.
	for _, request := range closing {
		err = cmp.Or(err, unlessGone(do(r, request)))
	}
	return err
}

// closeOn is which exits should close a pane. A pipe's process does that, once it has all the output.
func (m *model) closeOn(p *pane) messages.ExitKind {
	if !p.Made || p.Pipe != 0 {
		return messages.NoExit
	}
	switch remain := m.option("remain-on-exit", p.target()); {
	case p.dead() && !p.closeDue:
		return p.CloseOn
	case remain == "off":
		return messages.AnyExit
	case remain == "failed":
		return messages.SuccessfulExit
	}
	return messages.NoExit
}

func encode[T any](value T) []byte {
	var data bytes.Buffer
	encoder := msgpack.NewEncoder(&data)
	encoder.SetOmitEmpty(true)
	_ = encoder.Encode(value) // Labels hold only plain values.
	return data.Bytes()
}

// put stores a label of the model, if it has changed.
func (m *model) put(id labelID, label any) {
	if value := encode(label); !bytes.Equal(value, m.stored[id]) {
		m.pending.Set = append(m.pending.Set, messages.Label{Owner: id.owner, Key: id.key, Value: value, Secret: true})
	}
}

// putData stores one of the group's labels that are not in the model, or with no value removes it.
func (r *invocation) putData(owner, name string, value []byte) {
	r.pending.Set = append(r.pending.Set, messages.Label{Owner: owner, Key: r.dataKey(name), Value: value, Secret: true})
}

func (r *invocation) dataKey(name string) string { return keyOf(dataKeys, r.group) + name + "/" }

// data is the labels of that name, by owner, with the changes that have yet to be saved.
func (r *invocation) data(name string) (values map[string][]byte, err error) {
	var found messages.Labels
	if r.model == nil || !slices.Contains(r.pending.Clear, keyOf(dataKeys, r.group)) {
		found, err = ask(r, messages.GetLabels{Prefix: r.dataKey(name)})
	}
	if r.model != nil {
		found.Labels = append(found.Labels, r.pending.Set...)
	}
	values = map[string][]byte{}
	for _, label := range found.Labels {
		if label.Key == r.dataKey(name) {
			values[label.Owner] = label.Value
		}
	}
	maps.DeleteFunc(values, func(_ string, value []byte) bool { return len(value) == 0 })
	return values, err
}

func (r *invocation) saveSession(s *session, tree messages.Tree, states map[uint64]messages.PaneState) error {
	tabs, to := slices.Clone(tree.Tabs), 0
	for _, w := range s.windows {
		at := slices.IndexFunc(tabs, func(tab messages.TreeTab) bool { return tab.ID == w.tab })
		if at < 0 {
			continue
		}
		tab := tabs[at]
		var err error
		if at != 0 {
			err = do(r, messages.MoveTab{Tab: w.tab, To: to})
		}
		if err == nil {
			err = r.saveWindow(w, tab, states)
		}
		if err == nil && w.tab == s.Current && orZero(tree.ActiveTab) != w.tab {
			err = do(r, messages.SelectTab{Tab: w.tab})
		}
		if err != nil && !r.changedSince(tab) {
			return err
		}
		tabs, to = slices.Delete(tabs, at, at+1), to+1
	}
	return nil
}

// changedSince reports that a pane of the tab has closed, which excuses a request that failed.
func (r *invocation) changedSince(tab messages.TreeTab) bool {
	return slices.ContainsFunc(tab.Root.Panes(), func(id uint64) bool {
		now, err := ask(r, messages.GetPane{Pane: id})
		return messages.CauseOf(err) == messages.CauseNoPane || err == nil && orZero(now.Tab) != tab.ID
	})
}

func (r *invocation) saveWindow(w *window, tab messages.TreeTab, states map[uint64]messages.PaneState) (err error) {
	if w.name != orZero(tab.Name) {
		if err := do(r, messages.RenameTab{Tab: w.tab, Name: w.name}); err != nil {
			return err
		}
	}
	for _, p := range w.panes {
		size, _ := w.place(p.Pane)
		size = terminalSize(size)
		if now, runs := states[p.Pane]; runs && w.Managed && !w.shown() && size != (cells.Size{now.Cols, now.Rows}) {
			if err := unlessGone(do(r, messages.ResizePane{Pane: p.Pane, Cols: size[cells.X], Rows: size[cells.Y]})); err != nil {
				return err
			}
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(tab.Root.Panes())), slices.Sorted(slices.Values(w.paneIDs()))) {
		return nil // The next invocation follows whatever has just happened.
	}
	if w.rearranged && tab.Root.Split != nil {
		if tab, err = ask(r, messages.SetTree{Tab: w.tab, Root: w.Layout.Tree()}); err != nil {
			return err
		}
	}
	w.Root = tab.Root
	switch moved := cmp.Or(tab.Focus, tab.Root.Panes()[0]) != w.Active; {
	case tab.Zoomed != w.Zoomed || moved && w.Zoomed:
		return do(r, messages.ZoomPane{Pane: w.Active, On: &w.Zoomed})
	case moved:
		return do(r, messages.FocusPane{Pane: w.Active, InTab: true})
	}
	return nil
}
