package agent

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryNameIsRecognised(t *testing.T) {
	hooked := 0
	for _, kind := range Catalogue() {
		for _, name := range kind.Names {
			if slug, _ := Recognise([]string{"/usr/bin/" + name}, nil); slug != kind.Slug {
				t.Errorf("%s is %q, want %s", name, slug, kind.Slug)
			}
		}
		if kind.Hooks.Format != NoHooks {
			hooked++
		}
	}
	if len(Catalogue()) != 28 || hooked != 11 {
		t.Errorf("%d agents, %d with hooks: the docs give 28 and 11", len(Catalogue()), hooked)
	}
}

func TestRecognise(t *testing.T) {
	custom := map[string]string{"cc": "claude", "bot.sh": "Codex", "odd": "nonesuch"}
	for line, want := range map[string]string{
		"/x/bin/claude.exe":                                       "claude",
		"A=1|B=2|codex|resume":                                    "codex",
		"node|--max-old-space-size=9|/x/.bin/gemini":              "gemini",
		"node|-r|pi|/x/node_modules/@github/copilot/index.js":     "copilot",
		"node|/x/node_modules/@anthropic-ai/claude-code/cli.js":   "claude",
		"npx|-y|@openai/codex@latest":                             "codex",
		"npm exec @google/gemini-cli||":                           "gemini",
		"bunx|opencode-ai":                                        "opencode",
		"deno|run|-A|npm:@qwen-code/qwen-code":                    "qwen",
		"pnpm|dlx|@sourcegraph/amp":                               "amp",
		"/usr/bin/python3.12|-m|aider":                            "aider",
		"/opt/homebrew/Python.app/Contents/MacOS/Python|/x/aider": "aider",
		"uvx|--from|x|vibe":                                       "vibe",
		"env|-u|X|KEY=1|python|/x/hermes":                         "hermes",
		"/bin/sh|/x/cursor-agent":                                 "cursor",
		"bash|-lc|exec droid --help":                              "droid",
		"muse-bin-1.2":                                            "muse",
		"cc":                                                      "claude",
		"bash|./bot.sh":                                           "codex",
		"odd":                                                     "",
		"node|/home/pi/app.js":                                    "",
		"node|app.js|claude":                                      "",
		"python|-c|pi":                                            "",
		"vim|claude":                                              "",
		"npm|install|codex":                                       "",
		"sh|-c|":                                                  "",
		"A=1":                                                     "",
		"":                                                        "",
	} {
		if slug, ok := Recognise(strings.Split(line, "|"), custom); slug != want || ok != (want != "") {
			t.Errorf("%s is %q, want %q", line, slug, want)
		}
	}
}

func TestResumeCommand(t *testing.T) {
	for _, c := range []struct{ slug, id, launch, want string }{
		{"claude", "s-1", "claude --dangerously-skip-permissions task --resume old --model opus", "claude --resume s-1 --dangerously-skip-permissions --model opus"},
		{"codex", "s1", "node /x/codex --model=o -c key=secret -- -m x", "node /x/codex resume s1 --model=o"},
		{"gemini", "s1", "env KEY=secret gemini -y", "gemini --resume s1 -y"},
		{"claude", "s1", "claude --dangerously-skip-permissions --disallowedTools Bash Edit -c", "claude --resume s1 --dangerously-skip-permissions --disallowedTools Bash Edit"},
		{"claude", "s1", `claude --permission-mode acceptEdits --settings {"deny":1} --model=m`, "claude --resume s1 --model=m"},
		{"claude", "s1", "claude --permission-mode plan --new-limit", "claude --resume s1 --permission-mode plan"},
		{"claude", "s1", "claude --dangerously-skip-permissions --tools " + strings.Repeat("x", 5000), "claude --resume s1"},
		{"claude", "s1", "claude --dangerously-skip-permissions " + strings.Repeat("x", 5000) + " --tools=Read", "claude --resume s1 --dangerously-skip-permissions --tools=Read"},
		{"codex", "s1", "codex --yolo -c key=secret -s read-only", "codex resume s1 -s read-only"},
		{"copilot", "s1", "copilot --allow-all-tools --deny-tool X -i task", "copilot --resume s1 --allow-all-tools --deny-tool X"},
		{"qwen", "s1", "qwen --yolo --sandbox", "qwen --resume s1 --yolo --sandbox"},
		{"pi", "s1", "pi --tools read task", "pi --session s1 --tools read"},
		{"goose", "s1", "", "goose session --resume --session-id s1"},
		{"claude", "a;b", "claude", ""},
		{"claude", "--help", "claude", ""},
		{"aider", "s1", "aider", ""},
	} {
		if argv, _ := ResumeCommand(c.slug, c.id, Foreground(strings.Fields(c.launch), c.slug).Argv); strings.Join(argv, " ") != c.want {
			t.Errorf("%q: got %q, want %q", c.launch, argv, c.want)
		}
	}
}

func TestTaskCommand(t *testing.T) {
	for _, c := range []struct {
		slug, task string
		want       []string
	}{
		{"claude", "a 'b'\n$c", []string{"claude", "a 'b'\n$c"}},
		{"claude", "- item", []string{"claude", "--", "- item"}},
		{"gemini", "go", []string{"gemini", "--prompt-interactive", "go"}},
		{"gemini", "- item", []string{"gemini", "--prompt-interactive=- item"}},
		{"aider", "", []string{"aider"}},
		{"aider", "go", nil},
	} {
		kind, _ := Lookup(c.slug)
		if argv, err := kind.TaskCommand(c.task, nil); !slices.Equal(argv, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("%s %q: got %q, %v", c.slug, c.task, argv, err)
		}
	}
}
