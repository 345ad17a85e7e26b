// Package config reads config.toml.
//
// The file is optional and so is every key. A mistake is never passed over:
// Load names the line, the key and what the key takes.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tty7/internal/agent"
	"tty7/internal/keys"
)

// The limits on a pane's size. Two columns are the least that hold a wide character.
const (
	MinCols = 2
	MaxCols = 1000
	MinRows = 1
	MaxRows = 1000
)

// The limits on kept output. Below the least, one redraw of a large screen
// would not fit; the most is what one sparse file can map for every pane.
const (
	minHistory        = 64 << 10
	maxHistoryPerPane = 1 << 30
	maxHistoryTotal   = 1 << 40
	// maxRecordDays is a century.
	maxRecordDays = 36500
)

// Config is every setting, with defaults filled in.
type Config struct {
	Shell          string            `toml:"shell"` // empty means the caller's $SHELL
	Cols           int               `toml:"cols"`
	Rows           int               `toml:"rows"`
	HistoryPerPane int64             `toml:"-"`      // bytes
	HistoryTotal   int64             `toml:"-"`      // bytes
	Tmux           bool              `toml:"tmux"`   // `tmux` means tty7 in every pane
	Record         bool              `toml:"record"` // every new pane
	RecordTotal    int64             `toml:"-"`      // bytes on disk
	RecordDays     int               `toml:"record_days"`
	Guard          Guard             `toml:"-"`
	AgentCommands  map[string]string `toml:"agent_commands"` // command name to agent slug
	Window         Window            `toml:"window"`
	On             []On              `toml:"on"`
}

// Guard says who is kept to their own panes.
type Guard uint8

// The values of guard: "agents", false and true.
const (
	GuardAgents Guard = iota
	GuardOff
	GuardAll
)

func readGuard(d *document) (valid bool) {
	switch d.Guarded {
	case true:
		d.Guard = GuardAll
	case false:
		d.Guard = GuardOff
	case nil, "agents":
	default:
		return false
	}
	return true
}

// Window is the [window] table.
type Window struct {
	Prefix    string            `toml:"prefix"` // a name that keys.Parse accepts
	Mouse     bool              `toml:"mouse"`
	Sidebar   bool              `toml:"sidebar"`   // shown from the start, if the terminal is wide enough
	Notify    bool              `toml:"notify"`    // when an agent starts to wait
	Clipboard bool              `toml:"clipboard"` // programs may copy to it
	Keys      map[string]string `toml:"keys"`      // key after the prefix to action
	RootKeys  map[string]string `toml:"root_keys"` // key with no prefix to action
	PassTo    []string          `toml:"pass_to"`   // the programs that get the root keys themselves
}

// document is the file as written, where a size is a number or a string.
type document struct {
	Config
	PerPane  any `toml:"history_per_pane"`
	Total    any `toml:"history_total"`
	Recorded any `toml:"record_total"`
	Guarded  any `toml:"guard"`
}

// Default is the configuration when there is no file.
func Default() Config {
	return Config{Cols: 120, Rows: 30, HistoryPerPane: 8 << 20, HistoryTotal: 1 << 30, RecordTotal: 2 << 30, RecordDays: 30,
		Window: Window{Prefix: "C-b", Mouse: true, Sidebar: true, Notify: true, Clipboard: true, PassTo: []string{"vim", "nvim", "vi"}}}
}

// setting is one key, for checking it and for saying what it takes.
type setting struct {
	key   string
	takes string
	valid func(*document) bool // nil if any value of the right type will do
}

func settings() []setting {
	return append([]setting{
		{"shell", `a program in quotes, such as "/bin/zsh"`, nil},
		{"cols", fmt.Sprintf("a whole number from %d to %d", MinCols, MaxCols),
			func(d *document) bool { return d.Cols >= MinCols && d.Cols <= MaxCols }},
		{"rows", fmt.Sprintf("a whole number from %d to %d", MinRows, MaxRows),
			func(d *document) bool { return d.Rows >= MinRows && d.Rows <= MaxRows }},
		{"history_per_pane", `a size from "64KiB" to "1GiB"`,
			func(d *document) bool { return readSize(d.PerPane, maxHistoryPerPane, &d.HistoryPerPane) }},
		{"history_total", `a size from "64KiB" to "1TiB"`,
			func(d *document) bool { return readSize(d.Total, maxHistoryTotal, &d.HistoryTotal) }},
		{"record", "true or false", nil},
		{"record_total", `a size from "64KiB" to "1TiB"`,
			func(d *document) bool { return readSize(d.Recorded, maxHistoryTotal, &d.RecordTotal) }},
		{"record_days", fmt.Sprintf("a whole number from 1 to %d", maxRecordDays),
			func(d *document) bool { return d.RecordDays >= 1 && d.RecordDays <= maxRecordDays }},
		{"tmux", "true or false", nil},
		{"guard", `"agents", true or false`, readGuard},
		{"agent_commands", `a table of command names and the slugs in docs/agents.md, such as { cc = "claude" }`, namesKnownAgents},
		{"window.prefix", `a key in quotes, such as "C-a"`,
			func(d *document) bool { key, err := keys.Parse(d.Window.Prefix); return err == nil && !key.IsText() }},
		{"window.mouse", "true or false", nil},
		{"window.sidebar", "true or false", nil},
		{"window.notify", "true or false", nil},
		{"window.clipboard", "true or false", nil},
		{"window.keys", `a table of keys and the actions in docs/window.md, such as { "|" = "split-right" }`, nil},
		{"window.root_keys", `a table of keys and the actions in docs/window.md, such as { "M-h" = "focus-left" }`, nil},
		{"window.pass_to", `a list of programs, such as ["vim", "fzf"]`, nil},
	}, onSettings()...)
}

// Load reads the file at path. With an error it returns the defaults.
func Load(path string) (Config, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	if err != nil {
		return Default(), fmt.Errorf("cannot read the configuration: %w", err)
	}
	config, err := parse(bytes.TrimPrefix(text, []byte("\ufeff")))
	if err != nil {
		return Default(), fmt.Errorf("%s, %w", path, err)
	}
	return config, nil
}

func parse(text []byte) (Config, error) {
	doc := document{Config: Default()}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&doc); err != nil {
		return Config{}, explain(text, err)
	}
	for _, s := range settings() {
		if s.valid != nil && !s.valid(&doc) {
			return Config{}, s.mistake(lineOf(text, s.key))
		}
	}
	if err := cmp.Or(checkKeys(text, doc.Window), checkOn(text, doc.On)); err != nil {
		return Config{}, err
	}
	return doc.Config, nil
}

func (s setting) mistake(line int) error {
	return fmt.Errorf("line %d: %s must be %s", line, s.key, s.takes)
}

func namesKnownAgents(d *document) bool {
	for _, slug := range d.AgentCommands {
		if _, known := agent.Lookup(slug); !known {
			return false
		}
	}
	return true
}

// readSize leaves *into alone if the file does not set the key.
func readSize(written any, most int64, into *int64) bool {
	if written == nil {
		return true
	}
	size, ok := parseSize(fmt.Sprint(written))
	*into = int64(size)
	return ok && size >= minHistory && size <= float64(most)
}

func knownKeys() string {
	var names []string
	for _, s := range settings() {
		names = append(names, s.key)
	}
	return strings.Join(names, ", ")
}
