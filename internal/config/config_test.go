package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func load(t *testing.T, text string) (Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

const everyKey = `# comment
shell = "/bin/zsh"
cols = 80 # narrow
rows = 24
history_per_pane = "2MiB"
history_total = 67108864
guard = true

[agent_commands]
cc = "claude"

[window]
prefix = "C-a"
`

func TestEveryKeyHoweverTheFileWasSaved(t *testing.T) {
	want := Default()
	want.Shell, want.Cols, want.Rows, want.Guard = "/bin/zsh", 80, 24, GuardAll
	want.HistoryPerPane, want.HistoryTotal = 2<<20, 64<<20
	want.AgentCommands = map[string]string{"cc": "claude"}
	want.Window.Prefix = "C-a"
	for name, text := range map[string]string{
		"plain":           everyKey,
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(everyKey, "\n", "\r\n"),
		"no last newline": strings.TrimSpace(everyKey),
	} {
		got, err := load(t, text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestAMissingFileGivesTheDefaults(t *testing.T) {
	got, err := Load(filepath.Join(t.TempDir(), "config.toml"))
	if err != nil || got.Cols != 120 || got.Rows != 30 || got.HistoryPerPane != 8<<20 || got.HistoryTotal != 1<<30 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestSizes(t *testing.T) {
	for written, want := range map[string]int64{
		`"8MiB"`: 8 << 20, `"8 mib"`: 8 << 20, `"8M"`: 8 << 20, `"8MB"`: 8e6, `"0.5GiB"`: 1 << 29,
		`"512k"`: 512 << 10, `"100000B"`: 100000, `1_000_000`: 1e6,
	} {
		if got, err := load(t, "history_per_pane = "+written); err != nil || got.HistoryPerPane != want {
			t.Errorf("%s is %d, %v; want %d", written, got.HistoryPerPane, err, want)
		}
	}
}

func TestMistakesNameTheLineAndKey(t *testing.T) {
	for text, want := range map[string]string{
		"\ncolumns = 80":                      `line 2: unknown key "columns"; the keys are shell, cols`,
		"[window]\n\ncols = 80":               `line 3: unknown key "window.cols"`,
		"rows = 5\ncols = 1":                  "line 2: cols must be a whole number from 2 to 1000",
		"\r\n\r\nrows = 0\r\n":                "line 3: rows must be",
		"\ncols = \"80\"":                     "line 2: cols must be a whole number from 2 to 1000, in `cols = \"80\"`",
		"\nguard = \"yes\"":                   `line 2: guard must be "agents", true or false`,
		"\nguard = yes":                       `line 2: `,
		"shell = /bin/zsh":                    "in `shell = /bin/zsh`",
		"shell = “sh”":                        "line 1: there are curly quotes",
		"cols =\u00a080":                      "line 1: there is a no-break space",
		"cols = 80\ncols = 90":                `line 2: key cols is already defined`,
		"\nhistory_per_pane = 8":              "line 2: history_per_pane must be a size",
		"\nhistory_per_pane = \"8 lines\"":    "line 2: history_per_pane must be a size",
		"\nhistory_total = \"1,5GiB\"":        "line 2: history_total must be a size",
		"\nhistory_total = nan":               "line 2: history_total must be a size",
		"[window]\n# key\nprefix = \"C-aa\"":  "line 3: window.prefix must be a key",
		"\nwindow = { prefix = \"hyper-x\" }": "line 2: window.prefix must be a key",
		"[agent_commands]\ncc = \"claud\"":    "line 2: agent_commands must be a table",
		"[agent_commands]\ncc = 1":            "line 2: agent_commands must be a table",
		"[[on]]\nevent = 'pane.bell'\nrun = ['x']\n[[on]]\nevent = 'done'\nrun = ['x']": `line 4: on.event must be one of "agent.waiting"`,
		"[[on]]\nevent = 'pane.bell'":              "line 1: on.run must be a list",
		"[[on]]\nevent = 'pane.bell'\nrun = 'x y'": "line 3: on.run must be a list",
		"\xff\xfec\x00o\x00":                       "save it as UTF-8",
	} {
		got, err := load(t, text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got %v, want one line with %q", text, err, want)
		}
		if !cmp.Equal(got, Default()) {
			t.Errorf("%q: got %+v with the error, want the defaults", text, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(everyKey))
	f.Fuzz(func(t *testing.T, text []byte) {
		config, err := parse(text)
		if err == nil && (config.Cols < MinCols || config.Rows < MinRows || config.HistoryPerPane < minHistory) {
			t.Errorf("accepted %+v", config)
		}
	})
}
