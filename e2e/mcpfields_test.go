package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// missingFields lists the paths that a verb's JSON has and a tool's lacks. Of a list it takes the first row.
func missingFields(path string, verb, tool json.RawMessage) (missing []string) {
	var wantRows, gotRows []json.RawMessage
	if json.Unmarshal(verb, &wantRows) == nil && len(wantRows) > 0 {
		if json.Unmarshal(tool, &gotRows) != nil || len(gotRows) == 0 {
			return []string{path + "0"}
		}
		return missingFields(path+"0.", wantRows[0], gotRows[0])
	}
	var want, got map[string]json.RawMessage
	_, _ = json.Unmarshal(verb, &want), json.Unmarshal(tool, &got) // What is no object has no fields.
	for name, value := range want {
		if got[name] == nil {
			missing = append(missing, path+name)
		} else {
			missing = append(missing, missingFields(path+name+".", value, got[name])...)
		}
	}
	return missing
}

func TestEveryMCPToolHasEveryFieldOfItsVerb(t *testing.T) {
	t.Parallel()
	s := newAgentServer(t)
	s.newRepository()
	s.pane()
	m := s.mcp()
	tried := map[string]bool{"read_more": true, "verb": true} // These stand for no one verb.
	for _, pair := range []struct{ tool, arguments, verb string }{
		{"new_pane", `{"command":["cat"],"pane_name":"one"}`, "new -- cat"},
		{"new_pane", `{"split":1,"pane_name":"two"}`, "split %1 --v --name three"},
		{"resize_pane", `{"pane":1,"cols":90}`, "pane resize %1 --cols 91"},
		{"run", `{"command":["echo"]}`, "run --plain -- echo"},
		{"run", `{"command":["cat"],"timeout_seconds":0.3}`, "run --plain --timeout 0.3 -- cat"},
		{"exec", `{"pane":1,"command":"echo hi"}`, "exec %1 -- echo hi"},
		{"send", `{"pane":"%one","text":"x"}`, "send %one x"},
		{"send", `{"pane":1,"text":"echo $((6*7))","enter":true,"regex":"(42)"}`, "send %1 echo$IFS$((6*7)) --enter --wait --regex (42)"},
		{"wait", `{"panes":[1],"regex":"(42)"}`, "wait %1 --regex (42)"},
		{"wait", `{"panes":[1],"timeout_seconds":0}`, "wait %1 --timeout 0"},
		{"capture", `{"pane":1,"since":0}`, "capture %1 --plain --since 0"},
		{"capture", `{"pane":1,"screen":true}`, "capture %1 --screen"},
		{"screenshot", `{"pane":1}`, "screenshot %1 -o screen.png"},
		{"grep", `{"pattern":"^hi$"}`, "grep ^hi$"},
		{"history", `{"pane":1}`, "history %1"},
		{"procs", `{"pane":1}`, "procs %1"},
		{"list_panes", `{}`, "pane ls --all"},
		{"close_pane", `{"pane":"%two"}`, "pane close %three"},
		{"new_worktree", `{"repo":"repo","name":"a","agent":"gemini"}`, "worktree new b --repo repo --agent gemini"},
		{"prompt", `{"pane":AGENT,"text":"hello","reply":true}`, "prompt AGENT hello --reply"},
		{"prompt", `{"pane":AGENT,"text":"hello","wait":true}`, "prompt AGENT hello --wait"},
		{"reply", `{"pane":AGENT}`, "reply AGENT"},
		{"prompt", `{"pane":AGENT,"text":"TOOL","wait":true}`, "wait AGENT"},
		{"answer", `{"pane":AGENT}`, "answer AGENT"},
		{"list_agents", `{}`, "agents"},
		{"send", `{"pane":AGENT,"keys":["escape"]}`, "send %one --key escape"},
		{"wait", `{"panes":[AGENT],"until":["done","idle"]}`, "wait AGENT --until done,idle"},
		{"list_worktrees", `{"repo":"repo"}`, "worktree ls --repo repo"},
		{"diff_worktree", `{"repo":"repo","name":"a"}`, "worktree diff b --repo repo"},
		{"merge_worktree", `{"repo":"repo","name":"a","commit":true}`, "worktree merge b --repo repo --commit"},
		{"remove_worktree", `{"repo":"repo","name":"a"}`, "worktree rm b --repo repo"},
	} {
		if strings.Contains(pair.arguments, "AGENT") {
			agent := s.field("worktrees.0.pane", "worktree", "ls", "--repo", "repo")
			pair.arguments, pair.verb = strings.ReplaceAll(pair.arguments, "AGENT", agent), strings.ReplaceAll(pair.verb, "AGENT", agent)
		}
		if pair.tool == "diff_worktree" {
			for i := range 2 {
				s.must(os.WriteFile(filepath.Join(s.field(fmt.Sprint("worktrees.", i, ".path"), "worktree", "ls", "--repo", "repo"), fmt.Sprint("file", i)), nil, 0o600))
			}
		}
		tried[pair.tool] = true
		tool, verb := m.call(pair.tool, pair.arguments), s.Run(strings.Fields("--json "+pair.verb)...)
		if !json.Valid([]byte(tool)) || !json.Valid([]byte(verb.Stdout)) || strings.HasPrefix(verb.Stdout, `{"error"`) {
			t.Fatalf("%s gave %s, and %s gave %+v", pair.tool, tool, pair.verb, verb)
		}
		if missing := missingFields("", []byte(verb.Stdout), []byte(tool)); len(missing) > 0 {
			t.Errorf("%s lacks %v of `%s`:\n%s\n%s", pair.tool, missing, pair.verb, tool, verb.Stdout)
		}
	}
	for tool, err := range m.Tools(t.Context(), nil) {
		if err != nil || !tried[tool.Name] {
			t.Errorf("add %s to this test: %v", tool.Name, err)
		}
	}

	picture, err := m.CallTool(t.Context(), &mcp.CallToolParams{Name: "screenshot", Arguments: json.RawMessage(`{"pane":"1"}`)})
	s.must(err)
	if _, isImage := picture.Content[1].(*mcp.ImageContent); !isImage || picture.StructuredContent != nil {
		t.Errorf("Codex would see no image in %+v", picture)
	}
}
