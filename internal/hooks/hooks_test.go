package hooks

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"tty7/internal/agent"
)

func newAccount(t *testing.T) (Account, string) {
	home := t.TempDir()
	return Account{Env: []string{"HOME=" + home}, Program: "/opt/it's here/tty7"}, home
}

func kindOf(slug string) agent.Kind {
	kind, _ := agent.Lookup(slug)
	return kind
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o750); err != nil {
		t.Fatal(err)
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func expect(t *testing.T, got agent.HookStatus, state agent.HookState, changed bool) {
	t.Helper()
	if got.State != state || got.Changed != changed || got.Problem != "" {
		t.Fatalf("got %+v, want %s with changed=%v", got, state, changed)
	}
}

func TestEveryAgentInstallsAndLeavesNoFile(t *testing.T) {
	for _, kind := range agent.Catalogue() {
		if kind.Hooks.Format == agent.NoHooks {
			continue
		}
		t.Run(kind.Slug, func(t *testing.T) {
			account, home := newAccount(t)
			expect(t, account.Uninstall(kind), agent.HooksNotInstalled, false)
			expect(t, account.Install(kind), agent.HooksInstalled, true)
			expect(t, account.Install(kind), agent.HooksInstalled, false)
			if found := account.Found(); len(found) != 1 || found[0].Slug != kind.Slug {
				t.Errorf("found %v", found)
			}
			account.Program = "/moved/tty7"
			expect(t, account.Status(kind), agent.HooksOutdated, false)
			expect(t, account.Install(kind), agent.HooksInstalled, true)
			if text := contents(t, account.Status(kind).Path); strings.Contains(text, "/opt/") {
				t.Errorf("the old program is still there:\n%s", text)
			}
			expect(t, account.Uninstall(kind), agent.HooksNotInstalled, true)
			_ = filepath.WalkDir(home, func(path string, entry fs.DirEntry, _ error) error {
				if !entry.IsDir() || entry.Name() == "tty7" {
					t.Errorf("%s is left", path)
				}
				return nil
			})
		})
	}
}

const theirs = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "notify agent-hook claude stop"}]}`

func TestUsersFilesComeBackByteForByte(t *testing.T) {
	nested := []string{
		"", "\n", "// only a comment", "{}", "{ }\n", "{\n  // nothing yet\n}\n",
		`{"z":1,"big":12345678901234567890123,"a":1.50e+3,"s":"\u00e9<>"}`,
		"{\n\t\"a\": 1 // why\n}\n// the end",
		"{\n    \"a\": [1, 2,], /* kept */\n}\n",
		`{ "a": 1 , "b": 2 }`, "{\r  \"a\": 1\r}\n",
		`{"hooks": {}}`, "{\n  \"hooks\": {\n    \"SessionStart\": [],\n    \"SessionEnd\": [\n    ]\n  }\n}\n",
		"{\n  \"hooks\": {\n    \"SessionStart\": [\n      " + theirs + " // mine\n    ],\n    \"enabled\": true\n  },\n  \"z\": null\n}\n",
		`{"hooks": 1, "hooks": {"Stop": [` + theirs + `]}}`,
	}
	for slug, texts := range map[string][]string{
		"claude": nested,
		"gemini": nested,
		"droid":  {`{"commandAllowlist": ["ls"]}`},
		"cursor": {"", "{}", `{"version": 1}`, `{"hooks": {"stop": [{"command": "mine"}]}, "version": 1}`, `{"version":1,"hooks":{}}`},
		"kimi": {"", "a = 1", "# mine\n[model]\nname = 'k'\n\n", "hooks = [] # none\nx = 1\n",
			"[[hooks]]\nevent = 'Stop'\ncommand = '''\n[[hooks]]\n'''\n[z]\nhooks = []\n"},
	} {
		for _, clean := range texts {
			for _, text := range []string{clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), byteOrderMark + clean} {
				account, _ := newAccount(t)
				kind := kindOf(slug)
				path := account.Status(kind).Path
				write(t, path, text)
				t.Logf("%s: %q", slug, text)
				expect(t, account.Status(kind), agent.HooksNotInstalled, false)
				expect(t, account.Install(kind), agent.HooksInstalled, true)
				installed := contents(t, path)
				if json.Valid([]byte(text)) && !json.Valid([]byte(installed)) {
					t.Errorf("no longer strict JSON:\n%s", installed)
				}
				if strings.Contains(text, "\r\n") && strings.Count(installed, "\r\n") != strings.Count(installed, "\n") {
					t.Errorf("mixed line endings: %q", installed)
				}
				for _, sameLine := range [][2]string{{`"a": 1 // why`, `"a": 1, // why`}, {"]} // mine", "]}, // mine"}} {
					if strings.Contains(text, sameLine[0]) && !strings.Contains(installed, sameLine[1]) {
						t.Errorf("a comment left its line:\n%s", installed)
					}
				}
				expect(t, account.Uninstall(kind), agent.HooksNotInstalled, true)
				if got := contents(t, path); got != text {
					t.Fatalf("got %q after\n%s", got, installed)
				}
			}
		}
	}
}

