package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type mcpSession struct {
	*mcp.ClientSession
	t *testing.T
}

func (s *server) mcp() mcpSession {
	s.t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(s.t.Context(), &mcp.CommandTransport{Command: s.Command("mcp")}, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = session.Close() })
	return mcpSession{session, s.t}
}

// call gives a tool's result as JSON, or its error after "error: ".
func (m mcpSession) call(tool, arguments string) string {
	m.t.Helper()
	result, err := m.CallTool(m.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		m.t.Fatalf("%s %s: %v", tool, arguments, err)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "error: " + text
	}
	return text
}

func (m mcpSession) gives(tool, arguments string, wanted ...string) string {
	m.t.Helper()
	got := m.call(tool, arguments)
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			m.t.Fatalf("%s %s: no %s in %.2000s", tool, arguments, want, got)
		}
	}
	return got
}

func TestMCPDrivesAPane(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.mcp()
	for tool, err := range m.Tools(t.Context(), nil) {
		if err != nil || tool.Description == "" {
			t.Errorf("%+v, %v", tool, err)
		}
	}
	id := field(t, m.call("new_pane", `{"name":"scratch"}`), "pane")
	pane := `{"pane":` + id
	m.gives("list_panes", `{}`, `"pane":`+id, `"live":true`)
	m.gives("exec", pane+`,"command":"echo hi; (exit 7)"}`, `"output":"hi"`, `"exit_code":7`)
	if got := m.gives("exec", pane+`,"command":"seq 100000"}`, "earlier bytes left out", `\n100000"`); len(got) > 48<<10 {
		t.Errorf("%d bytes of output", len(got))
	}

	m.gives("send", pane+`,"text":"echo ready; cat","enter":true}`, `"bytes":15`)
	cursor := field(t, m.gives("wait", `{"panes":[`+id+`],"text":"ready"}`, `"matched":true`), "cursor")
	m.gives("exec", pane+`,"command":"true"}`, "error: ")
	m.gives("wait", `{"panes":[`+id+`],"until":["free"],"timeout_seconds":0}`, `"timed_out":true`)
	m.gives("wait", `{"panes":[`+id+`],"until":["soon"]}`, "error: ", "not a state")
	m.gives("send", pane+`,"keys":["hyper"]}`, "error: ", "hyper")
	m.gives("send", `{"pane":"one"}`, "error: ")

	// A wait in progress holds up no other call, and once it is cancelled it takes nobody's answer.
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := m.CallTool(ctx, &mcp.CallToolParams{Name: "wait", Arguments: json.RawMessage(`{"panes":[` + id + `],"until":["free"],"changed":true,"timeout_seconds":9999}`)})
		ended <- err
	}()
	m.call("send", pane+`,"text":"again","enter":true}`)
	m.gives("capture", pane+`,"since":`+cursor+`}`, "again")
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the cancelled call gave %v", err)
	}
	m.call("list_panes", `{}`) // by which the cancellation has arrived
	s.ok("send", id, "--key=C-d")
	s.ok("wait", id, "--until=free", "--since=0", longEnough) // moves no mark
	s.ok("wait", id, "--until=free", "--changed", "--timeout=0")

	m.gives("close_pane", pane+`}`, `"closed":[`+id+`]`)
	m.gives("close_pane", pane+`}`, "error: no pane")
	if got := s.field("workspaces", "ls"); got != "[]" {
		t.Errorf("left %s", got)
	}
	s.ok("server", "stop")
	m.gives("list_panes", `{}`, "error: no server")
}

func TestMCPDelegates(t *testing.T) {
	t.Parallel()
	s := newAgentServer(t)
	s.newRepository()
	m := s.mcp()
	m.gives("list_agents", `{}`, `"agents":[]`)
	id := field(t, m.call("new_worktree", `{"repo":"repo","name":"w","agent":"gemini","task":"commit"}`), "pane")
	m.gives("wait", `{"panes":[`+id+`],"changed":true}`, `"outcome":"completed"`)
	m.gives("prompt", `{"pane":`+id+`,"text":"TOOL","wait":true}`, `"status":"waiting"`)
	m.gives("prompt", `{"pane":`+id+`,"text":"hello?"}`, "error: ", "dialog")
	m.gives("list_agents", `{}`, `"agent":"Gemini"`)
	m.gives("list_worktrees", `{"repo":"repo"}`, `"ahead":1`, `"status":"waiting"`)
	m.gives("diff_worktree", `{"repo":"repo","name":"w"}`, `"path":"w.txt"`, `\n+x`)
	m.gives("merge_worktree", `{"repo":"repo","name":"w"}`, "error: ", "is waiting")
	m.gives("remove_worktree", `{"repo":"repo","name":"w"}`, "error: ", "`close_panes`")
	m.gives("remove_worktree", `{"repo":"repo","name":"w","close_panes":true}`, `"branch_kept":true`)
}

func TestMCPReachesEveryOtherVerb(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.pane()
	m := s.mcp()
	file := s.write("tty7.toml", "name = \"stack\"\n[[pane]]\nname = \"web\"\nrun = \"echo listening; cat\"\nready = { text = \"listening\" }\n")
	m.gives("verb", `{"args":["--help"]}`, "Hand work to agents")
	m.gives("verb", `{"args":["up","`+file+`"]}`, `"exit_code":0`, `"started":true`)
	m.gives("verb", `{"args":["tab","new","stack","--name","extra"]}`, `"pane":`)
	if got := m.gives("list_panes", `{"mine":true}`, `"name":"web"`, `"name":"extra"`); strings.Count(got, `"pane":`) != 2 {
		t.Errorf("mine are %s", got)
	}
	m.gives("verb", `{"args":["run","--stdin","--","sh","-c","tr a-z A-Z; exit 3"],"stdin":"typed\n"}`, `"exit_code":3`, "TYPED")
	m.gives("verb", `{"args":["events","--since","0"],"timeout_seconds":1}`, `"timed_out":true`)
	m.gives("verb", `{"args":["attach"]}`, "error: ", "a process of its own")
	m.gives("verb", `{"args":["pane","respawn","%nobody"]}`, "error: ", "nobody")
	m.gives("verb", `{"args":[]}`, "error: ", "needs args")

	// The tools' own arguments for a conversation with a program.
	m.gives("exec", `{"pane":"%extra","command":"read -p name? name; echo hello $name","stop_at_input":true}`, "name?", `"ending":"awaiting`)
	m.gives("send", `{"pane":"%extra","text":"world","enter":true,"wait":true}`, "hello world", `"exit_code":0`)
	m.gives("wait", `{"panes":["%extra"],"text":"hello world","since":0}`, `"matched":true`)
	m.gives("verb", `{"args":["down","`+file+`"]}`, `"exit_code":0`)
}
