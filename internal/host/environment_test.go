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
