package triggers

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tty7/messages"
)

func facts(pane messages.PaneFacts, happened messages.Happening) messages.Event {
	return messages.Event{Layout: &messages.LayoutEvent{Delta: messages.Delta{PaneFacts: &messages.PaneFactsChanged{Pane: pane, Happened: happened}}}}
}

func TestWhatACommandIsTold(t *testing.T) {
	claude := func(message, outcome string) messages.PaneFacts {
		return messages.PaneFacts{ID: 7, Agent: &messages.AgentFacts{Agent: "Claude", Message: messages.OrNull(message), Outcome: outcome}}
	}
	for _, c := range []struct {
		machine string
		event   messages.Event
		want    string
	}{
		{"", facts(claude("a\n\nb\x00\x1b[2J", ""), messages.AgentWaiting), "agent.waiting %7 a b??[2J"},
		{"box", facts(claude("", "interrupted"), messages.AgentDone), "agent.done box:%7 Claude is done (interrupted)"},
		{"", facts(claude("as before", "completed"), ""), ""},
		{"", facts(messages.PaneFacts{ID: 2, Title: "make", ExitCode: new(3)}, messages.PaneExited), "pane.exited %2 make exited with code 3"},
		{"", facts(messages.PaneFacts{ID: 2, Title: "vim"}, messages.PaneBell), "pane.bell %2 vim rang the bell"},
		{"", messages.Event{Command: &messages.CommandEvent{Pane: 1, Exit: new(2), ElapsedMs: 1500}}, "command.failed %1 a command exited with code 2 after 1.5s"},
		{"", messages.Event{Command: &messages.CommandEvent{Pane: 1, Exit: new(0)}}, ""},
		{"", messages.Event{Command: &messages.CommandEvent{Pane: 1}}, ""},
		{"", messages.Event{Resync: &messages.Sequenced{}}, ""},
	} {
		var values []string
		for _, notice := range Notices(c.machine, c.event) {
			for _, variable := range notice.variables() {
				_, value, _ := strings.Cut(variable, "=")
				values = append(values, value)
			}
		}
		if got := strings.Join(values, " "); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestRunsAreBounded(t *testing.T) {
	var q Queue
	started, dropped := 0, 0
	for seq := range uint64(maxRunning + maxQueued + 2) {
		if q.Add(Notice{Seq: seq}) {
			dropped++
		}
		if _, ok := q.Next(); ok {
			started++
		}
	}
	q.Done()
	if next, ok := q.Next(); started != maxRunning || dropped != 2 || !ok || next.Seq != maxRunning+2 {
		t.Errorf("%d started and %d were dropped, and the next is %d", started, dropped, next.Seq)
	}
}

func TestAMessageIsData(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	const message = `$(touch ran); "a" <b>`
	script := `cat >input; printf %s "$TTY7_EVENT_MESSAGE" >&2; exit 3`
	complaint, err := Run(t.Context(), []string{"sh", "-c", script}, os.Environ(), Notice{Message: message})
	if err == nil || complaint != message {
		t.Errorf("got %q, %v", complaint, err)
	}
	var notice Notice
	input, _ := os.ReadFile(filepath.Join(home, "input"))
	if err := json.Unmarshal(input, &notice); err != nil || notice.Message != message {
		t.Errorf("its input was %s", input)
	}
	if _, err := os.Stat(filepath.Join(home, "ran")); err == nil {
		t.Error("the message was run")
	}
}

func TestACommandThatHangsIsKilledWithItsChildren(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	pipe, late := filepath.Join(home, "pipe"), errors.New("too late")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	ended := make(chan error)
	go func() {
		_, err := Run(ctx, []string{"sh", "-c", "sleep 600 >pipe & wait"}, os.Environ(), Notice{})
		ended <- err
	}()
	held, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	cancel(late)
	_, _ = io.Copy(io.Discard, held) // The pipe ends with the child.
	if err := <-ended; !errors.Is(err, late) {
		t.Errorf("got %v", err)
	}
}
