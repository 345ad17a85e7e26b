package session

import (
	"strings"
	"testing"
	"time"

	"tty7/internal/agent"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
	"tty7/vtgrid"
)

const pastesOn = "\x1b[?2004h"

var began = time.UnixMilli(1e12)

// A scene is a pane, some time after everything in it happened at once.
type scene struct {
	agent  agent.State
	screen string
	after  time.Duration
	change func(*Session)
}

func (c scene) session() *Session {
	s := &Session{ID: 7, Activity: NewActivity(began), Now: began.Add(c.after)}
	s.Prompt, s.LastInput.At = NewShells("", Running), began
	s.Attach(vtgrid.New(60, 6))
	s.Screen.Write([]byte(c.screen))
	s.Agent = c.agent
	s.Agent.Since = began.UnixMilli()
	if c.change != nil {
		c.change(s)
	}
	return s
}

func TestWhenAMessageMayBeTyped(t *testing.T) {
	reported := func(status agent.Status) agent.State {
		return agent.State{Agent: "claude", Status: status, Source: agent.SourceReport, Message: "rm x?", Question: agent.Question{Read: true}}
	}
	answered := reported(agent.Waiting)
	answered.Memory.Answered = true
	silent, starting := agent.State{Agent: "aider"}, agent.State{Agent: "gemini", Status: agent.Idle, Source: agent.SourceTitle}
	early := agent.State{Agent: "opencode", Status: agent.Idle, Source: agent.SourceHook}
	for _, c := range []struct {
		name string
		scene
		want    Readiness
		refusal string
		// alarm is when the answer may change with nothing else happening, if it may.
		alarm time.Duration
	}{
		{name: "done", scene: scene{agent: reported(agent.Done), screen: "❯ ", after: keyTime}, want: AgentReady},
		{name: "a key that may not have shown yet", scene: scene{agent: reported(agent.Done)}, want: AgentSoon, alarm: keyTime},
		{name: "working", scene: scene{agent: reported(agent.Working), after: time.Hour}, want: AgentBusy},
		{name: "a dialog", scene: scene{agent: reported(agent.Waiting)}, refusal: `showing a dialog ("rm x?")`},
		{name: "a dialog that was just answered", scene: scene{agent: answered}, want: AgentSoon, alarm: dialogTime},
		{name: "a dialog that the answer did not close", scene: scene{agent: answered, after: dialogTime}, refusal: "showing a dialog"},
		{name: "a menu that may be closing", scene: scene{agent: reported(agent.Idle), screen: "Esc to close", after: keyTime}, want: AgentSoon, alarm: drawTime},
		{name: "a menu", scene: scene{agent: reported(agent.Idle), screen: "Esc to close", after: drawTime}, refusal: "Esc to close"},
		{name: "a draft", scene: scene{agent: reported(agent.Done), screen: "❯ half", after: drawTime}, refusal: "already holds text"},
		{name: "a placeholder", scene: scene{agent: reported(agent.Done), screen: "❯ Try this\x1b[3G", after: drawTime}, want: AgentReady},

		{name: "a command that may be an agent", want: AgentSoon, alarm: recogniseTime},
		{name: "a command that is none", scene: scene{after: recogniseTime}, refusal: "no agent is running in pane %7"},
		{name: "an ended pane", scene: scene{agent: reported(agent.Done), change: func(s *Session) { s.Exit = &keeper.Exit{} }}, refusal: "has ended"},
		{name: "news on its way", scene: scene{agent: reported(agent.Done), after: time.Hour, change: func(s *Session) { s.Signal(agent.Reset()) }}, want: AgentSoon},

		{name: "silent so far", scene: scene{agent: silent, after: boxQuiet}, want: AgentBusy, alarm: firstStatusTime},
		{name: "silent behind a dialog", scene: scene{agent: silent, screen: "Do you trust this?", after: boxQuiet}, refusal: "Do you trust"},
		{name: "silent for good", scene: scene{agent: silent, after: firstStatusTime}, refusal: "reports no status"},

		{name: "starting, and still drawing", scene: scene{agent: starting, screen: pastesOn}, want: AgentSoon, alarm: boxQuiet},
		{name: "starting, with pastes off", scene: scene{agent: starting, after: boxQuiet}, want: AgentSoon, alarm: boxTime},
		{name: "starting, with pastes off for good", scene: scene{agent: starting, after: boxTime}, want: AgentReady},
		{name: "starting, behind a dialog", scene: scene{agent: starting, screen: pastesOn + "Sign in with", after: boxQuiet}, refusal: "Sign in with"},
		{name: "idle before its box is drawn", scene: scene{agent: early, screen: pastesOn, after: boxTime}, want: AgentBusy, alarm: firstStatusTime},
		{name: "idle with its box drawn", scene: scene{agent: early, screen: "╹▀▀▀", after: boxTime}, want: AgentReady},
		{name: "started", scene: scene{agent: starting, screen: pastesOn, after: boxQuiet}, want: AgentReady, alarm: boxTime},
	} {
		var need Need
		got, err := CheckAgent(c.session(), began, &need)
		switch {
		case c.refusal != "":
			if err == nil || !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("%s: got %v, want a refusal with %q", c.name, err, c.refusal)
			}
		case err != nil || got != c.want:
			t.Errorf("%s: got %d, %v; want %d", c.name, got, err, c.want)
		case need.Alarm.IsZero() != (c.alarm == 0) || c.alarm != 0 && need.Alarm.Sub(began) != c.alarm:
			t.Errorf("%s: the alarm is for %v, want %v", c.name, need.Alarm.Sub(began), c.alarm)
		}
	}
}

