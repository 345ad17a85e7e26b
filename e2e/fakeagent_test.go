package e2e

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/term"
)

// fake-agent NAME [TASK] behaves as the real agent of that name does, as far as tty7 can tell:
//
//	claude  OSC 7501, once its query is answered, and hooks
//	codex   OSC 7501, and hooks that all run under the first codex to start
//	gemini  its title, and hooks that miss approvals and interrupts
//	droid   those hooks alone
//	kimi    hooks from its first message on, a shell's marks, and its answers in a transcript
//	aider   nothing
//
// A word in a message chooses the turn: SLOW works until Esc, MENU too but the first Esc only closes
// a menu, TOOL asks permission (Enter approves, then "f" finishes), FAIL fails, DIE exits with 3, COMMIT commits.
// KILLED exits as after SIGTERM, LONG answers in 60 lines, and HUGE in over 1 MiB.
// ASKS asks about two commands in a row, and reports only that it is blocked; PICK asks with a place for text.
// RUN, at the start, answers with the output of the rest as a command.
// With FAKE_DEAF it ignores keys for that long after it has drawn a dialog.
// Each message is added to $HOME/messages-PANE, and its arguments go to $HOME/args-PANE.
func init() {
	programs["fake-agent"] = runFakeAgent
	scriptCommands["fake-agents"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		dir := ts.MkAbs("agents")
		ts.Check(installFakeAgents(dir))
		ts.Setenv("PATH", dir+":"+ts.Getenv("PATH"))
	}
}

func installFakeAgents(dir string) error {
	err := os.MkdirAll(dir, 0o700)
	for _, name := range []string{"claude", "codex", "gemini", "droid", "kimi", "aider"} {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\nfake-agent "+name+" \"$@\"\n"), 0o700)
		}
	}
	return err
}

// pasteWindow is how long after reading text Codex takes Enter for a newline.
const pasteWindow = 120 * time.Millisecond

type fakeAgent struct {
	name, pane string
	input      chan string
	ownHooks   bool
}

func runFakeAgent() {
	f := fakeAgent{name: os.Args[1], pane: os.Getenv("TTY7_PANE"), input: make(chan string)}
	args := os.Args[2:]
	f.record("args", strings.Join(args, "|"))
	saved, _ := term.MakeRaw(0)
	defer term.Restore(0, saved) //nolint:errcheck // it is exiting
	go func() {
		buffer := make([]byte, 1<<16)
		for {
			n, err := os.Stdin.Read(buffer)
			if err != nil {
				os.Exit(1)
			}
			if os.Getenv("FAKE_ECHO") != "" {
				fmt.Printf("%q", buffer[:n])
			}
			f.input <- string(buffer[:n])
		}
	}()
	if f.ownHooks = len(args) > 0 && args[0] == "--no-daemon"; f.ownHooks {
		args = args[1:]
	}
	f.start()
	if len(args) > 0 && !strings.Contains(args[0], "resume") {
		f.turn(args[len(args)-1])
	}
	for {
		f.turn(f.readMessage())
	}
}

func (f fakeAgent) start() {
	switch f.name {
	case "claude":
		fmt.Print("\x1b]7501;?\a\x1b[c")
		answers := ""
		for !strings.HasSuffix(answers, "c") {
			answers += <-f.input
		}
		if !strings.HasPrefix(answers, "\x1b]7501;?") {
			os.Exit(9)
		}
	case "codex":
		if !f.ownHooks {
			f.serveHooks()
		}
	}
	if os.Getenv("FAKE_UNTRUSTED") != "" {
		f.show("idle", "")
		fmt.Print("Do you trust the files in this folder?\r\n")
		f.record("messages", "trusted by "+<-f.input)
		fmt.Print("\x1b[2J")
	}
	fmt.Print("\x1b[?2004h> ")
	if f.name != "codex" && f.name != "kimi" {
		f.hook("session-start", "")
	}
	f.show("idle", "")
}