func TestOldHooksAreUpdatedInPlace(t *testing.T) {
	account, _ := newAccount(t)
	kind := kindOf("codex")
	path := account.Status(kind).Path
	old := `{"type":"command","command":"\"/old/tty7-app\" agent-hook codex stop"}`
	write(t, path, `{"hooks":{"Gone":[{"hooks":[`+old+`]}],"Stop":[{"hooks":[`+old+`]},`+theirs+`]}}`)
	expect(t, account.Status(kind), agent.HooksOutdated, false)
	expect(t, account.Install(kind), agent.HooksInstalled, true)
	file, _ := hujson.Parse([]byte(contents(t, path)))
	want := `'/opt/it'\''s here/tty7' agent-hook codex stop >/dev/null 2>&1 || true`
	if got := file.Find("/hooks/Stop/0/hooks/0/command").Value.(hujson.Literal).String(); got != want || file.Find("/hooks/Gone") != nil {
		t.Errorf("got %s", file)
	}
	expect(t, account.Uninstall(kind), agent.HooksNotInstalled, true)
	if got := contents(t, path); got != `{"hooks":{"Stop":[`+theirs+`]}}` {
		t.Errorf("got %s", got)
	}
}

func TestUnusableFilesAreLeftAlone(t *testing.T) {
	for _, c := range []struct{ slug, text, reason string }{
		{"claude", "{\n\"a\": }", "line 2"},
		{"claude", "[]", "JSON object"},
		{"claude", `{"hooks": []}`, `"hooks" is not an object`},
		{"claude", `{"hooks": {"Stop": "x"}}`, `"Stop" is not a list`},
		{"claude", "\xff\xfe{\x00}\x00", "not valid JSON"},
		{"kimi", "a = 1\nb = ", "line 2"},
		{"kimi", "hooks = [{event = 'Stop', command = 'x'}]", "[[hooks]] tables"},
		{"pi", "export default mine", "did not write it"},
	} {
		account, _ := newAccount(t)
		path := account.Status(kindOf(c.slug)).Path
		write(t, path, c.text)
		if got := account.Install(kindOf(c.slug)); !strings.Contains(got.Problem, c.reason) || !strings.Contains(got.Problem, path) || contents(t, path) != c.text {
			t.Errorf("%q: got %+v", c.text, got)
		}
	}
}

func TestLinkModeAndOverride(t *testing.T) {
	account, home := newAccount(t)
	account.Env = append(account.Env, "CLAUDE_CONFIG_DIR="+home)
	link, file := filepath.Join(home, "settings.json"), filepath.Join(home, "dotfiles/claude.json")
	write(t, file, "{}")
	if err := os.Symlink("dotfiles/claude.json", link); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(file)
	expect(t, account.Install(kindOf("claude")), agent.HooksInstalled, true)
	after, _ := os.Stat(file)
	if _, err := os.Readlink(link); err != nil || after.Mode() != before.Mode() || !strings.Contains(contents(t, file), "agent-hook") {
		t.Errorf("link: %v; mode %v, was %v", err, after.Mode(), before.Mode())
	}
}

