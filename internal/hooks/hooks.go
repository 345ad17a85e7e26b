// Package hooks installs the commands through which agents report their status.
//
// Most of the files are the user's own. An edit touches only tty7's entries,
// uninstalling gives back the same bytes, and a file that does not parse is left
// alone. A file's state is never worked out separately: it is installed if
// installing would change nothing, and not installed if uninstalling would not.
package hooks

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tty7/internal/agent"
)

// Account is the user whose agents are meant.
type Account struct {
	Env     []string // gives HOME, PATH and the agents' own overrides
	Program string   // the absolute path of tty7
}

// edit turns a file's bytes into those with exactly the wanted hooks. Nil bytes are a file that does not exist.
type edit func(text []byte, wanted bool) ([]byte, error)

// target is one file that takes part in an agent's hooks.
type target struct {
	path     string
	edit     edit
	shadowed bool // the agent ignores it, so hooks are only ever taken out
	ownDirs  int  // how many of the directories above it go with it, if empty
}

// Status reads the state of an agent's hooks.
func (a Account) Status(kind agent.Kind) agent.HookStatus {
	status := agent.HookStatus{Agent: kind.Slug, State: agent.HooksNotInstalled}
	targets, err := a.targets(kind)
	if err != nil {
		return failed(status, err)
	}
	status.Path = targets[0].path
	current, present := true, false
	for _, t := range targets {
		install, err := t.plan(true)
		if err != nil {
			return failed(status, err)
		}
		uninstall, err := t.plan(false)
		if err != nil {
			return failed(status, err)
		}
		current, present = current && !install.differs(), present || uninstall.differs()
	}
	if current {
		status.State = agent.HooksInstalled
	} else if present {
		status.State = agent.HooksOutdated
	}
	if setting := switchedOff(kind, targets); setting != "" && present {
		status.State, status.Advice = agent.HooksDisabled, fmt.Sprintf("%s's hooks are off, and none will run: take %s out", kind.Slug, setting)
	}
	return status
}

// Install adds an agent's hooks or brings them up to date.
func (a Account) Install(kind agent.Kind) agent.HookStatus {
	status := a.change(kind, true)
	if status.Changed && status.Advice == "" {
		status.Advice = kind.Hooks.Advice
	}
	return status
}

// Uninstall takes an agent's hooks out.
func (a Account) Uninstall(kind agent.Kind) agent.HookStatus { return a.change(kind, false) }

func (a Account) change(kind agent.Kind, wanted bool) agent.HookStatus {
	before := a.Status(kind)
	if before.Problem != "" {
		return before
	}
	targets, _ := a.targets(kind)
	changed := false
	for _, t := range targets {
		change, err := t.plan(wanted)
		if err == nil && change.differs() {
			err, changed = t.commit(change.after), true
		}
		if err != nil {
			return failed(before, err)
		}
	}
	after := a.Status(kind)
	after.Changed = changed
	return after
}

func failed(status agent.HookStatus, err error) agent.HookStatus {
	status.Problem = err.Error()
	return status
}

// Found lists the agents with hooks that this account has on its PATH or has settings for.
func (a Account) Found() []agent.Kind {
	return slices.DeleteFunc(slices.Clone(agent.Catalogue()), func(kind agent.Kind) bool {
		targets, err := a.targets(kind)
		if err != nil {
			return true
		}
		settings := filepath.Dir(targets[0].path)
		if targets[0].ownDirs > 0 {
			settings = filepath.Dir(settings)
		}
		return !exists(settings) && !slices.ContainsFunc(filepath.SplitList(a.getenv("PATH")), func(dir string) bool {
			return filepath.IsAbs(dir) && exists(filepath.Join(dir, kind.Names[0]))
		})
	})
}

// targets lists an agent's files, the one that holds the hooks first.
func (a Account) targets(kind agent.Kind) ([]target, error) {
	spec := kind.Hooks
	if spec.Format == agent.NoHooks {
		return nil, fmt.Errorf("%s has no hooks to install", kind.Slug)
	}
	base, variable := a.getenv(spec.Override), spec.Override
	if base == "" {
		base, variable = filepath.Join(a.getenv("HOME"), spec.Home), "HOME"
	}
	if !filepath.IsAbs(base) {
		return nil, fmt.Errorf("cannot find %s's settings: set %s to an absolute path", kind.Slug, variable)
	}
	path := filepath.Join(base, spec.File)
	c := commands{kind: kind, program: a.Program}
	switch spec.Format {
	case agent.DroidJSON:
		return c.droidTargets(path), nil
	case agent.KimiTOML:
		return []target{{path: path, edit: c.editTOML}}, nil
	case agent.CopilotFile:
		return []target{{path: path, edit: c.editCopilot, ownDirs: 1}}, nil
	case agent.GoosePlugin:
		return []target{
			{path: path, edit: c.editJSON, ownDirs: 1},
			{path: filepath.Join(path, "../../plugin.json"), edit: ownFile(gooseManifest), ownDirs: 1},
		}, nil
	case agent.OpenCodePlugin:
		return []target{{path: path, edit: ownFile(c.module(openCodePlugin)), ownDirs: 1}}, nil
	case agent.PiExtension:
		return []target{{path: path, edit: ownFile(c.module(piExtension)), ownDirs: 1}}, nil
	}
	return []target{{path: path, edit: c.editJSON}}, nil
}

// droidTargets puts the hooks in the first of Droid's files that exists. Each of those wins over the
// next event by event, so creating one would switch off hooks that the user keeps in another.
func (c commands) droidTargets(own string) (targets []target) {
	dir := filepath.Dir(own)
	for _, path := range []string{own, filepath.Join(dir, "hooks", "hooks.json")} {
		if exists(path) {
			targets = append(targets, target{path: path, edit: c.editFlat, shadowed: len(targets) > 0})
		}
	}
	return append(targets, target{path: filepath.Join(dir, "settings.json"), edit: c.editJSON, shadowed: len(targets) > 0})
}

func (a Account) getenv(name string) string {
	for _, entry := range slices.Backward(a.Env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok && name != "" {
			return value
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// commands writes and recognises one agent's hook commands.
type commands struct {
	kind    agent.Kind
	program string
	flat    bool // the file has its events at the top level
}

// line can neither print nor fail: Gemini blocks the user's prompt if tty7 has been removed.
func (c commands) line(event agent.Event) string {
	return fmt.Sprintf("'%s' agent-hook %s %s >/dev/null 2>&1 || true", strings.ReplaceAll(c.program, "'", `'\''`), c.kind.Slug, event)
}

// ownLine is a hook's command as any tty7 writes it: one shell word, the verb, an agent and an event.
var ownLine = sync.OnceValue(func() *regexp.Regexp {
	const word = `(?:'[^']*'|\\.|"[^"(` + "`" + `]*"|[^\s;&|<>()'"` + "`" + `\\])+`
	return regexp.MustCompile(`^\s*(` + word + `) +agent-hook +([\w-]+) +[\w-]+(?: *> */dev/null)?(?: +2>&1)?(?: *\|\| *true)?\s*$`)
})

// owns recognises the command of any tty7, wherever that was installed. A line that does anything
// more is the user's, and is never changed or removed.
func (c commands) owns(command string) bool {
	parts := ownLine().FindStringSubmatch(command)
	return parts != nil && parts[2] == c.kind.Slug && strings.Contains(filepath.Base(parts[1]), "tty7")
}

// lineEnding is the one that a file already uses.
func lineEnding(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
