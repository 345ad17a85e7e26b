package pane

import (
	"bytes"

	"github.com/vmihailenco/msgpack/v5"

	"tty7/actors/tracker"
	"tty7/internal/agent"
	"tty7/internal/pane/prompt"
	"tty7/internal/pane/seek"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

// A record is all that a pane knows beyond its log. It is stored by field name, under
// ptyio.MemoryVersion: a field may be added, and none may be renamed or change its meaning.
type record struct {
	// Through is the offset of the output that the record takes into account.
	Through int64

	Pid       int
	Workspace string
	Lineage   []uint64
	// Shell is the shell that `ws start` would run, and ShellArgv is set while the pane's process is a shell.
	Shell      string
	ShellArgv  []string
	Cols, Rows int
	// Resized is the offset of the last resize, and Cleared that of the last erasing of scrollback.
	Resized int64
	Cleared int64
	Exit    *keeper.Exit
	Run     *run
	// LayoutLost marks a pane whose tab went with a damaged database, and that stays as an orphan.
	LayoutLost bool

	Cwd, Program string

	// Clock orders a pane's changes, and the fields below it are its readings.
	Clock uint64
	// Mark is what `wait --changed` counts from.
	Mark uint64
	// Freed is the last time that a shell came back to its prompt.
	Freed uint64
	// TextSent is the last time that text was typed, as Typed describes.
	TextSent uint64
	// InputWanted is when a program was first seen to want input after the last typing.
	InputWanted uint64
	// AgentLeft is the last time that an agent went.
	AgentLeft uint64

	Typed  seek.Typed
	Person person
	Prompt prompt.Tracker
	Line   line
	// Impatient says that a send gave up waiting for the shell to start.
	Impatient bool

	// Commands and Execs are those in progress, one a nested shell at most.
	Commands     []command
	CommandCount int
	LastExit     *int
	Execs        []execution

	Agent agent.State `msgpack:",omitempty"`
	// Signals are those that the tracker has not yet applied to Agent.
	Signals []tracker.Stamped
}

// maxKey bounds the key by which a run or an exec is resumed, since the record holds it.
const maxKey = 64

func checkKey(key string) error {
	if key == "" || len(key) > maxKey {
		return messages.CauseUsage.Failf("a request's key must have 1 to %d bytes", maxKey)
	}
	return nil
}

// tick returns a new reading of the pane's clock.
func (a *actor) tick() uint64 {
	a.changed = true
	a.record.Clock++
	return a.record.Clock
}

// commit saves what has changed, then lets its effects out.
func (a *actor) commit() {
	if len(a.events) > 0 {
		events := a.events
		a.events = nil
		a.panes.Events.Announce(func() []messages.Event { a.save(); return events })
	} else {
		a.save()
	}
	if len(a.replies) > 0 {
		a.keyboard.Reply(a.replies)
		a.replies = nil
	}
}

func (a *actor) save() {
	if a.changed {
		a.record.Through = a.screen.Offset()
		if err := a.slot.SaveRecord(encode(&a.record)); err != nil {
			panic(err)
		}
		a.changed = false
	}
	a.slot.SetParsed(a.screen.Offset())
}

func loadRecord(slot *ptyio.Slot) (saved record, err error) {
	err = msgpack.Unmarshal(slot.Record(), &saved)
	return saved, err
}

func encode[T any](value *T) []byte {
	data := bytes.NewBuffer(make([]byte, 0, 1024))
	encoder := msgpack.NewEncoder(data)
	encoder.UseCompactInts(true)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return data.Bytes()
}
