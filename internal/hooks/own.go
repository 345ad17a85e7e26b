package hooks

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// The modules of the agents that run hooks in their own process.
var (
	//go:embed plugins/report.js
	moduleHead string
	//go:embed plugins/opencode.js
	openCodePlugin string
	//go:embed plugins/pi.js
	piExtension string
)

const gooseManifest = `{"name": "tty7", "version": "1.0.0", "description": "Reports status through tty7 agent-hook"}` + "\n"

// ownFile is the edit for a file that holds nothing of the user's.
func ownFile(content string) edit {
	return func(text []byte, wanted bool) ([]byte, error) {
		switch {
		case len(text) > 0 && !bytes.Contains(text, []byte("agent-hook")):
			return nil, errors.New("tty7 did not write it; move it away and try again")
		case wanted:
			return []byte(content), nil
		}
		return nil, nil
	}
}

func (c commands) module(body string) string {
	return strings.NewReplacer("PROGRAM", encode(c.program, "", ""), "SLUG", encode(c.kind.Slug, "", "")).Replace(moduleHead) + "\n" + body
}

// editCopilot is ownFile, unless the user has put a command of their own in it.
func (c commands) editCopilot(text []byte, wanted bool) ([]byte, error) {
	var file struct {
		Hooks map[string][]struct{ Bash string }
	}
	_ = json.Unmarshal(text, &file) // One that is not JSON holds no hook that works.
	for event, entries := range file.Hooks {
		for _, entry := range entries {
			if !c.owns(entry.Bash) {
				return nil, fmt.Errorf("its %s hook is yours; move that to another file in the directory and try again", event)
			}
		}
	}
	return ownFile(c.copilotFile())(text, wanted)
}

func (c commands) copilotFile() string {
	type entry struct {
		Type string `json:"type"`
		Bash string `json:"bash"`
	}
	file := struct {
		Version int                `json:"version"`
		Hooks   map[string][]entry `json:"hooks"`
	}{1, map[string][]entry{}}
	for _, binding := range c.kind.Hooks.Events {
		file.Hooks[binding.Name] = []entry{{"command", c.line(binding.Event)}}
	}
	return encode(file, "", "  ") + "\n"
}

// encode writes JSON as people do, with > and & left readable.
func encode(value any, margin, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, indent)
	if err := encoder.Encode(value); err != nil {
		panic(err) // only this package's own plain types are passed
	}
	return strings.TrimSuffix(text.String(), "\n")
}
