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
	// Dropped names the launch flags that Argv lacks, and that may matter.
	Dropped []string `json:"dropped,omitempty" msgpack:",omitempty"`
	// Interrupted says that the agent was in a turn when it was last seen.
	Interrupted bool `json:"interrupted,omitempty" msgpack:",omitempty"`
}

// Beside is the conversation to remember while a pane in dir has this state. Only another id replaces it.
func (c Conversation) Beside(s State, dir string) Conversation {
	if argv, dropped := ResumeCommand(s.Agent, s.SessionID, s.LaunchArgv); argv != nil {
		return Conversation{Agent: s.Agent, Argv: argv, Dir: dir, Dropped: dropped, Interrupted: s.Memory.InTurn || s.CutOff}
	}
	c.Quit = c.Quit || c.Argv != nil && s.Agent != "" && s.Agent != c.Agent
	return c
}

// Note says what a resumed agent lacks, if anything.
func (c Conversation) Note() string {
	if c.Dropped == nil {
		return ""
	}
	return "resumed without " + strings.Join(c.Dropped, ", ") + ": a flag that cannot be kept may have been a restriction, so none that grants rights is kept"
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
