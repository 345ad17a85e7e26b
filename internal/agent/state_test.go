package agent

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"
)

// pane plays a script of one-line events at a State, ticking as the tracker does.
type pane struct {
	state           State
	now, lastOutput time.Time
	stamp           int64
	screen          []string
	pastes          bool
	answers         []string
}

func (p *pane) apply(signal Signal, ok bool) {
	p.stamp++
	if signal.Answer.Source != "" {
		p.answers = append(p.answers, signal.Answer.Text)
		signal.Kept = int64(len(p.answers))
	}
	if ok {
		p.state = p.state.Apply(signal, p.now, p.stamp)
	}
}

func (p *pane) osc(body string) {
	signal, _, ok := FromOSC([]byte(body))
	p.apply(signal.Beside(func() []string { return p.screen }), ok)
}

func (p *pane) pass(span time.Duration, printing bool) {
	end := p.now.Add(span)
	for {
		due, wanted := p.state.Deadline()
		if wanted = wanted && !due.After(end); wanted {
			p.now = due
		} else {
			p.now = end
		}
		if printing {
			p.lastOutput = p.now
		}
		if !wanted {
			return
		}
		p.apply(Tick(p.lastOutput, p.screen, p.pastes), true)
	}
}

func (p *pane) play(event string) {
	verb, rest, _ := strings.Cut(event, " ")
	switch verb {
	case "run":
		slug, _ := Recognise(strings.Fields(rest), nil)
		p.apply(Foreground(strings.Fields(rest), slug), true)
	case "report":
		pairs, message, _ := strings.Cut(rest, " ")
		p.osc("7501;state=" + pairs + ":msg=" + base64.StdEncoding.EncodeToString([]byte(message)))
	case "hook":
		words := append(strings.SplitN(rest, " ", 3), "")
		p.apply(FromHook(words[0], Event(words[1]), []byte(words[2])))
	case "osc":
		p.osc(rest)
	case "type":
		p.apply(FromInput([]byte(rest)))
	case "screen":
		p.screen, p.lastOutput = strings.Split(rest, "|"), p.now
	case "quiet", "printing":
		span, _ := time.ParseDuration(rest)
		p.pass(span, verb == "printing")
	case "prompt":
		p.apply(Prompt(), true)
	case "pastes":
		p.pastes = true
	case "enter":
		p.apply(FromInput([]byte("\r")))
	case "reset":
		p.apply(Reset(), true)
	default:
		panic(event)
	}
}

