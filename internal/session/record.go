package session

import (
	"bytes"

	"github.com/vmihailenco/msgpack/v5"

	"tty7/internal/agent"
	"tty7/internal/output"
	"tty7/messages"
	"tty7/ptyio/keeper"
)

// MaxKey bounds the key by which a run or an exec is resumed, since the Record holds it.
const MaxKey = 64

// A Record is all that a pane knows beyond its log. It and the types in it are stored by field name,
// under ptyio.MemoryVersion: a field may be added, and none may be renamed or change its meaning.
type Record struct {
	// Through is the offset of the output that the record takes into account.
	Through int64

	Pid       int
	Workspace string
	// Lineage is the pane whose process made this one, then that pane's maker, and so on.
	Lineage []uint64
	// Shell is the shell that `ws start` would run, and ShellArgv is set while the pane's process is a shell.
	Shell      string
	ShellArgv  []string
	Cols, Rows int
	Lent       Loan `msgpack:",omitempty"`
	// Resized is the offset of the last resize, and Cleared that of the last erasing of scrollback.
	Resized int64
	Cleared int64
	Exit    *keeper.Exit
	Run     *Run
	Life    Life
	// Recording says that the output from RecordedFrom on goes to disk.
	Recording    bool  `msgpack:",omitempty"`
	RecordedFrom int64 `msgpack:",omitempty"`
	// LayoutLost is set on a pane whose tab went with a damaged database, and that stays as an orphan.
	LayoutLost bool

	Cwd, Program string
	// Theme is that of the last terminal to show the pane.
	Theme *messages.Theme `msgpack:",omitempty"`

	// Clock orders a pane's changes, and the fields below it are its readings.
	Clock uint64
	// Baseline is what `wait --changed` counts from. The manual and the wire call it the pane's mark.
	Baseline uint64 `msgpack:"Mark"`
	// Freed is the last time that a shell came back to its prompt.
	Freed uint64
	// TextSent is the last time that text was typed, as Typed describes.
	TextSent uint64
	// InputWanted is when a program was first seen to want input after the last typing.
	InputWanted uint64
	// AgentLeft is the last time that an agent went.
	AgentLeft uint64
	// Moments date those readings by the output, for `wait --since`.
	Moments []Moment `msgpack:",omitempty"`
	// Reported is the offset after the last line that a wait reported, and LastEnd that of the
	// last command's end.
	Reported, LastEnd int64 `msgpack:",omitempty"`
	// Returned is where the output that an exec or a `send --wait` last returned ends. It is nil before the first.
	Returned *int64 `msgpack:",omitempty"`
	// Signalled are the last requests that signalled the foreground.
	Signalled []Signalled `msgpack:",omitempty"`

	Typed  output.Typed
	Person Person
	Prompt Shells
	Line   Line
	// Impatient says that a send gave up waiting for the shell to start.
	Impatient bool

	// Commands and Execs are those in progress, one a nested shell at most.
	Commands     []Command
	CommandCount int
	LastExit     *int
	Execs        []Exec

	// Agent is the tracker's latest word, and Signals are those that it has not yet answered.
	Agent   agent.State `msgpack:",omitempty"`
	Signals []Signal
	// Conversation is the last one that an agent here had; see LastConversation.
	Conversation agent.Conversation `msgpack:",omitempty"`
	// Outbox holds the messages for the agent, and Answers the latest answers to its questions.
	Outbox  []Message `msgpack:",omitempty"`
	Answers []Answer  `msgpack:",omitempty"`
	// Seen is the stamp of the last finished turn that somebody has seen.
	Seen int64 `msgpack:",omitempty"`
	// Belled is when a bell was last told of, in Unix milliseconds.
	Belled int64 `msgpack:",omitempty"`
}

// A Run is what the record holds of a pane that `run` made.
type Run struct {
	Key  string
	Kept bool
	// Followed says that a caller wants every byte, so the command is slowed to its pace.
	Followed bool
	Stdin    Stdin `msgpack:"Inflow"`
}

// Stdin is how far a run's standard input has got.
type Stdin struct {
	// Fed counts the bytes of the requests that were typed whole, and FedAll says that its end was.
	Fed    int64
	FedAll bool
	// Typed counts what was written for the next request, which AsLines says how to spell.
	Typed   int
	AsLines bool
	// Writing is set only around a write, so a server that finds it set cannot know Typed.
	Writing bool
}

// Signalled is saved before a signal is sent, and again with its Result, so that no crash repeats it.
type Signalled struct {
	Key    string
	Result *messages.Signalled
}

// A Note is an item of a pane's history: a command or an exec that is over.
type Note struct {
	Command *Command
	Exec    *Exec
}

// Maker is the pane whose process made this one, or 0.
func (r *Record) Maker() uint64 {
	if len(r.Lineage) == 0 {
		return 0
	}
	return r.Lineage[0]
}

// Followed reports that a `run` of the pane is in progress.
func (r *Record) Followed() bool { return r.Run != nil && r.Run.Followed }

// LastConversation is that of the pane's agent, or the one that it has not yet replaced.
func (r *Record) LastConversation() agent.Conversation { return r.Conversation.Beside(r.Agent, r.Cwd) }

// ResumeCommand reopens the pane's conversation. It is nil if there is none, or the user quit it.
func (r *Record) ResumeCommand() []string {
	if last := r.LastConversation(); !last.Quit {
		return last.Argv
	}
	return nil
}

// CheckKey refuses a key that the record could not hold.
func CheckKey(key string) error {
	if key == "" || len(key) > MaxKey {
		return messages.CauseUsage.Failf("a request's key must have 1 to %d bytes", MaxKey)
	}
	return nil
}

// usualRecord is room for most.
const usualRecord = 1536

// Encode gives the stored form of a record or a note.
func Encode[T Record | Note](value *T) []byte {
	data := bytes.NewBuffer(make([]byte, 0, usualRecord))
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(data)
	encoder.UseCompactInts(true)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return data.Bytes()
}

// Decode reads what Encode gave, in this build or an earlier one.
func Decode[T Record | Note](data []byte) (value T, err error) {
	err = msgpack.Unmarshal(data, &value)
	return value, err
}

// Load is Decode into a zero record, which spares a copy of something so large.
func (r *Record) Load(data []byte) error { return msgpack.Unmarshal(data, r) }
