package session

import (
	"bytes"
	"slices"
	"strings"
	"time"
	"unicode"

	"tty7/internal/agent"
	"tty7/internal/keys"
	"tty7/internal/output"
	"tty7/internal/shell"
	"tty7/vtgrid"
)

// MaxTypedText bounds the text that is remembered in order to know its echo.
const MaxTypedText = 64 << 10

// An Input is the last thing that was typed.
type Input struct {
	Stamp uint64
	At    time.Time
	// Sent is when a send last began to type.
	Sent time.Time
	// Launched is when the pane began, or a line was last entered at a prompt.
	Launched time.Time
	// Column is the length of the line that it left unfinished.
	Column int
	// WasText, WasEscape and WasEnter say what it ended with. Escape includes C-c.
	WasText, WasEscape, WasEnter bool
	// Keyed says that a key since the last line may have changed what the editor does with text, as
	// C-r and Escape do.
	Keyed bool
}

// Typing is bytes that are about to be written to the terminal.
type Typing struct {
	Data []byte
	// Text is set when the bytes are text and not a key.
	Text string
	// First says that they begin a send, which moves the baseline of waits.
	First bool
	// Echoed says that the terminal will show the text, and Entered that Enter follows it.
	Echoed, Entered bool
}

// An InputState is what decides how to type into a pane.
type InputState struct {
	Modes      vtgrid.Modes
	Cols, Rows int
	Last       Input
	// Editing says that a shell's line editor has the terminal, or is about to, and Continuing that
	// it asks for the rest of a line.
	Editing, Continuing bool
	// Idle says that a shell is at its prompt with every line run, and Prompted that the prompt is
	// newer than the last input.
	Idle, Prompted bool
	// Opening is that of an exec, and Plain says that the editor would only insert text.
	Opening Opening
	Plain   bool
	// Editor is that of the innermost shell, whatever it is doing.
	Editor shell.Editor
	// Cursor is where the output stands.
	Cursor int64
}

// InputState is that of this moment.
func (s *Session) InputState() InputState {
	return InputState{
		Modes: s.Screen.Modes(), Cols: s.Cols, Rows: s.Rows, Last: s.LastInput, Idle: s.Prompt.Idle(), Prompted: s.Freed > s.LastInput.Stamp,
		Editing: s.editing(), Continuing: s.Prompt.Top().Phase == Continuing && s.Exit == nil,
		Editor: s.editor(), Cursor: s.Screen.Offset(), Opening: s.Opening(), Plain: !s.keyed() && (!s.Prompt.Dirty || s.LastInput.Stamp != 0),
	}
}

func (s *Session) keyed() bool { return s.LastInput.Keyed && s.Freed < s.LastInput.Stamp }

func (s *Session) editing() bool {
	phase := s.Prompt.Top().Phase
	return phase != Running && phase != Starting
}

// BeginWriting says that an input operation is about to type. The pane is not free until it has ended.
func (s *Session) BeginWriting(operation uint64) {
	if !slices.Contains(s.writers, operation) {
		s.writers = append(s.writers, operation)
		s.Epoch++
	}
}

// EndWriting says that an input operation is over, whether or not it typed.
func (s *Session) EndWriting(operation uint64) {
	if at := slices.Index(s.writers, operation); at >= 0 {
		s.writers = slices.Delete(s.writers, at, at+1)
		s.Epoch++
	}
}

// Typing reports that some operation has begun to type and has not ended.
func (s *Session) Typing() bool { return len(s.writers) > 0 }

// NoteTyping comes before the bytes are written.
func (s *Session) NoteTyping(t Typing) {
	if t.Text == "" {
		t.Data = keys.Plain(t.Data)
	}
	last := Input{Stamp: s.tick(), At: s.Now, Sent: s.LastInput.Sent, Launched: s.LastInput.Launched, Column: s.LastInput.Column + len(t.Data)}
	if end := bytes.LastIndexAny(t.Data, "\r\n\x03\x04\x15"); end >= 0 {
		last.Column = len(t.Data) - end - 1
	}
	last.WasText, last.WasEnter = t.Text != "", bytes.HasSuffix(t.Data, []byte{'\r'})
	last.WasEscape = !last.WasText && (string(t.Data) == "\x1b" || string(t.Data) == "\x03")
	last.Keyed = s.keyed() || bytes.ContainsFunc(t.Data, func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\r\n\x03\x15", r) })
	if bytes.ContainsAny(t.Data, "\r\n") && s.Prompt.Top().Phase == Ready {
		last.Launched = last.At
	}
	if t.First {
		s.Baseline, last.Sent = last.Stamp, last.At
	}
	if last.WasText {
		s.TextSent, s.TypedText = last.Stamp, clip(t.Text, MaxTypedText)
		s.Typed = output.Typed{Offset: s.Screen.Offset(), AtPrompt: s.Prompt.Marked() && s.editing(), Echoed: t.Echoed, Entered: t.Entered}
	}
	s.LastInput = last
	s.Prompt.Typed(t.Data)
	s.stir()
	if signal, ok := agent.FromInput(t.Data); ok {
		s.Signal(signal)
	}
}

// MoveBaseline moves the baseline of waits up to a reading of the clock, and never back.
func (s *Session) MoveBaseline(to uint64) {
	s.Baseline, s.Unsaved = max(s.Baseline, min(to, s.Clock)), true
}

// Reacted reports that the pane has shown the effect of the last send, or has had its time to.
func (s *Session) Reacted(need *Need) bool {
	const reactionTime = 300 * time.Millisecond
	last := s.LastInput
	if s.Exit != nil || last.Sent.IsZero() || s.Now.Sub(last.At) >= reactionTime {
		return true
	}
	answered := s.LastOutput.After(last.At) && (s.AtPrompt(need) && s.echoDrawn(need) || s.programReads(need))
	return answered || s.Passed(last.At.Add(reactionTime), need)
}

// echoDrawn reports that a shell has had time to show keys that ran nothing.
func (s *Session) echoDrawn(need *Need) bool {
	return s.Freed > s.LastInput.Stamp || s.Passed(s.LastOutput.Add(InputTime), need)
}