func TestWhenAPasteHasBeenTaken(t *testing.T) {
	drawnAgain := func(s *Session) { s.LastOutput = began.Add(PastePause / 2) }
	for name, c := range map[string]struct {
		scene
		want bool
	}{
		"drawn just now":    {scene{screen: "text"}, false},
		"drawn, then still": {scene{screen: "text", after: PastePause}, true},
		"still being drawn": {scene{screen: "text", after: PastePause, change: drawnAgain}, false},
		"not drawn yet":     {scene{after: PastePause}, false},
		"never drawn":       {scene{after: drawTime}, true},
	} {
		if got := PasteTaken(c.session(), began, &Need{}); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestWhatBecomesOfAMessage(t *testing.T) {
	const added, entered = 8, 10
	for name, c := range map[string]struct {
		agent      agent.State
		from, want Stage
	}{
		"only the turn before":     {agent.State{Agent: "claude", Entered: agent.Entered{Working: 5, Done: entered}}, Submitted, Submitted},
		"working":                  {agent.State{Agent: "claude", Entered: agent.Entered{Working: 11}}, Submitted, Delivered},
		"another's turn":           {agent.State{Agent: "claude", Entered: agent.Entered{Working: 11}}, Queued, Queued},
		"done with no word of it":  {agent.State{Agent: "claude", Entered: agent.Entered{Done: 11}}, Submitted, Delivered},
		"begun, and the agent out": {agent.State{Entered: agent.Entered{Working: 11}, Left: 12}, Submitted, Delivered},
		"the agent out":            {agent.State{Left: 12}, Submitted, Failed},
		"another in its place":     {agent.State{Agent: "claude", Status: agent.Idle, Left: 9}, Queued, Failed},
		"the one before it out":    {agent.State{Agent: "claude", Status: agent.Idle, Left: 7}, Queued, Queued},
	} {
		s := scene{agent: c.agent}.session()
		s.ReadText = func(ptyio.Span) string { return "" }
		s.Outbox = []Message{{Stage: c.from, Added: added, Entered: entered}}
		if s.settleMessages(); s.Outbox[0].Stage != c.want {
			t.Errorf("%s: got %+v", name, s.Outbox[0])
		}
	}
}
