package agent

import (
	"path"
	"slices"
	"strings"
)

// This file words a message that has files, in the way that each agent takes them.

// PasteBreak parts the pieces of a message that are to be pasted one by one.
const PasteBreak = "\x1e"

// imageTypes are those that Codex attaches.
var imageTypes = []string{".png", ".jpg", ".jpeg", ".gif", ".webp"}

// WithFile adds a file to a message for the agent with this slug. One that has no way of its own gets the path.
// So does Gemini, whose 0.72 drops the images that a message names with @.
func WithFile(slug, message, file string) string {
	spaced := strings.Contains(file, " ")
	switch {
	case slug == "codex" && slices.Contains(imageTypes, strings.ToLower(path.Ext(file))):
		// It attaches an image whose path is the whole of a paste, and reads that path as a shell would.
		if strings.ContainsAny(file, ` '"\`) {
			file = "'" + strings.ReplaceAll(file, "'", `'\''`) + "'"
		}
		file = PasteBreak + file + PasteBreak
	case slug == "claude" && spaced:
		file = `@"` + file + `"`
	case slug == "claude":
		file = "@" + file
	case spaced, message == "": // A message that starts with a slash is a command.
		file = `"` + file + `"`
	}
	if message != "" && !strings.HasSuffix(message, " ") && !strings.HasSuffix(message, "\n") {
		message += " "
	}
	// The space closes the agent's menu of completions, which would take the Enter.
	return message + file + " "
}