func (f fakeAgent) readMessage() string {
	var box string
	var lastRead time.Time
	for chunk := range f.input {
		if chunk == "\r" && time.Since(lastRead) > pasteWindow {
			break
		}
		if box, lastRead = box+chunk, time.Now(); chunk == "\x03" {
			box = ""
		}
		fmt.Print("\r\n❯ ", strings.Repeat(".", min(len(box), 3)))
	}
	fmt.Print("\r\n")
	return strings.NewReplacer("\x1b[200~", "", "\x1b[201~", "", "\r", "\n").Replace(box)
}

func (f fakeAgent) turn(message string) {
	f.record("messages", message)
	if strings.HasPrefix(message, "/") {
		return
	}
	f.show("working", "")
	said, _ := json.Marshal(message)
	f.hook("prompt-submit", `,"prompt":`+string(said))
	answer := "bye"
	switch has := func(word string) bool { return strings.Contains(message, word) }; {
	case strings.HasPrefix(message, "RUN "):
		output, _ := exec.Command("sh", "-c", message[len("RUN "):]).CombinedOutput()
		answer = string(output)
	case has("DIE"):
		os.Exit(3)
	case has("KILLED"):
		os.Exit(143)
	case has("HUGE"):
		answer = strings.Repeat("é", 1<<20)
	case has("LONG"), has("Review") && !has("FAIL"):
		answer = ""
		for i := range 60 {
			answer += fmt.Sprintf("Finding %d: <a> & \"b\"\tends here\n", i+1)
		}
	case has("FAIL"):
		if f.name == "gemini" {
			fmt.Print("\r\n✕ [API Error: 400]\r\n")
			f.hook("stop", "")
		} else {
			f.hook("stop-failure", "")
		}
		f.show("error", "HTTP 400")
		return
	case has("MENU"):
		f.spinUntil("\x1b")
		fallthrough
	case has("SLOW"):
		f.spinUntil("\x1b")
		f.show("idle", "")
		return
	case has("ASKS"):
		commands := []string{"touch " + message, "rm -r \\\n  " + message}
		for _, command := range commands {
			quoted, _ := json.Marshal(command)
			f.hook("permission-request", `,"tool_name":"Bash","tool_input":{"command":`+string(quoted)+"}")
		}
		for i, command := range commands {
			key := f.ask(command, i == 0, "Yes, and don't ask again", "Yes", "No (esc)")
			if f.record("messages", fmt.Sprintf("%q to question %d of %s", key, i+1, message)); key == "\x1b" {
				f.show("idle", "")
				return
			}
		}
		f.show("working", "")
	case has("PICK"):
		f.hook("tool-start", `,"tool_name":"AskUserQuestion","tool_input":{"questions":[{"question":"Which one?"}]}`)
		key := f.ask("Which one?", true, "A", "B", "Type something else")
		if key == "3" {
			fmt.Print("\x1b[2J\x1b[H────\r\n Which one?\r\n   1. A\r\n   2. B\r\n ❯ 3. Type something else")
			key = f.readLine()
		}
		f.record("messages", "picked "+key)
		f.show("working", "")
	case has("TOOL"):
		f.hook("permission-request", `,"tool_name":"Bash","tool_input":{"command":"rm -r x"}`)
		f.show("blocked", "")
		if <-f.input != "\r" {
			f.show("idle", "")
			return
		}
		f.record("messages", "approved")
		f.show("working", "")
		f.spinUntil("f")
		f.hook("tool-complete", "")
	case exec.Command(filepath.Join(os.Getenv("HOME"), "work"), message).Run() == nil: // A test's own way to do a task.
	case has("ommit"):
		_ = exec.Command("sh", "-c", `echo x >>"${PWD##*/}.txt" && git add . && git commit -qm work`).Run()
	}
	quoted, _ := json.Marshal(answer)
	if f.name == "kimi" {
		fmt.Print("\x1b]133;A\a", answer, "\x1b]133;B\a\x1b]133;C\a\r\n")
		f.writeTranscript(quoted)
		f.hook("stop", "")
	} else {
		f.hook("stop", `,"last_assistant_message":`+string(quoted))
	}
	f.show("done", "")
}

