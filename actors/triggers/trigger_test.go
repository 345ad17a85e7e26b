package triggers

import (
	"bytes"
	"cmp"
	"encoding/json"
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
		for _, notice := range Notices(cmp.Or(c.machine, messages.MachineLocal), c.event) {
			notice.Message = cmp.Or(notice.Said, notice.Message)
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

// supervised runs a script as the server's child would, for at most so long.
func supervised(t *testing.T, limit, script string) (result outcome) {
	var report bytes.Buffer
	if err := Supervise([]string{limit, "sh", "-c", script}, strings.NewReader("notice"), &report); err != nil {
		t.Error(err)
	}
	_ = json.Unmarshal(report.Bytes(), &result)
	return result
}

func TestAFailureHasItsComplaint(t *testing.T) {
	if got := supervised(t, "1m", "cat >&2; exit 3"); got != (outcome{"exit status 3", "notice"}) {
		t.Errorf("got %+v", got)
	}
}

func TestACommandThatHangsIsKilledWithItsChildren(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	pipe := filepath.Join(home, "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	held, err := os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	if got := supervised(t, "300ms", "sleep 600 >pipe & wait"); !strings.Contains(got.Failure, "took over 300ms") {
		t.Errorf("got %+v", got)
	}
	_, _ = io.Copy(io.Discard, held) // The pipe ends with the child.
}
