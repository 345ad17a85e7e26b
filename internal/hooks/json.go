package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"

	"tty7/internal/agent"
)

// handler is one hook in a JSON settings file.
type handler struct {
	Name    string `json:"name,omitempty"`
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
}

// entry is what an event's list holds for one of our hooks.
func (c commands) entry(event agent.Event) any {
	hook := handler{Command: c.line(event)}
	if c.kind.Hooks.Format == agent.CursorJSON {
		return hook
	}
	if hook.Type = "command"; c.kind.Hooks.Named {
		hook.Name = "tty7"
	}
	return struct {
		Hooks []handler `json:"hooks"`
	}{[]handler{hook}}
}

func (c commands) editJSON(text []byte, wanted bool) ([]byte, error) {
	doc, err := parseDocument(text)
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON (%w); mend it and try again", err)
	}
	root := doc.root()
	if root.object == nil {
		return nil, errors.New("it does not hold a JSON object; mend it and try again")
	}
	var missing []agent.Binding
	if wanted {
		missing = slices.Clone(c.kind.Hooks.Events)
	}
	events, at := root.child("hooks")
	switch {
	case c.flat:
		events = root
	case at < 0 && !wanted:
		return text, nil
	case at < 0:
		events, at = root.add("hooks", struct{}{}), root.size()-1
	case events.object == nil:
		return nil, errors.New(`its "hooks" is not an object; mend it and try again`)
	}

	changed, emptied := false, false
	for i := events.size() - 1; i >= 0; i-- {
		swept, gone := c.sweep(events.at(i), events.name(i), &missing)
		if changed = changed || swept; gone {
			emptied = events.remove(i)
		}
	}
	for _, binding := range missing {
		list, at := events.child(binding.Name)
		if at < 0 {
			list = events.add(binding.Name, []handler{})
		} else if list.array == nil {
			return nil, fmt.Errorf("its hook %q is not a list; mend it and try again", binding.Name)
		}
		list.add("", c.entry(binding.Event))
		changed, emptied = true, false
	}
	_, version := root.child("version")
	if c.kind.Hooks.Format == agent.CursorJSON && wanted && version < 0 {
		root.add("version", 1)
		changed = true
	}
	if emptied && !c.flat {
		// A version that follows the hooks and nothing else is the one that was added above.
		if at == 0 && version == 1 && root.size() == 2 {
			root.remove(version)
		}
		if root.remove(at) {
			return doc.withoutRoot(), nil
		}
	}
	if emptied && c.flat {
		return doc.withoutRoot(), nil
	}
	if !changed {
		return text, nil
	}
	return doc.pack(), nil
}

// editFlat is for Droid's own files. It reads no outer "hooks" there, so any of ours under one are taken out.
func (c commands) editFlat(text []byte, wanted bool) ([]byte, error) {
	text, err := c.editJSON(text, false)
	if err != nil {
		return nil, err
	}
	c.flat = true
	return c.editJSON(text, wanted)
}

// switchedOff names the setting, if an agent's files have one, that keeps every hook from running.
func switchedOff(kind agent.Kind, targets []target) string {
	if kind.Hooks.Format == agent.CopilotFile {
		home := filepath.Dir(filepath.Dir(targets[0].path))
		targets = []target{{path: filepath.Join(home, "settings.json")}, {path: filepath.Join(home, "config.json")}}
	}
	for _, t := range targets {
		text, _ := read(t.path)
		doc, err := parseDocument(bytes.TrimPrefix(text, []byte(byteOrderMark)))
		if err != nil {
			continue
		}
		config, _ := doc.root().child("hooksConfig")
		switch {
		case doc.root().holds("disableAllHooks", 't'):
			return `"disableAllHooks": true in ` + t.path
		case config.holds("enabled", 'f'):
			return `"enabled": false under "hooksConfig" in ` + t.path
		}
	}
	return ""
}

// sweep goes through one event's list. It updates our hook in place if that is
// among the missing, since Codex trusts hooks by position, and takes out any other
// of ours. gone says that the list is left empty and was not the user's.
func (c commands) sweep(list container, event string, missing *[]agent.Binding) (changed, gone bool) {
	if list.array == nil {
		return false, false
	}
	for i := list.size() - 1; i >= 0; i-- {
		item, drop := list.at(i), false
		if group, at := item.child("hooks"); at >= 0 {
			var swept bool
			swept, drop = c.sweep(group, event, missing)
			changed = changed || swept
		} else if command := item.text("command"); command != nil && c.owns(command.Value.(hujson.Literal).String()) {
			want := slices.IndexFunc(*missing, func(b agent.Binding) bool { return b.Name == event })
			if drop = want < 0; !drop {
				if line := c.line((*missing)[want].Event); line != command.Value.(hujson.Literal).String() {
					command.Value, changed = hujson.Literal(encode(line, "", "")), true
				}
				*missing = slices.Delete(*missing, want, want+1)
			}
		}
		if drop {
			changed, gone = true, list.remove(i)
		}
	}
	return changed, gone
}

// document is a settings file with every comment and space in place.
type document struct {
	value  hujson.Value
	layout layout
}

func parseDocument(text []byte) (*document, error) {
	doc := &document{layout: layout{eol: lineEnding(text), indent: "  "}}
	// The newline, which pack takes off again, ends a comment on the last line.
	value, err := hujson.Parse(slices.Concat(text, []byte("\n")))
	if err == nil {
		doc.value = value
		if root := doc.root(); root.size() > 0 {
			if _, margin := cutMargin(*root.before(0)); len(margin) > len(doc.layout.eol) {
				doc.layout.indent = string(bytes.TrimLeft(margin, "\r\n"))
			}
		}
		return doc, nil
	}
	if !hujson.Extra(slices.Concat(text, []byte("\n"))).IsValid() {
		return nil, err
	}
	doc.value = hujson.Value{Value: &hujson.Object{}, AfterExtra: hujson.Extra(doc.layout.eol + "\n")}
	doc.layout.fresh = true
	if text != nil {
		doc.value.BeforeExtra = slices.Concat(text, []byte(usersMark+doc.layout.eol))
	}
	return doc, nil
}

func (d *document) root() container { return d.layout.open(&d.value) }

func (d *document) pack() []byte { return bytes.TrimSuffix(d.value.Pack(), []byte("\n")) }

// withoutRoot is the file once its object, which held only our hooks, is gone.
func (d *document) withoutRoot() []byte {
	head, _ := cutMargin(d.value.BeforeExtra)
	if original, marked := bytes.CutSuffix(head, []byte(usersMark)); marked && d.value.AfterExtra.IsStandard() {
		return original
	}
	if d.value.BeforeExtra.IsStandard() && d.value.AfterExtra.IsStandard() {
		return nil
	}
	return d.pack()
}
