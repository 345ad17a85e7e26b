package host

import (
	"slices"
	"strings"
	"testing"
)

func TestInheritDropsOnlyWhatMarksAnotherTerminalOrAgent(t *testing.T) {
	kept := []string{"LANG=ja_JP.UTF-8", "ANTHROPIC_API_KEY=k", "CLAUDE_CONFIG_DIR=/c", "CODEX_HOME=/h", "STYLE=x", "A=TMUX=1"}
	caller := append([]string{"TMUX=/s", "TMUX_PANE=%1", "STY=1", "CLAUDECODE=1", "COLUMNS=80", "TTY7_WS=old"}, kept...)
	if got := InheritEnv(caller); !slices.Equal(got, kept) {
		t.Errorf("got %q", got)
	}
	if caller[0] != "TMUX=/s" {
		t.Error("the caller's list was changed")
	}
}

func TestALocaleIsAddedOnlyIfThereIsNone(t *testing.T) {
	for _, none := range [][]string{nil, {"LANG="}, {"LC_TIME=C"}} {
		if got := InheritEnv(none).Get("LANG"); !strings.HasSuffix(got, ".UTF-8") {
			t.Errorf("%q gives LANG=%s", none, got)
		}
	}
	for _, chosen := range []string{"LANG=C", "LC_ALL=C", "LC_CTYPE=de_DE.UTF-8"} {
		if got := InheritEnv([]string{chosen}); !slices.Equal(got, []string{chosen}) {
			t.Errorf("%s gives %q", chosen, got)
		}
	}
}

func TestReach(t *testing.T) {
	for path, want := range map[string]string{
		"/bin":         "/bin:/opt/t",
		"/opt/t:/bin":  "/opt/t:/bin",
		"/opt/t2:/bin": "/opt/t2:/bin:/opt/t",
		"":             "/usr/local/bin:/usr/bin:/bin:/opt/t",
	} {
		env := Env{"PATHS=x", "PATH=" + path}
		if env.Reach("/opt/t"); !slices.Equal(env, []string{"PATHS=x", "PATH=" + want}) {
			t.Errorf("%q became %q", path, env)
		}
	}
}

func TestWhatClaudeCodeAddsIsDropped(t *testing.T) {
	own := []string{"LANG=C", "CLAUDE_CODE_OAUTH_TOKEN=t", "CLAUDE_CODE_USE_BEDROCK=1"}
	// Version 2.1 gives its commands these.
	added := []string{
		"AI_AGENT=claude-code", "CLAUDECODE=1", "CLAUDE_CODE_CHILD_NOTES_DIR=/n", "CLAUDE_CODE_CHILD_SESSION=1", "CLAUDE_CODE_ENTRYPOINT=cli",
		"CLAUDE_CODE_EXECPATH=/c", "CLAUDE_CODE_MESSAGING_SOCKET=/s", "CLAUDE_CODE_MESSAGING_TOKEN=t", "CLAUDE_CODE_PERSONS_COREDUMP_FILTER=0x33",
		"CLAUDE_CODE_SESSION_ATTENDED=1", "CLAUDE_CODE_SESSION_ID=i", "CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS=0", "CLAUDE_EFFORT=medium",
		"CLAUDE_PID=68", "COREPACK_ENABLE_AUTO_PIN=0", "GIT_EDITOR=true", "NoDefaultCurrentDirectoryInExePath=1",
	}
	if got := InheritEnv(slices.Concat(own, added)); !slices.Equal(got, own) {
		t.Errorf("got %q", got)
	}
	if got := InheritEnv([]string{"GIT_EDITOR=true"}); got.Get("GIT_EDITOR") != "true" {
		t.Errorf("a person's own setting was dropped: %q", got)
	}
}
