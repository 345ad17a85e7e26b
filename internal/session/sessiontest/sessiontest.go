// Package sessiontest plays short scripts into a session, for table tests with no terminal.
package sessiontest

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"tty7/internal/session"
	"tty7/ptyio/keeper"
	"tty7/ptyio/proc"
	"tty7/vtgrid"
)

const pid = 100

// A Player is a session of a shell that has not yet shown a prompt, with all that it has printed.
type Player struct {
	*session.Session
	Log     []byte
	prompts int
}

// New has a clock that moves only when it is told to.
func New() *Player {
	now := time.Unix(1000, 0)
	p := &Player{Session: &session.Session{
		ID: 1, Now: now, Activity: session.NewActivity(now),
		Record: session.Record{Pid: pid, ShellArgv: []string{"bash"}, Prompt: session.NewShells("OURS", session.Starting)},
	}}
	p.ReadLog = func(into []byte, offset int64) error { copy(into, p.Log[offset:]); return nil }
	p.Attach(vtgrid.New(80, 24))
	return p
}

// Play takes steps that are parted by bars. Each is a word, and for some a space and an argument:
//
//	prompt        the shell shows its next prompt
//	mark C        it sends a mark
//	print TEXT    a line of output
//	send TEXT     a line is typed and entered
//	exec TEXT     an exec begins
//	reads NAME    for a second the kernel shows this program, or the shell, waiting for input
//	after 1s      time passes
//	exit 3        the process ends
func (p *Player) Play(script string) *Player {
	for step := range strings.SplitSeq(script, "|") {
		switch word, argument, _ := strings.Cut(strings.TrimSpace(step), " "); word {
		case "prompt":
			p.prompts++
			p.print(p.mark("A") + "$ " + p.mark("B"))
		case "mark":
			p.print(p.mark(argument))
		case "print":
			p.print(argument + "\r\n")
		case "send":
			p.NoteTyping(session.Typing{Data: []byte(argument + "\r"), Text: argument, First: true, Echoed: true, Entered: true})
		case "exec":
			p.BeginExec("key", argument)
		case "reads":
			p.reads(argument)
		case "after":
			pause, _ := time.ParseDuration(argument)
			p.Now = p.Now.Add(pause)
		case "exit":
			code, _ := strconv.Atoi(argument)
			p.Finish(keeper.Exit{Code: code, Known: true})
		default:
			panic("no such step: " + step)
		}
	}
	return p
}

func (p *Player) mark(kind string) string {
	return fmt.Sprintf("\x1b]133;%s;tty7=OURS;n=%d;sh=bash\a", kind, p.prompts)
}

func (p *Player) print(text string) {
	p.Log, p.LastOutput = append(p.Log, text...), p.Now
	p.Screen.Write([]byte(text))
}

func (p *Player) reads(name string) {
	front := proc.Foreground{Pid: pid, Name: name, Argv: []string{name}}
	if name != "bash" {
		front.Pid++
	}
	for range 10 {
		p.Now = p.Now.Add(100 * time.Millisecond)
		p.Sampled(session.Sample{Epoch: p.Epoch, At: p.Now, Reading: true, Alone: name == "bash", Foreground: front})
	}
}