// summary is the status, "anew" if it was entered after mark, and what else is set.
func (p *pane) summary(mark int64) string {
	s := p.state
	if !s.Present() {
		return "gone"
	}
	words := []string{string(s.Status), string(s.Outcome)}
	if s.Status == Unknown {
		words[0] = "unknown"
	} else if s.Entered.Of(s.Status) > mark {
		words = append(words, "anew")
	}
	if s.Inferred {
		words = append(words, "inferred")
	}
	if s.Message != "" {
		words = append(words, strconv.Quote(s.Message))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// play runs lines of the form "event" or "event => summary".
func play(t *testing.T, script string) State {
	t.Helper()
	return playPane(t, script).state
}

func playPane(t *testing.T, script string) pane {
	t.Helper()
	p := pane{now: time.UnixMilli(1e12), lastOutput: time.UnixMilli(1e12)}
	for line := range strings.Lines(strings.TrimSpace(script)) {
		event, want, checked := strings.Cut(strings.TrimSpace(line), " => ")
		mark := p.stamp
		p.play(event)
		if got := p.summary(mark); checked && got != want {
			t.Fatalf("after %q: got %s, want %s", event, got, want)
		}
	}
	return p
}

const (
	titleReady   = "osc 0;◇  Ready (p)"
	titleWorking = "osc 0;✦  Working… (p)"
	titleBlocked = "osc 0;✋  Action Required (p)"
)

func TestStatus(t *testing.T) {
	for name, script := range map[string]string{
		"a lead whose teammate lives": `
			report working:app=claude-code => working anew
			report working:id=t2pia0kcw => working
			hook claude stop {"last_assistant_message":"started"} => done completed anew "started"
			report working => done completed "started"
			hook claude prompt-submit => working anew
			hook claude stop-failure {"error":"400"} => done error anew "400"
			report clear:id=t2pia0kcw => done error "400"
			report working => working anew
			hook claude stop => working`,
		"Gemini's dialog about a loop": `
			osc 0;◇  Ready => idle anew
			osc 0;✦  Working => working anew
			hook gemini stop {"prompt_response":"{}"} => working
			screen A potential loop was detected|● 1. Keep loop detection enabled (esc)|  2. Disable it => working
			osc 0;◇  Ready => waiting anew`,
		"reports: approval, denial and failure": `
			run claude => unknown
			report idle:app=claude-code => idle anew
			report working => working anew
			report working:progress=50 => working
			report blocked:kind=permission rm x? => waiting anew "rm x?"
			report blocked:kind=permission rm x? => waiting "rm x?"
			report blocked:kind=permission rm y? => waiting anew "rm y?"
			report working => working anew
			report done => done completed anew
			report idle => done completed
			report working
			report blocked
			report idle => done interrupted anew
			report working
			report error HTTP 400 => done error anew "HTTP 400"
			report clear => unknown
			prompt => gone`,
		"the same dialog after an answer is a new one": `
			report blocked ok?
			type y
			report blocked ok? => waiting anew "ok?"`,
		"a menu at start is no turn": `
			run codex
			report idle
			report blocked:id=startup/hooks => waiting anew
			report idle => waiting
			report working:id=other => waiting
			report clear:id=startup => idle anew
			report blocked:kind=auth => waiting anew
			report idle => idle anew`,
		"a subtask does not end the turn": `
			report working
			report done:id=sub => working
			report blocked:id=sub which? => waiting anew "which?"
			report working:id=sub => working anew`,
		"hooks only add to reports": `
			report idle:app=codex
			hook codex prompt-submit => idle
			report working
			hook codex session-start => working
			hook codex permission-request {"tool_name":"Bash","tool_input":{"command":"ls"}} => working
			report blocked => waiting anew "Bash: ls"
			report working => working anew
			report blocked => waiting anew
			hook codex permission-request {"tool_name":"Bash"} => waiting "Bash"
			report working
			hook codex stop {"last_assistant_message":"bye"} => working
			report done => done completed anew "bye"
			type ` + "\x1b" + `
			quiet 1h => done completed "bye"`,
		"hooks alone": `
			hook qwen session-start => idle anew
			hook qwen notification {"message":"hello"} => idle
			hook qwen prompt-submit => working anew
			hook qwen session-start {"source":"compact"} => working
			hook qwen tool-start {"tool_name":"Bash"} => working
			hook qwen tool-start {"tool_name":"AskUserQuestion","tool_input":{"questions":[{"question":"A?"}]}} => waiting anew "A?"
			hook qwen permission-request {"tool_name":"AskUserQuestion","tool_input":{"questions":[{"question":"A?"}]}} => waiting "A?"
			hook qwen tool-complete => working anew
			hook qwen notification {"message":"look"} => waiting anew "look"
			hook qwen stop => done completed anew
			hook qwen notification {"message":"still there?"} => done completed
			hook qwen tool-complete => done completed
			hook qwen prompt-submit
			hook qwen stop {"status":"aborted"} => done interrupted anew
			hook qwen prompt-submit
			hook qwen stop-failure {"error":"rate_limit"} => done error anew "rate_limit"
			hook qwen session-end => idle anew`,
		"Esc with no hook, then silence": `
			hook droid prompt-submit
			type ` + "\x1b" + `
			printing 200ms
			quiet 999ms => working
			quiet 1ms => done interrupted anew inferred
			hook droid tool-complete => working anew`,
		"Esc that only closed a menu": `
			hook droid prompt-submit
			type ` + "\x1b" + `
			printing 8s => working
			quiet 1m => working
			type ` + "\x03" + `
			hook droid tool-complete
			quiet 1m => working
			quiet 30m => idle anew inferred`,
		"Esc does not interrupt Grok": `
			hook grok prompt-submit
			type ` + "\x1b" + `
			quiet 5s => working
			type ` + "\x1b[99;5u" + `
			quiet 1s => done interrupted anew inferred`,
		"a title alone": strings.Join([]string{
			titleWorking + " => gone",
			titleReady + " => idle anew",
			titleWorking + " => working anew",
			titleReady + " => done completed anew",
			titleWorking, titleBlocked + " => waiting anew",
			titleReady + " => done interrupted anew",
			titleWorking, "type \x1b", "quiet 2s => working",
			titleReady + " => done interrupted anew",
		}, "\n"),
		"a title beside hooks": strings.Join([]string{
			"run node /bin/gemini", titleReady, titleWorking, "hook gemini prompt-submit",
			`hook gemini notification {"notification_type":"ToolPermission","message":"Run?"} => working`,
			titleBlocked + ` => waiting anew "Run?"`,
			titleWorking + " => working anew",
			"hook gemini stop => working",
			titleReady + " => done completed anew",
			titleWorking, `hook gemini stop {"prompt_response":"[no response text]"}`,
			"screen  > hi|✕ [API Error: 400]| > Type your message",
			titleReady + ` => done error anew "API Error: 400"`,
			titleWorking, "hook gemini stop",
			"screen ✕ [API Error: 400]| > again| > Type your message",
			titleReady + " => done completed anew",
			titleWorking, titleReady + " => done interrupted anew",
		}, "\n"),
		"another agent's title and hooks": `
			run claude
			` + titleReady + ` => unknown
			hook cursor prompt-submit => unknown`,
		"a session started as a tool": `
			hook claude prompt-submit {"session_id":"outer"}
			hook claude session-start {"session_id":"inner"} => working
			hook claude stop {"session_id":"inner"} => working
			hook claude stop {"session_id":"outer"} => done completed anew`,
		"the OSC 777 line": `
			osc 777;notify;tty7://cli-agent;{"event":"dance"} => gone
			osc 777;notify;tty7://cli-agent;{"event":"stop" => gone
			osc 777;notify;tty7://cli-agent;{"v":1,"agent":"CLAUDE","event":"permission-request","message":"a;b"} => waiting anew "a;b"
			run ssh box => waiting "a;b"
			prompt => gone
			hook claude session-end => gone`,
		"notifications": `
			osc 9;hello => gone
			run aider
			osc 9;4;3 => unknown
			osc 9;Your turn => waiting anew inferred "Your turn"
			type y => unknown
			osc 777;notify;Aider;Again => waiting anew inferred "Again"
			hook aider prompt-submit
			osc 99;;ignored => working`,
		"a trust dialog": `
			run qwen
			quiet 2s
			screen │ Do you trust this folder? │
			printing 7s => unknown
			printing 1s => waiting anew inferred "Do you trust this folder?"
			type j
			quiet 1m => waiting inferred "Do you trust this folder?"
			type 1
			screen >
			quiet 300ms => unknown`,
		"a dialog after a slow start": `
			run gemini
			quiet 25s
			screen Do you trust this folder?
			quiet 5s => waiting anew inferred "Do you trust this folder?"
			` + titleReady + `
			quiet 10s => waiting anew inferred "Do you trust this folder?"`,
		"an agent that is silent until its first message": `
			run kimi
			quiet 5s => unknown
			pastes
			screen Trust this folder?
			quiet 1s => waiting anew inferred "Trust this folder?"
			enter
			screen >
			printing 3s => unknown
			quiet 2s => idle anew inferred
			type hello => idle inferred
			enter => unknown
			quiet 1m => unknown
			hook kimi prompt-submit => working anew`,
		"a session that opens after its first message": `
			hook copilot prompt-submit
			hook copilot session-start => working`,
		"an error that may be retried": `
			hook copilot prompt-submit
			hook copilot error {"error":{"message":"429"}}
			printing 8s
			quiet 5s => working
			hook copilot error {"error":{"message":"400"}}
			quiet 1s => done error anew inferred "400"`,
		"subagents that report Stop": `
			hook kimi prompt-submit
			hook kimi subagent-start
			hook kimi subagent-start
			hook kimi stop => working
			hook kimi subagent-stop => working
			hook kimi stop-failure => working
			hook kimi stop => done completed anew
			hook kimi prompt-submit
			hook kimi subagent-start
			hook kimi interrupt => done interrupted anew
			hook kimi prompt-submit
			hook kimi stop-failure {"error_message":"400"} => done error anew "400"`,
		"Droid's reminder is how it tells of an interrupt": `
			hook droid prompt-submit
			hook droid notification {"notification_type":"idle_prompt","message":"waiting"} => done interrupted anew
			hook droid prompt-submit
			hook droid stop
			hook droid notification {"notification_type":"idle_prompt"} => done completed`,
		"Cursor running Claude's hooks": `
			run agent --use-system-ca /h/.local/share/cursor-agent/versions/1/index.js => unknown
			hook claude prompt-submit {"cursor_version":"1"} => working anew`,
		"death, replacement and reset": `
			run claude
			report working
			run claude => working
			run codex => unknown
			report working
			reset => unknown
			run vim => gone`,
	} {
		t.Run(name, func(t *testing.T) { play(t, script) })
	}
}

func TestCountsAndIdentity(t *testing.T) {
	s := play(t, `
		run claude --model opus
		hook claude prompt-submit {"session_id":"s1","cwd":"/p"}
		hook claude tool-complete
		hook claude tool-complete
		hook claude stop
		hook claude stop`)
	got := fmt.Sprintln(s.Agent, s.LaunchArgv, s.SessionID, s.Cwd, s.Activity, s.Turns, s.Rich, s.Source)
	if want := "claude [claude --model opus] s1 /p 2 1 true hook\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASettledAgentNeedsNoTimer(t *testing.T) {
	for _, script := range []string{
		"run claude\nreport working",
		"run aider\nquiet 71s",
		"run aider\nscreen Do you trust me?\nquiet 11s\ntype j\nquiet 20s",
		"hook kimi prompt-submit\nhook kimi stop",
	} {
		if _, wanted := play(t, script).Deadline(); wanted {
			t.Errorf("a tick is wanted after %q", script)
		}
	}
}
