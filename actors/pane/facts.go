package pane

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"tty7/actors/events"
	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/pane/prompt"
	"tty7/messages"
	"tty7/ptyio/proc"
)

const (
	// A change of foreground program comes with output. It is looked for this long after, and
	// more rarely while the output goes on.
	glancePause     = 50 * time.Millisecond
	busyGlancePause = 250 * time.Millisecond
	// maxPath is the kernel's limit on a path.
	maxPath = 4096
)

// knownShells are the programs that keep a pane a shell when its own is replaced by `exec`.
var knownShells = []string{"sh", "bash", "zsh", "fish", "dash", "ash", "ksh", "mksh", "tcsh", "csh", "nu", "elvish", "xonsh", "pwsh"}

// A factFinder keeps up with what runs in the pane and where.
type factFinder struct {
	ordered    bool
	lastGlance time.Time
	foreground proc.Foreground
	published  messages.PaneFacts
}

type (
	glanceDue struct{}
	// A glance is what the kernel said was in the foreground.
	glance struct {
		steps      int64
		foreground proc.Foreground
		cwd        string
	}
)

func init() {
	supervise.OnNote(kind, (*actor).takeGlance)
	supervise.OnNote(kind, (*actor).glanced)
}

func (a *actor) suspectFacts() {
	if a.facts.ordered || a.record.Exit != nil {
		return
	}
	a.facts.ordered = true
	a.self.TellAfter(max(glancePause, busyGlancePause-time.Since(a.facts.lastGlance)), glanceDue{})
}

func (a *actor) takeGlance(glanceDue) {
	a.facts.ordered, a.facts.lastGlance = false, time.Now()
	if a.shellHasTerminal() {
		a.publishFacts()
		return
	}
	pane, steps := a.Pane, a.sampler.steps
	go func() { pane.ref.Tell(pane.glance(steps)) }()
}

// shellHasTerminal reports that the marks alone say what is in the foreground, and where.
func (a *actor) shellHasTerminal() bool {
	own := a.record.Prompt.Shells[0]
	return a.isShell() && own.Token != "" && own.Phase != prompt.Running && own.Phase != prompt.Starting
}

func (p *Pane) glance(steps int64) glance {
	defer p.panes.lookAtKernel()()
	seen := glance{steps: steps}
	seen.foreground, _ = proc.ForegroundOf(p.master)
	seen.cwd, _ = proc.Cwd(p.pid)
	return seen
}

func (a *actor) glanced(seen glance) {
	if a.catchUp(); seen.steps != a.sampler.steps {
		a.suspectFacts()
		return
	}
	front := seen.foreground
	if front.Pid == 0 || a.record.Exit != nil {
		return
	}
	if a.record.Prompt.Shells[0].Token == "" && seen.cwd != "" {
		a.setCwd(seen.cwd)
	}
	if a.record.Prompt.Shells[0].Phase == prompt.Running && a.replaced(front) {
		a.replaceShell(front)
	}
	if front.Pid != a.facts.foreground.Pid || !slices.Equal(front.Argv, a.facts.foreground.Argv) {
		a.foregroundChanged(front)
		a.facts.foreground = front
	}
	a.setProgram(front.Name)
}

// replaced reports that the pane's process is no longer the shell that was given our marks.
func (a *actor) replaced(front proc.Foreground) bool {
	return a.record.Prompt.Shells[0].Token != "" && front.Pid == a.pid && len(front.Argv) > 0 && !startedAs(front, a.record.ShellArgv)
}

// startedAs allows for a wrapper script, which passes the arguments on under another name.
func startedAs(front proc.Foreground, argv []string) bool {
	return slices.Equal(front.Argv, argv) || len(argv) > 1 && slices.Equal(front.Argv[1:], argv[1:])
}

func (a *actor) replaceShell(front proc.Foreground) {
	own := &a.record.Prompt.Shells[0]
	if own.Token, a.changed = "", true; !slices.Contains(knownShells, strings.TrimPrefix(front.Name, "-")) {
		a.record.ShellArgv = nil
	}
}

func (a *actor) setProgram(name string) {
	if name != a.record.Program {
		a.record.Program, a.changed = name, true
	}
	a.publishFacts()
}

func (a *actor) setCwd(dir string) {
	if dir != a.record.Cwd && len(dir) <= maxPath {
		a.record.Cwd, a.changed = dir, true
		a.archive()
	}
}

func (a *actor) publishFacts() {
	if facts := a.currentFacts(); !reflect.DeepEqual(facts, a.facts.published) {
		a.facts.published = facts
		a.events = append(a.events, factsEvent(a.record.Workspace, facts))
	}
}

func factsEvent(workspace string, facts messages.PaneFacts) messages.Event {
	return events.Layout(workspace, messages.Delta{PaneFacts: &messages.PaneFactsChanged{Pane: facts}})
}

func (a *actor) currentFacts() messages.PaneFacts {
	r := &a.record
	facts := messages.PaneFacts{ID: a.ID, Cwd: r.Cwd, Title: r.Program, OSCTitle: messages.OrNull(clip(a.screen.Title(), maxPath)), Live: r.Exit == nil}
	if r.Agent.Present() {
		facts.Agent = &messages.AgentFacts{
			Agent: agent.Variant(r.Agent.Agent), SessionID: messages.OrNull(r.Agent.SessionID),
			LaunchArgv: r.Agent.LaunchArgv, Status: messages.OrNull(string(r.Agent.Status)),
		}
	}
	return facts
}
