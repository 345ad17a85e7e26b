package tmux

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"tty7/cli/tmux/options"
)

// levels is where a format looks for an option, nearest first.
func (m *model) levels(t target) []options.Values {
	levels := []options.Values{m.shared.Server, nil, nil, m.shared.Window, nil, m.shared.Session}
	if t.pane != nil {
		levels[1] = t.pane.Options
	}
	if t.window != nil {
		levels[2] = t.window.Options
	}
	if t.session != nil {
		levels[4] = t.session.Options
	}
	return levels
}

func (m *model) items(name string, t target) options.Items {
	ref, _ := options.Find(name)
	items, _ := ref.In(m.levels(t)...)
	return items
}

func (m *model) option(name string, t target) string { return m.items(name, t).String() }

func (m *model) number(name string, t target) int {
	n, _ := strconv.Atoi(m.option(name, t))
	return n
}

// An optionLevel is the set of options that a command's flags name.
type optionLevel struct {
	values *options.Values
	scope  options.Scope
	// A global level has every option's default. Any other inherits from its parents.
	global  bool
	parents []options.Values
}

// levelFor goes by the option's own scope, or for a user's option or none by the flags.
func (r *invocation) levelFor(a args, t target, own options.Scope, forWindow bool) (optionLevel, error) {
	scope := own
	switch {
	case own == options.Pane && !a.Has('p'):
		scope = options.Window
	case own != options.User:
	case a.Has('s'):
		scope = options.Server
	case a.Has('p'):
		scope = options.Pane
	case a.Has('w') || forWindow:
		scope = options.Window
	default:
		scope = options.Session
	}
	missing := "pane"
	switch shared := &r.shared; {
	case scope == options.Server:
		return optionLevel{&shared.Server, scope, true, nil}, nil
	case scope == options.Session && a.Has('g'):
		return optionLevel{&shared.Session, scope, true, nil}, nil
	case scope == options.Window && a.Has('g'):
		return optionLevel{&shared.Window, scope, true, nil}, nil
	case scope == options.Session && t.session != nil:
		return optionLevel{&t.session.Options, scope, false, []options.Values{shared.Session}}, nil
	case scope == options.Window && t.window != nil:
		return optionLevel{&t.window.Options, scope, false, []options.Values{shared.Window}}, nil
	case scope == options.Pane && t.pane != nil:
		return optionLevel{&t.pane.Options, scope, false, []options.Values{t.window.Options, shared.Window}}, nil
	case scope == options.Session:
		missing = "session"
	case scope == options.Window:
		missing = "window"
	}
	return optionLevel{}, noSuch(missing, a)
}

func noSuch(what string, a args) error {
	if a.Has('t') {
		return fmt.Errorf("no such %s: %s", what, a.Get('t'))
	}
	return errors.New("no current " + what)
}

// own is the option's value at this very level.
func (l optionLevel) own(ref options.Ref) (options.Items, bool) {
	if l.global {
		return ref.In(*l.values)
	}
	items, found := (*l.values)[ref.Name]
	return items, found
}

// namedOption finds the option that a command's first operand names, if there is one, and its level.
func (r *invocation) namedOption(a args, forWindow bool) (t target, ref options.Ref, at optionLevel, err error) {
	kind := aPane
	if forWindow {
		kind = aWindow
	}
	if t, _ = r.target(a, kind); len(a.Operands) > 0 {
		ref, err = options.Find(r.expand(a.Operands[0], t))
	}
	if err == nil {
		at, err = r.levelFor(a, t, ref.Scope, forWindow)
	}
	return t, ref, at, err
}

func quietly(a args, err error) error {
	if a.Has('q') {
		return nil
	}
	return err
}

func setOption(forWindow bool) func(*invocation, args) error {
	return func(r *invocation, a args) error {
		t, ref, at, err := r.namedOption(a, forWindow)
		if err != nil {
			return quietly(a, err)
		}
		before, isSet := at.own(ref)
		switch unsets := a.Has('u') || a.Has('U'); {
		case unsets && ref.Index >= 0:
			if isSet {
				setItems(at.values, ref.Name, ref.Without(before))
			}
		case unsets:
			if delete(*at.values, ref.Name); a.Has('U') && at.scope == options.Window && t.window != nil {
				for _, p := range t.window.panes {
					delete(p.Options, ref.Name)
				}
			}
		case a.Has('o') && isSet:
			return quietly(a, fmt.Errorf("already set: %s", a.Operands[0]))
		default:
			var value *string
			if len(a.Operands) == 1 {
				before, _ = ref.In(append([]options.Values{*at.values}, at.parents...)...)
			} else if value = &a.Operands[1]; a.Has('F') {
				value = new(r.expand(*value, t))
			}
			after, err := ref.Assign(before, value, a.Has('a'))
			if err != nil {
				return err
			}
			if ref.Name == "automatic-rename" && !at.global {
				// The name stays as it is now, or else follows the program from now on.
				if t.window.Name = r.nameOf(t.window); after.String() == "on" {
					t.window.name = ""
				}
			}
			setItems(at.values, ref.Name, after)
		}
		return nil
	}
}

func showOptions(forWindow bool) func(*invocation, args) error {
	return func(r *invocation, a args) error {
		_, named, at, err := r.namedOption(a, forWindow)
		if err != nil {
			return quietly(a, err)
		}
		refs := []options.Ref{named}
		if len(a.Operands) == 0 {
			refs = options.Listed(*at.values, at.scope)
		}
		for _, ref := range refs {
			items, found := at.own(ref)
			mark := ""
			if !found && a.Has('A') {
				items, found = ref.In(at.parents...)
				mark = "*"
			}
			if !found && ref.Scope == options.User {
				return quietly(a, fmt.Errorf("invalid option: %s", cmp.Or(a.Operand(0), ref.Name)))
			}
			if found {
				for _, line := range ref.Show(items, mark, a.Has('v')) {
					r.println(line)
				}
			}
		}
		return nil
	}
}
