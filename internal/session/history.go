package session

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"tty7/internal/shell"
	"tty7/messages"
)

// maxCommandText bounds what is kept of a command's text.
const maxCommandText = 4 << 10

// A Command is one line that a shell ran.
type Command struct {
	N, Depth  int
	Text, Cwd string
	Started   time.Time
	Elapsed   time.Duration
	// From and To are the offsets of the output.
	From, To int64
	Exit     *int
	Finished bool
}

func (s *Session) stepCommands(step step) {
	var exit *int
	if step.mark.HasExit {
		exit = &step.mark.Exit
	}
	switch step.kind {
	case Began:
		// A nested shell that nobody has typed into is output, such as an old capture.
		if shells := &s.Prompt; step.depth > 0 && shells.Unrun == 0 && !shells.Seen {
			return
		}
		// bash starts each command of a pasted block by itself.
		if running := s.Commands; len(running) > 0 && running[len(running)-1].Depth == step.depth {
			return
		}
		s.endCommands(step.depth, step.start, nil)
		text := step.mark.Command
		// An exec's text may have been quoted for the prompt.
		if s.execAt(step.depth) != nil && (text == "" || shell.Quoted(text)) {
			text = cmp.Or(strings.TrimSpace(s.ExecText), text)
		}
		if text == "" {
			text = s.enteredLine(step.start)
		}
		s.CommandCount++
		s.Commands = append(s.Commands, Command{
			N: s.CommandCount, Depth: step.depth, Text: clip(text, maxCommandText), Cwd: s.Cwd,
			Started: s.Now, From: step.end,
		})
	case Ended:
		s.endCommands(step.depth, step.start, exit)
		s.LastExit = exit
	case Prompted:
		s.endCommands(step.depth, step.start, nil)
		s.Line = Line{}
		s.lineStarts(step.end)
	case Redrawn:
		s.lineStarts(step.end)
	case Incomplete:
		s.lineContinues(step.start, step.end)
	}
}

// endCommands ends those of the shells from depth inwards.
func (s *Session) endCommands(depth int, offset int64, exit *int) {
	for last := len(s.Commands) - 1; last >= 0 && s.Commands[last].Depth >= depth; last-- {
		ended := s.Commands[last]
		s.Commands = s.Commands[:last]
		ended.To, ended.Exit, ended.Elapsed, ended.Finished = offset, exit, s.Now.Sub(ended.Started), true
		s.Effects.Notes = append(s.Effects.Notes, Note{Command: &ended})
		s.Effects.Events = append(s.Effects.Events, messages.Event{Command: &messages.CommandEvent{
			Pane: s.ID, ExitCode: exit, Exit: exit, ElapsedMs: ended.Elapsed.Milliseconds(), Workspace: messages.OrNull(s.Workspace), Cwd: ended.Cwd,
		}})
	}
}

// Running lists the commands in progress, as far as they have got.
func (s *Session) Running() []Command {
	running := slices.Clone(s.Commands)
	for i := range running {
		running[i].To, running[i].Elapsed = s.Screen.Offset(), s.Now.Sub(running[i].Started)
	}
	return running
}

// History puts the commands that are running and those that are noted in order.
func History(running []Command, notes iter.Seq[Note]) []Command {
	all := running
	for note := range notes {
		if note.Command != nil {
			all = append(all, *note.Command)
		}
	}
	// One that ended just now, or just before a crash, is there twice. The later entry is the true one.
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b Command) int { return a.N - b.N })
	return slices.CompactFunc(all, func(a, b Command) bool { return a.N == b.N })
}