func TestDroidFollowsTheFileInUse(t *testing.T) {
	account, home := newAccount(t)
	kind := kindOf("droid")
	settings, own := filepath.Join(home, ".factory/settings.json"), filepath.Join(home, ".factory/hooks.json")
	write(t, settings, `{"hooks":{"Stop":[`+theirs+`]}}`)
	if account.Install(kind); exists(own) {
		t.Fatal("hooks.json now hides the user's hooks")
	}
	write(t, own, `{"Stop":[`+theirs+`]}`)
	expect(t, account.Install(kind), agent.HooksInstalled, true)
	file, _ := hujson.Parse([]byte(contents(t, own)))
	if file.Find("/Stop/1") == nil || strings.Contains(contents(t, settings), "tty7") {
		t.Errorf("got %s\nand %s", file, contents(t, settings))
	}
}

func TestDroidsOwnFilesHaveNoWrapper(t *testing.T) {
	for _, name := range []string{"hooks.json", "hooks/hooks.json"} {
		for _, text := range []string{"", "{}", "{\n  // mine\n}\n", `{"Stop":[]}`} {
			account, home := newAccount(t)
			account.Env = append(account.Env, "FACTORY_HOME_OVERRIDE="+home+"/moved")
			kind, path := kindOf("droid"), filepath.Join(home, "moved/.factory", name)
			write(t, path, text)
			expect(t, account.Install(kind), agent.HooksInstalled, true)
			if file, _ := hujson.Parse([]byte(contents(t, path))); file.Find("/Stop/0") == nil || file.Find("/hooks") != nil {
				t.Errorf("%q became %s", text, file)
			}
			expect(t, account.Uninstall(kind), agent.HooksNotInstalled, true)
			if got := contents(t, path); got != text {
				t.Errorf("%q came back as %q", text, got)
			}
		}
	}
}

func TestDroidsIgnoredWrapperIsOutdated(t *testing.T) {
	account, home := newAccount(t)
	kind, path := kindOf("droid"), filepath.Join(home, ".factory/hooks.json")
	write(t, path, `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"tty7 agent-hook droid stop"}]}]}}`)
	expect(t, account.Status(kind), agent.HooksOutdated, false)
	expect(t, account.Install(kind), agent.HooksInstalled, true)
	if file, _ := hujson.Parse([]byte(contents(t, path))); file.Find("/Stop/0") == nil || file.Find("/hooks") != nil {
		t.Errorf("got %s", file)
	}
}

func TestHooksThatAreSwitchedOffAreNotCalledInstalled(t *testing.T) {
	for _, c := range []struct {
		slug, text string
		want       agent.HookState
	}{
		{"claude", `{"disableAllHooks": true}`, agent.HooksDisabled},
		{"qwen", byteOrderMark + "{\r\n// off\r\n\"disableAllHooks\": true}", agent.HooksDisabled},
		{"gemini", `{"hooksConfig": {"enabled": false}}`, agent.HooksDisabled},
		{"claude", `{"disableAllHooks": false, "env": {"disableAllHooks": true}}`, agent.HooksInstalled},
	} {
		account, _ := newAccount(t)
		path := account.Status(kindOf(c.slug)).Path
		write(t, path, c.text)
		got := account.Install(kindOf(c.slug))
		if expect(t, got, c.want, true); c.want == agent.HooksDisabled && !strings.Contains(got.Advice, path) {
			t.Errorf("%q: the advice is %q", c.text, got.Advice)
		}
		expect(t, account.Uninstall(kindOf(c.slug)), agent.HooksNotInstalled, true)
	}
}

