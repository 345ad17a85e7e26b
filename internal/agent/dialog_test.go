package agent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// realDialog reads a screen that the real agent drew, in a run against a scripted model.
func realDialog(t *testing.T, name string) (Kind, Dialog) {
	t.Helper()
	screen, err := os.ReadFile(filepath.Join("testdata", "screens", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	slug, _, _ := strings.Cut(name, "-")
	kind, _ := Lookup(slug)
	return kind, kind.ReadDialog(strings.Split(string(screen), "\n"))
}

func TestAnswersToRealDialogs(t *testing.T) {
	for name, want := range map[string]struct {
		text    string
		options int
		// These are the keys of yes, of option 2 and of a text, or empty for a refusal.
		yes, second, line string
	}{
		"claude-permission":   {"touch two-4-0.txt", 4, "1", "2", ""},
		"claude-questions":    {"First?", 3, "", "2", "3 TEXT enter"},
		"claude-submit":       {"H1:  hello", 2, "", "2", ""},
		"claude-team":         {"", 0, "1", "", "TEXT enter"},
		"codex-hooks":         {"Hooks need review", 3, "", "down enter", ""},
		"codex-permission":    {"$ touch two-4-1.txt", 3, "1", "2", ""},
		"gemini-permission":   {"touch two-4-0.txt", 3, "1", "2", ""},
		"gemini-loop":         {"A potential loop", 2, "", "2", ""},
		"copilot-idle":        {"", 0, "1", "", "TEXT enter"},
		"copilot-trust":       {"Do you trust", 3, "1", "2", ""},
		"copilot-permission":  {"touch two-15-0.txt", 3, "1", "2", ""},
		"opencode-permission": {"$ touch two-17-0.txt", 3, "", "", ""}, // Only colour shows which is selected.
		"qwen-permission":     {"touch two-16-0.txt", 4, "1", "2", ""},
		"kimi-trust":          {"Trust this folder?", 2, "enter", "down enter", ""},
		"kimi-permission":     {"$ touch two-15-0.txt", 4, "1", "2", ""},
		"pi-permission":       {"touch two-12-0.txt", 2, "enter", "down enter", ""},
	} {
		kind, dialog := realDialog(t, name)
		if len(dialog.Options) != want.options || !strings.Contains(dialog.Text, want.text) || strings.Contains(dialog.Text, "RIG_") {
			t.Errorf("%s: got %+v", name, dialog)
		}
		for choice, keys := range map[string]string{"yes": want.yes, "2": want.second, "": want.line, "no": "escape", "9": ""} {
			plan, err := kind.Choose(dialog, choice)
			var names []string
			for _, key := range plan {
				if key.Key == "" {
					key.Key = "TEXT"
				}
				names = append(names, key.Key)
			}
			if got := strings.Join(names, " "); got != keys || (err != nil) != (keys == "") {
				t.Errorf("%s, %q: got %q, %v", name, choice, got, err)
			}
		}
	}
}

// Asked about two commands at once, each of these reported one while it showed the other.
func TestAQuestionIsTheOneOnShow(t *testing.T) {
	for name, script := range map[string]string{
		"codex-permission":    "run codex\nreport working\nhook codex A\nhook codex B\nreport blocked",
		"gemini-permission":   "run gemini\nosc 0;✦ \nhook gemini A\nhook gemini B\nosc 0;✋ ",
		"copilot-permission":  "run copilot\nhook copilot prompt-submit\nhook copilot A\nhook copilot B",
		"opencode-permission": "run opencode\nhook opencode prompt-submit\nhook opencode A\nhook opencode B",
		"qwen-permission":     "run qwen\nhook qwen prompt-submit\nhook qwen A\nhook qwen B",
	} {
		_, dialog := realDialog(t, name)
		now := time.UnixMilli(2e12)
		reported := play(t, strings.NewReplacer(" A", ` permission-request {"message":"Bash: one"}`, " B", ` permission-request {"message":"Bash: other"}`).Replace(script))
		first := reported.Apply(Shown(dialog), now, 100)
		if first.QuestionText() != dialog.Text || first.QuestionID() == "" || first.QuestionID() == reported.QuestionID() {
			t.Errorf("%s: got %+v", name, first.Question)
		}
		key, _ := FromInput([]byte("1"))
		answered := first.Apply(key, now, 101)
		dialog.Text = "the next"
		second := answered.Apply(Shown(dialog), now, 102)
		if answered.QuestionID() != "" || second.QuestionID() == "" || second.QuestionID() == first.QuestionID() || second.QuestionText() != "the next" {
			t.Errorf("%s: after the answer got %+v, then %+v", name, answered.Question, second.Question)
		}
	}
}

func TestAQuestionKeepsItsIDWhenItsDialogIsDrawnLate(t *testing.T) {
	_, dialog := realDialog(t, "kimi-permission")
	now := time.UnixMilli(2e12)
	early := play(t, "run kimi\nhook kimi permission-request {\"message\":\"Bash: touch two-15-0.txt\"}").Apply(Shown(Dialog{}), now, 100)
	if late := early.Apply(Shown(dialog), now, 101); late.QuestionID() != early.QuestionID() || len(late.Question.Options) != 4 {
		t.Errorf("got %+v, then %+v", early.Question, late.Question)
	}
}
