package pane

import (
	"slices"
	"strings"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"tty7/internal/pane/prompt"
	"tty7/messages"
)

// maxCommandText bounds what is kept of a command's text.
const maxCommandText = 4 << 10

// A command is one line that a shell ran. It is stored, as a record is.
type command struct {
	N, Depth  int
	Text, Cwd string
	Started   time.Time
	Elapsed   time.Duration
	// From and To are the offsets of the output.
	From, To int64
	Exit     *int
	Finished bool
}

// A note is an item of the slot's ring: a command or an exec that is over.
type note struct {
	Command *command
	Exec    *execution
}

type listRunning struct{}

func init() {
	onRequest(func(a *actor, _ listRunning) ([]command, error) {
		running := slices.Clone(a.record.Commands)
		for i := range running {
			running[i].To, running[i].Elapsed = a.screen.Offset(), time.Since(running[i].Started)
		}
		return running, nil
	})
}

func (a *actor) stepCommands(s step) {
	var exit *int
	if s.mark.HasExit {
		exit = &s.mark.Exit
	}
	switch s.kind {
	case prompt.Began:
		// A nested shell that nobody has typed into is output, such as an old capture.
		if shells := &a.record.Prompt; s.depth > 0 && shells.Unrun == 0 && !shells.Seen {
			return
		}
		// bash starts each command of a pasted block by itself.
		if running := a.record.Commands; len(running) > 0 && running[len(running)-1].Depth == s.depth {
			return
		}
		a.endCommands(s.depth, s.start, nil)
		text := s.mark.Command
		if text == "" && a.execAt(s.depth) != nil {
			text = strings.TrimSpace(a.typedText)
		}
		if text == "" {
			text = a.enteredLine(s.start)
		}
		a.record.CommandCount++
		a.record.Commands = append(a.record.Commands, command{
			N: a.record.CommandCount, Depth: s.depth, Text: clip(text, maxCommandText), Cwd: a.record.Cwd,
			Started: time.Now(), From: s.end,
		})
	case prompt.Ended:
		a.endCommands(s.depth, s.start, exit)
		a.record.LastExit = exit
	case prompt.Prompted:
		a.endCommands(s.depth, s.start, nil)
		a.record.Line = line{}
		a.lineStarts(s.end)
	case prompt.Redrawn:
		a.lineStarts(s.end)
	case prompt.Incomplete:
		a.lineContinues(s.start, s.end)
	}
}

// endCommands ends those of the shells from depth inwards.
func (a *actor) endCommands(depth int, offset int64, exit *int) {
	for last := len(a.record.Commands) - 1; last >= 0 && a.record.Commands[last].Depth >= depth; last-- {
		ended := a.record.Commands[last]
		a.record.Commands = a.record.Commands[:last]
		ended.To, ended.Exit, ended.Elapsed, ended.Finished = offset, exit, time.Since(ended.Started), true
		a.slot.Notes.Push(encode(&note{Command: &ended}))
		a.events = append(a.events, messages.Event{Command: &messages.CommandEvent{Pane: a.ID, Exit: exit, ElapsedMs: ended.Elapsed.Milliseconds()}})
	}
}

func (p *Pane) notes(yield func(note) bool) {
	for _, item := range p.slot.Notes.All() {
		var next note
		if msgpack.Unmarshal(item, &next) == nil && !yield(next) {
			return
		}
	}
}

// commands lists those that are still remembered, in order.
func (p *Pane) commands() ([]command, error) {
	all, err := ask[[]command](p, listRunning{})
	for next := range p.notes {
		if next.Command != nil {
			all = append(all, *next.Command)
		}
	}
	// One that ended just now, or just before a crash, is there twice. The later word is the true one.
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b command) int { return a.N - b.N })
	return slices.CompactFunc(all, func(a, b command) bool { return a.N == b.N }), err
}

// History lists the pane's commands.
func (p *Pane) History() (history messages.History, err error) {
	all, err := p.commands()
	for _, c := range all {
		history.Commands = append(history.Commands, messages.Command{
			N: c.N, Command: c.Text, Exit: c.Exit, Cwd: c.Cwd,
			Started: c.Started.UTC().Format("2006-01-02T15:04:05.000Z07:00"), ElapsedMs: c.Elapsed.Milliseconds(),
		})
	}
	return history, err
}

func (p *Pane) command(n int) (command, error) {
	all, err := p.commands()
	if err != nil {
		return command{}, err
	}
	if len(all) == 0 {
		return command{}, messages.Failf("pane %%%d has run no command that its shell reported", p.ID)
	}
	if n == messages.LastCommand {
		return all[len(all)-1], nil
	}
	if at := slices.IndexFunc(all, func(c command) bool { return c.N == n }); at >= 0 {
		return all[at], nil
	}
	return command{}, messages.Failf("pane %%%d has no command %d; `tty7 history %%%d` lists them", p.ID, n, p.ID)
}

func clip(text string, size int) string {
	return strings.ToValidUTF8(text[:min(len(text), size)], "")
}