func TestModulesReportInOrder(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") == "" {
		t.Skip("node is not installed")
	}
	for slug, c := range map[string]struct{ script, want string }{
		"opencode": {`const { event } = await plugin.server();
			const send = (type, properties) => event({ event: { type, properties } });
			send("session.status", { sessionID: "s", status: { type: "busy" } });
			send("session.created", { info: { id: "sub", parentID: "s" } });
			send("session.idle", { sessionID: "sub" });
			send("question.asked", { sessionID: "sub" });
			send("question.replied", { sessionID: "sub" });
			send("session.error", { sessionID: "s", error: { name: "ContextOverflowError" } });
			for (const [id, summary] of [["m1", true], ["m2", false]]) {
				send("message.updated", { info: { id, sessionID: "s", role: "assistant", summary } });
				send("message.part.updated", { part: { id: "p" + id, messageID: id, sessionID: "s", type: "text", text: id } });
			}
			plugin.setup({});
			send("session.status", { sessionID: "s", status: { type: "idle" } });
			send("session.idle", { sessionID: "s" });`,
			`session-start {}|prompt-submit {"session_id":"s"}|question-asked {"tool_input":{}}|tool-complete {}|stop {"session_id":"s","last_assistant_message":"m2"}|`},
		"pi": {`const on = {}; plugin({ on: (name, f) => on[name] = f });
			for (const name of ["agent_start", "agent_end", "agent_settled", "agent_start", "agent_end", "agent_start", "agent_settled"]) on[name]({}, {});
			on.agent_start({}, {});
			on.agent_end({ messages: [{ role: "assistant", content: [{ type: "thinking" }, { type: "text", text: "hi" }] }] }, {});
			on.agent_settled({ aborted: true }, {});`,
			`prompt-submit {}|stop {}|prompt-submit {}|prompt-submit {}|stop {}|prompt-submit {}|interrupt {"last_assistant_message":"hi"}|`},
	} {
		account, home := newAccount(t)
		account.Program = filepath.Join(home, `a "b"`, "tty7")
		write(t, account.Program, "#!/bin/sh\nprintf '%s %s|' \"$3\" \"$(cat)\" >>reports\n")
		write(t, filepath.Join(home, "plugin.mjs"), contents(t, account.Install(kindOf(slug)).Path))
		node := exec.Command("node", "--input-type=module", "-e", `import plugin from "./plugin.mjs";`+c.script)
		node.Dir = home
		if output, err := node.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", slug, err, output)
		}
		if got := contents(t, filepath.Join(home, "reports")); got != c.want {
			t.Errorf("%s: got %s", slug, got)
		}
	}
}

func TestOnlyABareCommandIsOurs(t *testing.T) {
	c := commands{kind: kindOf("claude"), program: "/it's; here/tty7"}
	for line, want := range map[string]bool{
		c.line(agent.Stop): true,
		`"/Applications/A B/tty7" agent-hook claude stop`:  true,
		`~/bin/tty7-dev  agent-hook claude prompt-submit `: true,
		`tty7 agent-hook codex stop`:                       false,
		`tty7 agent-hook claude stop; say done`:            false,
		c.line(agent.Stop) + " && say done":                false,
		"tty7 agent-hook claude stop\nsay done":            false,
		`say done;tty7 agent-hook claude stop`:             false,
		`tee log | tty7 agent-hook claude stop`:            false,
		`tty7 agent-hook claude stop >>log`:                false,
		`DEBUG=1 tty7 agent-hook claude stop`:              false,
		`"$(say done)tty7" agent-hook claude stop`:         false,
	} {
		if c.owns(line) != want {
			t.Errorf("%q is ours: %v", line, !want)
		}
	}
}

func TestAUsersAdditionToOurLineIsKept(t *testing.T) {
	for slug, text := range map[string]string{
		"claude":  `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "tty7 agent-hook claude stop; say done"}]}]}}`,
		"kimi":    "[[hooks]]\nevent = 'Stop'\ncommand = 'tty7 agent-hook kimi stop; say done'\n",
		"copilot": `{"hooks": {"agentStop": [{"type": "command", "bash": "tty7 agent-hook copilot stop; say done"}]}}`,
	} {
		account, _ := newAccount(t)
		path := account.Status(kindOf(slug)).Path
		write(t, path, text)
		if account.Install(kindOf(slug)); !strings.Contains(contents(t, path), "stop; say done") {
			t.Errorf("installing left %s", contents(t, path))
		}
		if account.Uninstall(kindOf(slug)); contents(t, path) != text {
			t.Errorf("uninstalling left %s", contents(t, path))
		}
	}
}
