package agent_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tty7/internal/agent"
	"tty7/internal/session"
	"tty7/vtgrid"
)

// A moment is one line of a recording in testdata. Each file is a run of the real agent against a
// scripted model: a long answer, an approval, an interrupt, an API error and a denial. Hooks have
// their whole input. Of the output only what tells of status is kept, which may be nothing.
type moment struct {
	Ms             int64
	Run, Hook, Key string
	Stdin          json.RawMessage
	Output         *string
	Want           string
}

// A player is a pane's actor and its tracker in one.
type player struct {
	*session.Session
	answers map[int64]string
}

func (p player) settle() {
	for _, next := range p.Effects.Signals {
		p.answers[next.Signal.Kept] = next.Signal.Answer.Text
		p.AgentChanged(p.Agent.Apply(next.Signal, next.At, int64(next.Stamp)), next.Stamp)
	}
	p.Effects = session.Effects{}
}

func (p player) passTo(now time.Time) {
	for due, wanted := p.Agent.Deadline(); wanted && due.Before(now); due, wanted = p.Agent.Deadline() {
		p.Now = due
		p.Signal(agent.Tick(p.LastOutput, p.Screen.ScreenLines(), p.Screen.Modes().BracketedPaste))
		p.settle()
	}
	p.Now = now
}

func (p player) play(slug string, m moment) {
	signal, ok := agent.FromInput([]byte(map[string]string{"enter": "\r", "escape": "\x1b"}[m.Key]))
	switch {
	case m.Run != "":
		signal, ok = agent.Foreground([]string{m.Run}, slug), true
	case m.Hook != "":
		signal, ok = agent.FromHook(slug, agent.Event(m.Hook), m.Stdin)
	case m.Output != nil:
		p.LastOutput = p.Now
		p.Screen.Write([]byte(*m.Output))
	}
	if ok {
		p.Signal(signal)
	}
	p.settle()
}

func TestWhatRealAgentsSent(t *testing.T) {
	for _, slug := range []string{"claude", "codex", "gemini", "copilot", "opencode", "qwen", "kimi", "pi"} {
		t.Run(slug, func(t *testing.T) {
			recording, err := os.ReadFile(filepath.Join("testdata", slug+".jsonl"))
			if err != nil {
				t.Fatal(err)
			}
			began := time.UnixMilli(1e12)
			p := player{&session.Session{Activity: session.NewActivity(began)}, map[int64]string{}}
			p.Prompt = session.NewShells("token", session.Running)
			p.Attach(vtgrid.New(120, 30))
			for line := range strings.Lines(string(recording)) {
				var m moment
				if err := json.Unmarshal([]byte(line), &m); err != nil {
					t.Fatal(err)
				}
				p.passTo(began.Add(time.Duration(m.Ms) * time.Millisecond))
				p.play(slug, m)
				if got := strings.TrimSpace(string(p.Agent.Status) + " " + string(p.Agent.Outcome)); m.Want != "" && got != m.Want {
					t.Fatalf("at %d ms: got %q, want %q", m.Ms, got, m.Want)
				}
			}
			turns := p.Agent.EndedTurns()
			if len(turns) < 5 || p.ResumeCommand() == nil {
				t.Fatalf("it ended with %+v", p.Agent)
			}
			fromTranscript := slug == "gemini" || slug == "copilot" || slug == "kimi"
			if first := p.answers[turns[0].Kept]; !fromTranscript && strings.Count(first, "ends here.") != 40 {
				t.Errorf("the first answer is %q", first)
			}
		})
	}
}
