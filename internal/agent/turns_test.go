package agent

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAnAnswerGoesToItsOwnTurn(t *testing.T) {
	stop := func(text string) string {
		return fmt.Sprintf(`hook claude stop {"session_id":"s","last_assistant_message":%q}`, text)
	}
	const begin, done = "report working", "report done"
	for _, test := range []struct {
		name   string
		script []string
		want   string
	}{
		{"before the report", []string{begin, stop("a"), done, begin, stop("b"), done}, "1 completed a, 2 completed b"},
		{"after the report", []string{begin, done, stop("a"), begin, done, stop("b")}, "1 completed a, 2 completed b"},
		{"with hooks alone", []string{"hook claude prompt-submit", stop("a"), "hook claude prompt-submit", stop("b")}, "1 completed a, 2 completed b"},
		{"a turn that another hook kept going", []string{begin, stop("a"), stop("b"), done}, "1 completed b"},
		{"a queued message that is interrupted", []string{begin, stop("a"), "hook claude prompt-submit", "report idle"}, "1 interrupted"},
		{"an interrupt", []string{begin, stop("a"), done, begin, "report idle"}, "1 completed a, 2 interrupted"},
		{"an error is no answer", []string{begin, "report error", `hook claude stop-failure {"last_assistant_message":"API Error"}`}, "1 error"},
		{"a session started as a tool", []string{begin, stop("a"), `hook claude stop {"session_id":"inner","last_assistant_message":"x"}`, done}, "1 completed a"},
		{"an agent that has left", []string{begin, stop("a"), done, "prompt"}, "1 completed a"},
		{"an agent that died in a turn", []string{begin, stop("a"), done, begin, "prompt"}, "1 completed a, 2 interrupted"},
		{"a new agent", []string{begin, stop("a"), done, "prompt", "run claude"}, ""},
		{"a new agent's first turn", []string{begin, stop("a"), done, "prompt", begin, done}, "1 completed"},
		{"a script's line", []string{`osc 777;notify;tty7://cli-agent;{"event":"stop","message":"a"}`}, "1 completed a"},
	} {
		p := playPane(t, strings.Join(test.script, "\n"))
		var turns []string
		for _, turn := range p.state.EndedTurns() {
			text := append([]string{""}, p.answers...)[turn.Kept]
			turns = append(turns, strings.TrimSpace(fmt.Sprintln(turn.N, turn.Outcome, text)))
		}
		if got := strings.Join(turns, ", "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestOnlyTheLatestTurnsAreKept(t *testing.T) {
	turns := play(t, strings.Repeat("report working\nreport done\n", MaxTurns+5)).EndedTurns()
	if len(turns) != MaxTurns || turns[0].N != 6 {
		t.Errorf("got %v", turns)
	}
}

func TestALongAnswerIsCutBetweenCharacters(t *testing.T) {
	if whole := NewAnswer(strings.Repeat("a", MaxAnswer), FromItsHook); whole.Truncated || len(whole.Text) != MaxAnswer {
		t.Errorf("an answer at the limit has %d bytes", len(whole.Text))
	}
	cut := NewAnswer("a"+strings.Repeat("é", MaxAnswer/2), FromItsHook)
	if !cut.Truncated || len(cut.Text) != MaxAnswer-1 || !utf8.ValidString(cut.Text) {
		t.Errorf("an answer over the limit has %d bytes", len(cut.Text))
	}
}
