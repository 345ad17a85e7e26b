package agent

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The lines are those of Claude Code, Gemini, Copilot and Kimi, less the keys that are not read.
const (
	claudeAsk    = `{"type":"user","message":{"role":"user","content":"go"}}`
	claudeTool   = `{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"first"},{"type":"tool_use"}]}}`
	claudeAnswer = `{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"a\nb"}]}}`
	claudeSide   = `{"type":"assistant","isSidechain":true,"message":{"role":"assistant","content":[{"type":"text","text":"no"}]}}`

	geminiAsk    = `{"type":"user","content":[{"text":"go"}]}`
	geminiTool   = `{"type":"gemini","content":"first","toolCalls":[{"name":"glob"}]}`
	geminiAnswer = `{"type":"gemini","content":"a\nb"}`

	copilotAsk    = `{"type":"user.message","data":{"content":"go"}}`
	copilotTool   = `{"type":"assistant.message","data":{"content":"first","toolRequests":[{"name":"bash"}]}}`
	copilotAnswer = `{"type":"assistant.message","data":{"content":"a\nb","toolRequests":[]}}`
	copilotHook   = `{"type":"hook.start","data":{"hookType":"agentStop"}}`
	copilotEnd    = `{"type":"hook.end","data":{"hookType":"agentStop"}}`

	kimiEvent = `{"type":"context.append_loop_event","agentId":"main","event":`
	kimiBegin = kimiEvent + `{"type":"step.begin"}}`
	kimiStep1 = kimiBegin + "\n" + kimiEvent + `{"type":"content.part","part":{"type":"text","text":"first"}}}` + "\n" +
		kimiEvent + `{"type":"step.end","finishReason":"tool_use"}}`
	kimiStep2 = kimiBegin + "\n" + kimiEvent + `{"type":"content.part","part":{"type":"think","text":"hm"}}}` + "\n" +
		kimiEvent + `{"type":"content.part","part":{"type":"text","text":"a\n"}}}` + "\n" +
		kimiEvent + `{"type":"content.part","part":{"type":"text","text":"b"}}}` + "\n" +
		kimiEvent + `{"type":"step.end","finishReason":"end_turn"}}`
	kimiEnd = `{"type":"turn.ended","agentId":"main"}`
)

func write(t *testing.T, path string, lines ...string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyThisTurnsLastMessageIsAnAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		lines []string
		want  finding
	}{
		"Claude":                      {[]string{claudeAsk, claudeTool, claudeAsk, claudeAnswer, claudeSide, `{"type":"system"}`}, answered},
		"Claude, at a tool":           {[]string{claudeAsk, claudeTool}, behind},
		"Claude, at the next message": {[]string{claudeAnswer, claudeAsk}, behind},
		"a line half written":         {[]string{claudeAnswer, `{"type":"assis`}, behind},
		"Gemini":                      {[]string{geminiAsk, geminiTool, geminiAnswer, `{"$set":{}}`}, answered},
		"Gemini, at a tool":           {[]string{geminiAsk, geminiTool}, behind},
		"Gemini, at the next message": {[]string{geminiAnswer, geminiAsk}, behind},
		"Copilot":                     {[]string{copilotAsk, copilotTool, copilotAnswer, copilotHook}, answered},
		"Copilot, at a tool":          {[]string{copilotAsk, copilotTool}, behind},
		"Copilot, at the turn before": {[]string{copilotAnswer, copilotHook, copilotEnd}, behind},
		"Kimi":                        {[]string{kimiStep1, kimiStep2}, answered},
		"Kimi, at a tool":             {[]string{kimiStep1}, behind},
		"Kimi, at the turn before":    {[]string{kimiStep2, kimiEnd}, behind},
		"another format":              {[]string{"hello", `{"said":"a"}`}, unreadable},
	} {
		path := filepath.Join(t.TempDir(), "log")
		write(t, path, c.lines...)
		if text, found := lastAnswer(tail(path)); found != c.want || found == answered && text != "a\nb" {
			t.Errorf("%s: got %q, %d; want %d", name, text, found, c.want)
		}
	}
}

func TestKimisLogIsFoundByItsSession(t *testing.T) {
	home := t.TempDir()
	t.Setenv("KIMI_CODE_HOME", home)
	entry := func(id string) string {
		return fmt.Sprintf(`{"sessionId":%q,"sessionDir":%q}`, id, filepath.Join(home, id))
	}
	write(t, filepath.Join(home, "session_index.jsonl"), entry("s1"), entry("s2"))
	write(t, filepath.Join(home, "s1/agents/main/wire.jsonl"), kimiStep2)
	write(t, filepath.Join(home, "s2/agents/main/wire.jsonl"), kimiStep2, kimiEnd)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for id, want := range map[string]string{"s1": "a\nb", "s2": "", "s3": ""} {
		if got, found := AwaitTranscript(ended, "kimi", fmt.Appendf(nil, `{"session_id":%q}`, id)); got.Text != want || found != (want != "") {
			t.Errorf("%s: got %+v, %v", id, got, found)
		}
	}
}