// ask draws a dialog, and returns the key that closes it.
func (f fakeAgent) ask(text string, reports bool, options ...string) string {
	fmt.Print("\x1b[2J\x1b[H────\r\n ", strings.ReplaceAll(text, "\n", "\r\n "))
	for i, option := range options {
		fmt.Printf("\r\n %s %d. %s", map[bool]string{true: "❯", false: " "}[i == 0], i+1, option)
	}
	if reports {
		f.show("blocked", "")
	}
	deaf, _ := time.ParseDuration(os.Getenv("FAKE_DEAF"))
	for drawn := time.Now(); ; {
		if key := <-f.input; time.Since(drawn) >= deaf {
			fmt.Print("\x1b[2J\x1b[H")
			return key
		}
	}
}

func (f fakeAgent) readLine() (line string) {
	for !strings.HasSuffix(line, "\r") {
		line += <-f.input
	}
	fmt.Print("\x1b[2J\x1b[H")
	return strings.TrimSuffix(line, "\r")
}

func (f fakeAgent) writeTranscript(answer []byte) {
	home := filepath.Join(os.Getenv("HOME"), ".kimi-code")
	_ = os.MkdirAll(filepath.Join(home, "agents", "main"), 0o700)
	_ = os.WriteFile(filepath.Join(home, "session_index.jsonl"), fmt.Appendf(nil, `{"sessionId":"s%s","sessionDir":%q}`, f.pane, home), 0o600)
	_ = os.WriteFile(filepath.Join(home, "agents", "main", "wire.jsonl"), fmt.Appendf(nil, `{"event":{"type":"step.begin"}}
{"event":{"type":"content.part","part":{"type":"text","text":%s}}}
{"event":{"type":"step.end","finishReason":"end_turn"}}`, answer), 0o600)
}

func (f fakeAgent) spinUntil(key string) {
	for {
		select {
		case typed := <-f.input:
			if typed == key {
				return
			}
		case <-time.After(50 * time.Millisecond):
			fmt.Print("\r*")
		}
	}
}

func (f fakeAgent) show(state, message string) {
	switch f.name {
	case "claude", "codex":
		fmt.Printf("\x1b]7501;state=%s:app=%s:msg=%s\a", state, f.name, base64.StdEncoding.EncodeToString([]byte(message)))
	case "gemini":
		title, busy := map[string]string{"working": "✦  Working…", "blocked": "✋  Action Required"}[state]
		if !busy {
			title = "◇  Ready"
		}
		fmt.Printf("\x1b]0;%s (dir)\a", title)
	}
}

func (f fakeAgent) hook(event, more string) {
	dir, _ := os.Getwd()
	cwd, _ := json.Marshal(dir)
	payload := fmt.Sprintf(`{"session_id":"s%s","cwd":%s%s}`, f.pane, cwd, more)
	switch {
	case f.name == "aider":
	case f.name == "codex" && !f.ownHooks:
		if daemon, err := net.Dial("unix", fakeDaemon()); err == nil {
			fmt.Fprintln(daemon, event, payload)
			_, _ = daemon.Read(make([]byte, 1))
			daemon.Close()
		}
	default:
		f.runHook(event, payload)
	}
}

func (f fakeAgent) runHook(event, payload string) {
	hook := exec.Command("tty7", "agent-hook", f.name, event)
	hook.Stdin = strings.NewReader(payload)
	_ = hook.Run()
}

// fakeDaemon is an abstract socket, which has no length limit to meet and goes with its owner.
func fakeDaemon() string {
	home := os.Getenv("HOME")
	return "@" + home[max(0, len(home)-100):]
}

func (f fakeAgent) serveHooks() {
	listener, err := net.Listen("unix", fakeDaemon())
	if err != nil {
		return
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			line, _ := bufio.NewReader(conn).ReadString('\n')
			event, payload, _ := strings.Cut(line, " ")
			f.runHook(event, payload)
			conn.Close()
		}
	}()
}

func (f fakeAgent) record(what, text string) {
	file, err := os.OpenFile(filepath.Join(os.Getenv("HOME"), what+"-"+f.pane), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		fmt.Fprintln(file, text)
		file.Close()
	}
}
