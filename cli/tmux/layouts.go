package tmux

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tty7/cli/tmux/cells"
)

func (r *invocation) selectLayout(a args) error {
	t, err := r.target(a, aPane)
	if err != nil {
		return err
	}
	w, name := t.window, a.Operand(0)
	before := w.Layout.String()
	w.rearrange()
	switch {
	case a.Has('n'):
		r.stepPreset(w, 1)
	case a.Has('p'):
		r.stepPreset(w, -1)
	case a.Has('E'):
		w.Layout.Spread(t.pane.Pane)
	case a.Has('o'):
		err = w.restore(cmp.Or(name, w.Before, before))
	case len(a.Operands) == 0:
		r.applyPreset(w, w.Preset)
	case presetNamed(name) != "":
		r.applyPreset(w, presetNamed(name))
	default:
		err = w.restore(name)
	}
	if err == nil {
		w.Before = before
	}
	return err
}

// presetNamed takes a name or a unique prefix of one.
func presetNamed(name string) string {
	matches := slices.DeleteFunc(slices.Clone(cells.Presets[:]), func(preset string) bool { return !strings.HasPrefix(preset, name) })
	if len(matches) == 1 || slices.Contains(matches, name) {
		return matches[0]
	}
	return ""
}

func stepLayout(places int) func(*invocation, args) error {
	return func(r *invocation, a args) error {
		t, err := r.target(a, aWindow)
		if err == nil {
			t.window.Before = t.window.Layout.String()
			t.window.rearrange()
			r.stepPreset(t.window, places)
		}
		return err
	}
}

func (m *model) stepPreset(w *window, places int) {
	if w.Preset == "" && places < 0 {
		w.Preset = cells.Presets[0]
	}
	m.applyPreset(w, cycle(cells.Presets[:], w.Preset, places))
}

func (m *model) applyPreset(w *window, name string) {
	if w.Preset = name; name != "" && len(w.panes) > 1 {
		w.Layout = cells.Preset(name, w.paneIDs(), w.Layout.Size, func(option string) string { return m.option(option, w.target()) })
	}
}

// restore takes a layout as #{window_layout} gives it.
func (w *window) restore(text string) error {
	layout, err := cells.Parse(text)
	if err == nil {
		err = layout.Assign(w.paneIDs())
	}
	if err != nil {
		return fmt.Errorf("%w: %s", err, text)
	}
	if w.Manual != (cells.Size{}) {
		layout.Resize(w.Manual)
	}
	w.Layout = layout
	return nil
}
