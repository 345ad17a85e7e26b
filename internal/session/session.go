// Package session holds the rules of one terminal: what its shell's marks mean, which commands and
// execs are in progress, whether it is at a prompt, and what runs in it.
//
// A Session does no I/O and reads no clock. Its owner sets Now, gives it events (output through
// Screen, input, samples of the kernel), saves the Record when it is Unsaved, and only then carries
// out the Effects.
package session

import (
	"strings"
	"time"

	"tty7/internal/agent"
	"tty7/internal/shell"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
	"tty7/ptyio/proc"
	"tty7/vtgrid"
)

// A Session is the state of one pane.
type Session struct {
	Record
	*Activity
	ID     uint64
	Screen *vtgrid.Terminal
	// Now is the time of the event in hand.
	Now time.Time
	// ReadLog copies earlier output, from which the text of a command is read back.
	ReadLog func(into []byte, offset int64) error
	// ReadText copies the text of a message.
	ReadText func(ptyio.Span) string
	// AgentCommands is the setting that names more commands as agents.
	AgentCommands map[string]string
	// Unsaved says that the Record has changed.
	Unsaved bool
	Effects Effects

	samples    samples
	foreground proc.Foreground
	published  messages.PaneFacts
	shown      dialogView
	// measured is the length of the edit buffer that the shell last reported.
	measured *int
	// promptStart is the offset of the latest mark of a prompt's start, whoever sent it.
	promptStart int64
}

// Activity is what is known of recent input and output. It is not stored, because it holds typed
// text, so it lasts across a restart of the pane's actor but not of the server.
type Activity struct {
	LastOutput time.Time
	LastInput  Input
	// TypedText is the text that Record.Typed describes.
	TypedText string
	// ExecText is the last exec's text as it was given.
	ExecText string
	// Epoch rises when something is typed or a shell sends a mark, which voids earlier samples.
	Epoch    int64
	lastStir time.Time
	// writers are the input operations that have begun to type and not yet ended.
	writers []uint64
}

// NewActivity is that of a pane that has just been opened or taken over.
func NewActivity(now time.Time) *Activity {
	return &Activity{LastOutput: now, LastInput: Input{Launched: now}}
}

// Effects must wait until the Record that caused them is saved, so that no crash repeats them.
type Effects struct {
	// Replies answer the program's terminal queries.
	Replies []byte
	Events  []messages.Event
	// Signals are new ones for the agent's tracker.
	Signals []Signal
	// Notes and Tidied go into the pane's history and log before the Record is saved.
	Notes  []Note
	Tidied []int64
	// Dropped are the texts of messages that the Record no longer names.
	Dropped []ptyio.Span
}

// Attach has the session follow a screen, which stands where the Record does.
func (s *Session) Attach(screen *vtgrid.Terminal) {
	s.Screen = screen
	s.applyTheme()
	screen.OnReply = s.reply
	screen.OnOSC = s.osc
	screen.OnReset = func() { s.Signal(agent.Reset()) }
	screen.OnEraseHistory = func() { s.Cleared, s.Unsaved = screen.Offset(), true }
	s.published = s.Facts()
	// The server may have died between recording an exec and typing it.
	if e := s.execAt(0); e != nil && !e.Echoed && !s.Typing() {
		e.Doubted = true
	}
}

func (s *Session) reply(answer []byte) {
	s.Effects.Replies = append(s.Effects.Replies, answer...)
	// A program that asks and ends without reading leaves the answer on the next command line.
	if !s.Prompt.Answered {
		s.Prompt.Answered, s.Unsaved = true, true
	}
}

func (s *Session) osc(body []byte, start int64) {
	if mark, ok := shell.ParseMark(body); ok {
		s.marked(mark, start)
	} else if dir, ok := shell.ParseDirectory(body); ok {
		s.setCwd(dir)
	} else if signal, reply, ok := agent.FromOSC(body); ok {
		s.Signal(signal.Beside(s.Screen.ScreenLines))
	} else if reply != nil {
		s.reply(reply)
	}
}

// Finish is for when the process has ended and all of its output has been parsed.
func (s *Session) Finish(exit keeper.Exit) {
	s.Exit, s.Unsaved = &exit, true
	s.endCommands(0, s.Screen.Offset(), s.ExitCode())
	for len(s.Execs) > 0 {
		s.Execs[len(s.Execs)-1].Exit = s.ExitCode()
		s.endExec(messages.EndingPaneExited, s.Screen.Offset())
	}
	s.Signal(agent.Prompt())
	s.PublishFacts()
}

// ExitCode is that of the pane's process, if it has ended and the code is known.
func (s *Session) ExitCode() *int {
	if s.Exit != nil && s.Exit.Known {
		return new(s.Exit.Code)
	}
	return nil
}

// Ended is the failure for a request that needs a process, or nil while there is one.
func (s *Session) Ended() error {
	if s.Exit == nil {
		return nil
	}
	return messages.Failf("the process of pane %%%d has ended; the pane can only be read or closed", s.ID)
}

// QuietSince is the time of the last input or output.
func (s *Session) QuietSince() time.Time {
	if s.LastInput.At.After(s.LastOutput) {
		return s.LastInput.At
	}
	return s.LastOutput
}

// tick returns a new reading of the pane's clock.
func (s *Session) tick() uint64 {
	s.Unsaved = true
	s.Clock++
	s.noteMoment()
	return s.Clock
}

func (s *Session) stir() {
	s.Epoch++
	s.lastStir = s.Now
}

func clip(text string, size int) string {
	return strings.ToValidUTF8(text[:min(len(text), size)], "")
}
