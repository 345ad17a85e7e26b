package agent

import "strings"

// A Conversation is how to reopen the one that a pane's agent last had. The zero value is none.
type Conversation struct {
	Agent string   `json:"agent"` // slug
	Argv  []string `json:"argv"`
	// Dir is where the agent ran. Agents look for a conversation under their directory.
	Dir string `json:"dir"`
	// Quit says that the user left it, so that it is reopened only when asked for by its pane.
	Quit bool `json:"quit"`
}

// Beside is the conversation to remember while a pane in dir has this state. Only another id replaces it.
func (c Conversation) Beside(s State, dir string) Conversation {
	if argv, ok := ResumeCommand(s.Agent, s.SessionID, s.LaunchArgv); ok {
		return Conversation{Agent: s.Agent, Argv: argv, Dir: dir}
	}
	c.Quit = c.Quit || c.Argv != nil && s.Agent != "" && s.Agent != c.Agent
	return c
}

// Killed reports whether an exit code is that of a signal which the user did not type, as at a shutdown.
func Killed(code int) bool {
	const bySignal, byInterrupt = 128, 130
	return code > bySignal && code != byInterrupt
}

// IsZero lets msgpack leave out a conversation that there is not.
func (c Conversation) IsZero() bool { return c.Argv == nil }

// Line is the command for a shell that is in dir.
func (c Conversation) Line(dir string) string {
	if c.Dir == "" || c.Dir == dir {
		return quoted(c.Argv)
	}
	return quoted([]string{"cd", c.Dir}) + " && " + quoted(c.Argv)
}

// quoted is a command line that bash, zsh, fish and sh all read as these words.
func quoted(argv []string) string {
	escape := strings.NewReplacer(`'`, `'"'"'`, `\`, `'"\\"'`)
	words := make([]string, len(argv))
	for i, word := range argv {
		if words[i] = word; word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_./") != "" {
			words[i] = "'" + escape.Replace(word) + "'"
		}
	}
	return strings.Join(words, " ")
}
