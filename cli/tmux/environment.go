package tmux

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"tty7/cli/tmux/format"
	"tty7/internal/wire"
)

// An environment is the group's or a session's.
type environment map[string]variable

type variable struct {
	Value string
	// Removed keeps it from new panes though the global environment has it. Hidden is only for formats.
	Removed, Hidden bool
	// Inherited says that it came from a caller's own environment, so tty7 may drop it from a pane's.
	Inherited bool
}

const environmentKey = "environment"

func inherit(entries []string) environment {
	env := environment{}
	for _, entry := range entries {
		if name, value, found := strings.Cut(entry, "="); found {
			env[name] = variable{Value: value, Inherited: true}
		}
	}
	return env
}

func (env environment) assign(entries []string) {
	for _, entry := range entries {
		if name, value, found := strings.Cut(entry, "="); found && name != "" {
			env[name] = variable{Value: value}
		}
	}
}

func ownerOf(s *session) string {
	if s == nil {
		return ""
	}
	return s.workspace
}

// environmentOf is a session's, or for none the global one.
func (r *invocation) environmentOf(s *session) (environment, error) {
	if r.environments == nil {
		stored, err := r.data(environmentKey)
		if err != nil {
			return nil, err
		}
		r.environments = map[string]environment{}
		for owner, value := range stored {
			var env environment
			if err := msgpack.Unmarshal(value, &env); err != nil {
				return nil, err
			}
			r.environments[owner] = env
		}
	}
	if env := r.environments[ownerOf(s)]; env != nil {
		return env, nil
	}
	return environment{}, nil
}

func (r *invocation) setEnvironmentOf(s *session, env environment) {
	r.environments[ownerOf(s)] = env
	r.putData(ownerOf(s), environmentKey, encode(env))
}

// merged is the global environment with a session's over it.
func (r *invocation) merged(own environment) (environment, error) {
	global, err := r.environmentOf(nil)
	env := environment{}
	maps.Copy(env, global)
	maps.Copy(env, own)
	maps.DeleteFunc(env, func(_ string, v variable) bool { return v.Removed || v.Hidden })
	return env, err
}

func (r *invocation) getenv(s *session, name string) (string, bool) {
	for _, level := range [...]*session{s, nil} {
		if env, _ := r.environmentOf(level); env[name] != (variable{}) {
			return env[name].Value, !env[name].Removed
		}
	}
	return "", false
}

// updated is the caller's values of the variables in update-environment.
func (r *invocation) updated() environment {
	caller, env := inherit(wire.Env(r.Client)), environment{}
	if len(caller) == 0 {
		return env
	}
	for _, pattern := range r.items("update-environment", target{}) {
		found := false
		for name, v := range caller {
			if name == pattern.Value || strings.ContainsAny(pattern.Value, "*?[") && format.Glob(pattern.Value, name) {
				env[name], found = v, true
			}
		}
		if !found {
			env[pattern.Value] = variable{Removed: true}
		}
	}
	return env
}

// chosenEnvironment is the one that -g or -t names.
func (r *invocation) chosenEnvironment(a args) (t target, s *session, env environment, err error) {
	if t, _ = r.target(a, aSession); !a.Has('g') {
		if s = t.session; s == nil {
			return t, nil, nil, noSuch("session", a)
		}
	}
	env, err = r.environmentOf(s)
	return t, s, env, err
}

func (r *invocation) setEnvironment(a args) error {
	name, hasValue := a.Operands[0], len(a.Operands) > 1
	t, s, env, err := r.chosenEnvironment(a)
	switch {
	case name == "":
		return errors.New("empty variable name")
	case strings.Contains(name, "="):
		return errors.New("variable name contains =")
	case err != nil:
		return err
	case a.Has('u') && hasValue:
		return errors.New("can't specify a value with -u")
	case a.Has('r') && hasValue:
		return errors.New("can't specify a value with -r")
	case a.Has('u'):
		delete(env, name)
	case a.Has('r'):
		env[name] = variable{Removed: true, Hidden: env[name].Hidden}
	case !hasValue:
		return errors.New("no value specified")
	case a.Has('F'):
		env[name] = variable{Value: r.expand(a.Operands[1], t), Hidden: a.Has('h')}
	default:
		env[name] = variable{Value: a.Operands[1], Hidden: a.Has('h')}
	}
	r.setEnvironmentOf(s, env)
	return nil
}

func (r *invocation) showEnvironment(a args) error {
	_, _, env, err := r.chosenEnvironment(a)
	if err != nil {
		return err
	}
	names := a.Operands
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(env))
	}
	for _, name := range names {
		switch v, found := env[name]; {
		case !found:
			return fmt.Errorf("unknown variable: %s", name)
		case v.Hidden != a.Has('h'):
		case v.Removed && a.Has('s'):
			r.println("unset " + name + ";")
		case v.Removed:
			r.println("-" + name)
		case a.Has('s'):
			r.println(fmt.Sprintf(`%s="%s"; export %[1]s;`, name, format.Backslash(v.Value, "$`\"\\")))
		default:
			r.println(name + "=" + v.Value)
		}
	}
	return nil
}
