package session

import (
	"reflect"
	"slices"
	"strings"

	"tty7/internal/agent"
	"tty7/messages"
	"tty7/ptyio/proc"
)

// maxPath is the kernel's limit on a path.
const maxPath = 4096

// bellPause, in milliseconds, keeps a binary file from filling the events with bells.
const bellPause = 1000

// knownShells are the programs that keep a pane a shell when its own is replaced by `exec`.
var knownShells = []string{"sh", "bash", "zsh", "fish", "dash", "ash", "ksh", "mksh", "tcsh", "csh", "nu", "elvish", "xonsh", "pwsh"}

// A Look is what the kernel said was in the foreground, and where the pane's process was.
type Look struct {
	// Epoch is the session's when the look was ordered. If that has moved since, the look is void.
	Epoch      int64
	Foreground proc.Foreground
	Cwd        string
}

// Looked takes a look, and reports whether it still held.
func (s *Session) Looked(look Look) bool {
	front := look.Foreground
	if look.Epoch != s.Epoch || front.Pid == 0 || s.Exit != nil {
		return look.Epoch == s.Epoch
	}
	if s.Prompt.Shells[0].Token == "" && look.Cwd != "" {
		s.setCwd(look.Cwd)
	}
	if s.Prompt.Shells[0].Phase == Running && s.replaced(front) {
		s.replaceShell(front)
	}
	if front.Pid != s.foreground.Pid || !slices.Equal(front.Argv, s.foreground.Argv) {
		s.foregroundChanged(front)
	}
	if front.Name != s.Program {
		s.Program, s.Unsaved = front.Name, true
	}
	s.PublishFacts()
	return true
}

// foregroundChanged tells the tracker of another program, or of the same process under another name.
func (s *Session) foregroundChanged(front proc.Foreground) {
	slug, _ := agent.Recognise(front.Argv, s.AgentCommands)
	// An agent's launcher may exec a file named for its version, and some agents rewrite their argv.
	if slug != "" || front.Pid != s.foreground.Pid || slices.Contains(knownShells, front.Name) {
		s.Signal(agent.Foreground(front.Argv, slug))
	}
	s.foreground = front
}

func (s *Session) replaceShell(front proc.Foreground) {
	s.Prompt.Shells[0].Token, s.Unsaved = "", true
	if !slices.Contains(knownShells, strings.TrimPrefix(front.Name, "-")) {
		s.ShellArgv = nil
	}
}

func (s *Session) setCwd(dir string) {
	if dir != s.Cwd && len(dir) <= maxPath {
		s.Cwd, s.Unsaved = dir, true
	}
}

// PublishFacts adds an event for each thing that has happened, or else one if the facts have changed.
func (s *Session) PublishFacts(happened ...messages.Happening) {
	facts := s.Facts()
	if s.published.Live && !facts.Live {
		happened = append(happened, messages.PaneExited)
	}
	if len(happened) == 0 && !reflect.DeepEqual(facts, s.published) {
		s.Effects.Events = append(s.Effects.Events, FactsEvent(s.Workspace, facts))
	}
	for _, happening := range happened {
		event := FactsEvent(s.Workspace, facts)
		event.Facts().Happened = happening
		s.Effects.Events = append(s.Effects.Events, event)
	}
	s.published = facts
}

// Rang tells of a bell, unless one was told of a moment ago.
func (s *Session) Rang() {
	if now := s.Now.UnixMilli(); now-s.Belled >= bellPause || now < s.Belled {
		s.Belled, s.Unsaved = now, true
		s.PublishFacts(messages.PaneBell)
	}
}

// FactsEvent tells of a pane's facts.
func FactsEvent(workspace string, facts messages.PaneFacts) messages.Event {
	delta := messages.Delta{PaneFacts: &messages.PaneFactsChanged{Pane: facts}}
	return messages.Event{Layout: &messages.LayoutEvent{Workspace: messages.OrNull(workspace), Delta: delta}}
}

// ShellHasTerminal reports that the marks alone say what is in the foreground, and where.
func (s *Session) ShellHasTerminal() bool {
	own := s.Prompt.Shells[0]
	return s.IsShell() && own.Token != "" && own.Phase != Running && own.Phase != Starting
}

// replaced reports that the pane's process is no longer the shell that was given our marks.
func (s *Session) replaced(front proc.Foreground) bool {
	return s.Prompt.Shells[0].Token != "" && front.Pid == s.Pid && len(front.Argv) > 0 && !startedAs(front, s.ShellArgv)
}

// startedAs allows for a wrapper, which passes the arguments on under another name.
func startedAs(front proc.Foreground, argv []string) bool {
	return slices.Equal(front.Argv, argv) || len(front.Argv) >= len(argv) && len(argv) > 1 && slices.Equal(front.Argv[len(front.Argv)-len(argv)+1:], argv[1:])
}

// Facts is the pane as events show it.
func (s *Session) Facts() messages.PaneFacts {
	facts := messages.PaneFacts{ID: s.ID, Cwd: s.Cwd, Title: s.Program, OSCTitle: messages.OrNull(clip(s.Screen.Title(), maxPath)), Live: s.Exit == nil, ExitCode: s.ExitCode()}
	facts.Messages = s.Messages(previewSize)
	if s.Agent.Present() {
		facts.Agent = &messages.AgentFacts{
			Agent: agent.Variant(s.Agent.Agent), SessionID: messages.OrNull(s.Agent.SessionID),
			LaunchArgv: s.Agent.LaunchArgv, Status: messages.OrNull(string(s.Agent.Status)),
			Message: messages.OrNull(s.Agent.Message), Outcome: string(s.Agent.Outcome),
			Question: messages.QuestionOf(s.Agent), Unread: s.Unread(), Turns: s.Agent.Turns, SinceMs: s.Agent.Since,
		}
	} else if s.ResumeCommand() != nil && s.Exit == nil && s.IsShell() {
		facts.Resume = new(Offer(s.Conversation))
	}
	return facts
}
