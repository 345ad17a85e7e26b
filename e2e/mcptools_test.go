package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMCPDoesWhatTheCommandLineDoes(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	theirs := s.pane("--name", "theirs", "--", "cat")
	// Each account's shell reads one of these when it logs in.
	for _, profile := range []string{".profile", ".zprofile"} {
		s.write("home/"+profile, "export FROM_LOGIN=login BOTH=login\n")
	}
	s.write("home/.config/fish/config.fish", "set -x FROM_LOGIN login; set -x BOTH login\n")
	s.Env = append(s.Env, "BOTH=client")
	m := s.mcp()

	m.gives("run", `{"command":["sh","-c","echo $FROM_LOGIN $BOTH $OWN '<&>' $(stty size) $(cat); exit 3"],"env":{"OWN":"own"},"cols":77,"rows":9,"stdin":"fed"}`,
		`"output":"client own <&> 9 77 fed"`, `"exit_code":3`)
	agent := s.write("claude", "#!/bin/sh\necho $FROM_LOGIN $BOTH\n")
	s.must(os.Chmod(agent, 0o700))
	m.gives("run", `{"command":["`+agent+`"]}`, `"output":"login client"`)
	m.gives("run", `{"command":["sh","-c","env | grep -c FROM_LOGIN"]}`, `"output":"0"`)
	m.gives("run", `{"command":["sleep","99"],"timeout_seconds":0.1}`, `"timed_out":true`, `"exit_code":null`)
	m.gives("run", `{"command":["pwd"],"cwd":"~"}`, `/home"`)
	m.gives("run", `{"command":["no-such-command"]}`, "error: ", "no-such-command")

	id := field(t, m.call("new_pane", `{"name":"scratch"}`), "pane")
	pane := `{"pane":"%` + id + `"`
	beside := field(t, m.call("new_pane", `{"split":`+id+`,"beside":true,"pane_name":"web","command":["cat"]}`), "pane")
	if got := m.gives("list_panes", `{"mine":true}`, `"workspace_name":"scratch"`, `"name":"web"`, `"pane":`+beside); field(t, got, "panes.len") != "2" {
		t.Errorf("%s is not mine: %s", theirs, got)
	}
	m.gives("resize_pane", `{"pane":"%web","cols":90}`, `"cols":90`, `"pane":`+beside)
	m.gives("procs", pane+`}`, `"name":"bash"`, `"ports":[]`)

	output := field(t, m.gives("exec", pane+`,"command":"seq 20000"}`, `"output":"1\n2\n`, `\n20000"`), "output")
	notice := regexp.MustCompile(`(\d+)\n\[.* id (\d+), offset (\d+)]`).FindStringSubmatch(output)
	last, _ := strconv.Atoi(notice[1])
	m.gives("read_more", `{"id":`+notice[2]+`,"offset":`+notice[3]+`}`, fmt.Sprintf(`"text":"%d\n`, last+1), `"next_offset"`)
	m.gives("history", pane+`}`, `"command":"seq 20000"`)
	m.gives("capture", pane+`,"command":1,"tail":1}`, `"text":"20000"`)

	m.gives("capture", `{"pane":"%99"}`, "error: no pane %99; `list_panes` lists them")
	m.gives("new_worktree", `{"task":"x"}`, "error: ", "agent")
	if got := m.gives("exec", pane+`,"command":"cat","timeout_seconds":0.3}`, `"ending":"timed_out"`); strings.Contains(got, "--") {
		t.Errorf("the advice has flags: %s", got)
	}
}

func TestMCPReportsProgressAndASetupOutlivesItsCall(t *testing.T) {
	t.Parallel()
	s := newAgentServer(t)
	repo, gate := s.newRepository(), filepath.Join(s.Dir, "gate")
	s.must(syscall.Mkfifo(gate, 0o600))
	s.write("repo/.tty7/setup", "#!/bin/sh\ncat "+gate+" >>"+gate+".log\n")
	s.bash(repo, "git add -f .tty7/setup && git commit -qm setup")

	// The client's limit is the first sign of progress, and the setup ends once the repeat shows some.
	ctx, giveUp := context.WithCancel(t.Context())
	openGate := sync.OnceValue(func() error { return os.WriteFile(gate, []byte("once"), 0) })
	options := &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, progress *mcp.ProgressNotificationClientRequest) {
		if giveUp(); progress.Params.ProgressToken == "repeat" {
			_ = openGate()
		}
	}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), &mcp.CommandTransport{Command: s.Command("mcp")}, nil)
	s.must(err)
	defer session.Close()
	const arguments = `{"repo":"repo","setup":true}`
	call := &mcp.CallToolParams{Name: "new_worktree", Arguments: json.RawMessage(arguments)}
	call.SetProgressToken("setup")
	if _, err := session.CallTool(ctx, call); !errors.Is(err, context.Canceled) {
		t.Fatalf("the first call gave %v", err)
	}
	call = &mcp.CallToolParams{Name: call.Name, Arguments: call.Arguments}
	call.SetProgressToken("repeat")
	if result, err := session.CallTool(t.Context(), call); err != nil || result.IsError {
		t.Fatalf("the repeat gave %+v, %v", result, err)
	}
	s.must(openGate())
	m := mcpSession{session, t}
	if got := m.call("list_worktrees", `{"repo":"repo"}`); field(t, got, "worktrees.len") != "1" {
		t.Errorf("the repeated call made another: %s", got)
	}
}
