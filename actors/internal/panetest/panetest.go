// Package panetest gives tests a pane's actor on a real terminal, with the test itself as the program.
package panetest

import (
	"bytes"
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
	"tty7/actors/internal/directory"
	"tty7/actors/internal/terminal"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/host/config"
	"tty7/internal/layout/store"
	"tty7/internal/pane/prompt"
	"tty7/internal/pane/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
	"tty7/vtgrid"
)

// Token is that of the marks of the pane's shell.
const Token = "TESTTOKEN"

// A Pane is one with its surroundings. Every message goes through msgpack.
type Pane struct {
	terminal.Pane
	// Program is the program's side of the terminal, in raw mode.
	Program *os.File
	t       *testing.T
	prompts int
}

type parent struct{ start func() *supervise.Ref }

type (
	spawn    struct{}
	noKeeper struct{}
)

func (noKeeper) Release(uint64) {}

var parents = supervise.NewKind[parent]("parent").Resuming()

func init() {
	supervise.OnRequest(parents, func(p *parent, _ spawn) (*supervise.Ref, error) { return p.start(), nil })
}

// Must panics on an error.
func Must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// New starts a pane that holds a bash which has not yet shown a prompt.
func New(t *testing.T) *Pane {
	t.Setenv(supervise.EncodeVariable, "1")
	memory, _, err := ptyio.OpenMemory(Must(os.Create(filepath.Join(t.TempDir(), "memory"))))
	check(err)
	db := Must(store.Open(filepath.Join(t.TempDir(), "state.db")))
	master, program := openTerminal()
	options := &pane.Options{Config: config.Default(), Keeper: noKeeper{}, Memory: memory}
	slot := Must(memory.NewSlot(options.Config.HistoryPerPane))
	slot.Log.Cut(0, vtgrid.New(80, 24).AppendSnapshot(nil))
	check(slot.SaveRecord(session.Encode(&session.Record{Cols: 80, Rows: 24, ShellArgv: []string{"bash"}, Prompt: prompt.New(Token, prompt.Starting)})))
	slot.Claim(1)

	root := parents.SpawnRoot(supervise.NewSystem(slog.New(slog.DiscardHandler)), func(self *supervise.Self) *parent {
		return &parent{func() *supervise.Ref { return pane.Start(self, options, slot, keeper.Process{Pane: 1, Master: master}) }}
	})
	options.Parent, options.Root, options.Events, options.Directory = root, root, Must(events.Spawn(root, memory)), Must(directory.Spawn(root, db))
	t.Cleanup(func() {
		root.Stop()
		<-root.Gone()
		check(errors.Join(master.Close(), program.Close(), db.Close()))
	})
	return &Pane{Pane: terminal.Pane{ID: 1, Actor: Must(supervise.Ask[*supervise.Ref](root, spawn{})), Memory: memory}, Program: program, t: t}
}

func openTerminal() (master, program *os.File) {
	blocking, program, err := pty.Open()
	check(err)
	defer blocking.Close()
	Must(term.MakeRaw(int(program.Fd())))
	fd := Must(unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0))
	check(unix.SetNonblock(fd, true))
	return os.NewFile(uintptr(fd), "master"), program
}

// Print is the program's output.
func (p *Pane) Print(text string) { Must(p.Program.WriteString(text)) }

// Mark is one of the shell's marks, for its latest prompt.
func (p *Pane) Mark(kind string) string {
	return fmt.Sprintf("\x1b]133;%s;tty7=%s;n=%d;sh=bash\a", kind, Token, p.prompts)
}

// ShowPrompt prints the shell's next prompt.
func (p *Pane) ShowPrompt() {
	p.prompts++
	p.Print(p.Mark("A") + "$ " + p.Mark("B"))
}

// ReadUntil is the program's input, up to and with the first end.
func (p *Pane) ReadUntil(end string) string {
	var read []byte
	for next := make([]byte, 1); !bytes.HasSuffix(read, []byte(end)); read = append(read, next[0]) {
		Must(p.Program.Read(next))
	}
	return string(read)
}

// Sees waits until the pane has a line with this text.
func (p *Pane) Sees(text string) {
	p.t.Helper()
	if waited, err := p.Wait(p.t.Context(), messages.Wait{Text: text, Timeout: new(time.Minute)}); !waited.Report.Matched {
		p.t.Fatalf("no %q: %+v, %v", text, waited, err)
	}
}

// Begin runs work in the background, and returns what waits for its result.
func Begin[T any](work func() (T, error)) func() (T, error) {
	result := sync.OnceValues(work)
	go result() //nolint:errcheck // The caller gets the same result.
	return result
}

// An Outcome is an exec's answer with what it wrote.
type Outcome struct {
	messages.Executed
	Output string
}

// BeginExec starts an exec, and plays a shell that echoes its line and begins to run it.
func (p *Pane) BeginExec(line string) func() (Outcome, error) {
	finish := Begin(func() (Outcome, error) {
		var out strings.Builder
		result, err := p.Exec(p.t.Context(), messages.Exec{Key: line, Line: line, Timeout: new(time.Minute)}, &out)
		return Outcome{result, out.String()}, err
	})
	p.ReadUntil("\r")
	p.Print(line + "\r\n" + p.Mark("C"))
	return finish
}

// EndCommand plays the end of a command, and the next prompt.
func (p *Pane) EndCommand(code int) {
	p.Print(p.Mark(fmt.Sprint("D;", code)))
	p.ShowPrompt()
}
