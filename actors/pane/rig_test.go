package pane

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"tty7/actors/events"
	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/config"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
	"tty7/vtgrid"
)

// token is that of the marks of the pane's shell.
const token = "TESTTOKEN"

// A testPane is one with its surroundings. Every message goes through msgpack.
type testPane struct {
	handle
	// Program is the program's side of the terminal, in raw mode.
	Program *os.File
	t       *testing.T
	prompts int
}

// noKeeper holds no process.
type noKeeper struct{ Keeper }

func (noKeeper) Process(uint64) (keeper.Process, bool) { return keeper.Process{}, false }

func (noKeeper) Release(uint64) {}

// newPane starts a pane on a real terminal, with the test as its program: a bash that has not yet shown a prompt.
func newPane(t *testing.T) *testPane {
	ready := make(chan struct{})
	close(ready)
	return newPaneOf(t, ready)
}

// newPaneOf is newPane in a server that is ready once the channel is closed.
func newPaneOf(t *testing.T, ready chan struct{}) *testPane {
	t.Setenv(supervise.EncodeVariable, "1")
	memory, _, err := ptyio.OpenMemory(must(os.Create(filepath.Join(t.TempDir(), "memory"))))
	slot := must(must(memory, err).NewSlot(config.Default().HistoryPerPane))
	slot.Log.Cut(0, vtgrid.New(80, 24).AppendSnapshot(nil))
	must(0, slot.SaveRecord(session.Encode(&session.Record{Cols: 80, Rows: 24, ShellArgv: []string{"bash"}, Prompt: session.NewShells(token, session.Starting)})))
	slot.Claim(1)
	root := supervise.NewKind[struct{}]("root").SpawnRoot(supervise.NewSystem(slog.New(slog.DiscardHandler)), func(*supervise.Self) *struct{} { return &struct{}{} })
	s := &Services{Config: config.Default(), Keeper: noKeeper{}, Memory: memory, Events: events.Spawn(root, memory), Index: index.Client{Root: root}, parent: root}
	s.Ready = ready
	master, program := openTerminal()
	t.Cleanup(func() {
		root.Stop()
		<-root.Gone()
		must(0, errors.Join(master.Close(), program.Close()))
	})
	return &testPane{handle: handle{Services: s, ID: 1, Actor: s.spawnPane(slot, keeper.Process{Pane: 1, Master: master}, false)}, Program: program, t: t}
}

// A sink is the stream of a test's request.
type sink struct{ strings.Builder }

func (*sink) Send(...messages.Message) error { return nil }

func (s *sink) context(t *testing.T) context.Context {
	return supervise.WithOrigin(t.Context(), &supervise.Origin{Stream: s})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// begin runs work in the background, and returns what waits for its result.
func begin[T any](work func() (T, error)) func() (T, error) {
	result := sync.OnceValues(work)
	go result() //nolint:errcheck // The caller gets the same result.
	return result
}

func openTerminal() (master, program *os.File) {
	blocking, program, err := pty.Open()
	must(0, err)
	defer blocking.Close()
	must(term.MakeRaw(int(program.Fd())))
	fd := must(unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0))
	must(0, unix.SetNonblock(fd, true))
	return os.NewFile(uintptr(fd), "master"), program
}

// Print is the program's output.
func (p *testPane) Print(text string) { must(p.Program.WriteString(text)) }

// Mark is one of the shell's marks, for its latest prompt.
func (p *testPane) Mark(kind string) string {
	return fmt.Sprintf("\x1b]133;%s;tty7=%s;n=%d;sh=bash\a", kind, token, p.prompts)
}

// ShowPrompt prints the shell's next prompt.
func (p *testPane) ShowPrompt() {
	p.prompts++
	p.Print(p.Mark("A") + "$ " + p.Mark("B"))
}

// ReadUntil is the program's input, up to and with the first end.
func (p *testPane) ReadUntil(end string) string {
	var read []byte
	for next := make([]byte, 1); !bytes.HasSuffix(read, []byte(end)); read = append(read, next[0]) {
		must(p.Program.Read(next))
	}
	return string(read)
}

// Sees waits until the pane has a line with this text.
func (p *testPane) Sees(text string) {
	p.t.Helper()
	if waited, err := p.wait(p.t.Context(), messages.Wait{Text: text, Timeout: new(time.Minute)}); !waited.Report.Matched {
		p.t.Fatalf("no %q: %+v, %v", text, waited, err)
	}
}

// An outcome is an exec's answer with what it wrote.
type outcome struct {
	messages.Executed
	Output string
}

// BeginExec starts an exec, and plays a shell that echoes its line and begins to run it.
func (p *testPane) BeginExec(line string) func() (outcome, error) {
	finish := begin(func() (outcome, error) {
		var out sink
		result, err := p.exec(out.context(p.t), messages.Exec{Key: line, Line: line, Timeout: new(time.Minute)})
		return outcome{result, out.String()}, err
	})
	p.ReadUntil("\r")
	p.Print(line + "\r\n" + p.Mark("C"))
	return finish
}

// EndCommand plays the end of a command, and the next prompt.
func (p *testPane) EndCommand(code int) {
	p.Print(p.Mark(fmt.Sprint("D;", code)))
	p.ShowPrompt()
}
