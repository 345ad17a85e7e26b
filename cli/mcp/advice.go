package mcp

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// argumentNames has the flags whose argument is called something else.
var argumentNames = map[string]string{"key": "keys", "timeout": "timeout_seconds", "settled": "settled_ms"}

// advicePattern finds a quoted command, a string of the user's, or a flag that stands alone.
var advicePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`[^`]+`" + `|"(?:[^"\\]|\\.)*"|\B--[a-z][a-z-]*`)
})

// advise rewords a message for a reader who has tools and no command line. A command for which there
// is no tool, such as `tty7 server start`, stays as it is: it is for the user.
func (t *tool) advise(message string) string {
	return advicePattern().ReplaceAllStringFunc(message, func(found string) string {
		if found[0] == '`' {
			return cmp.Or(asToolCall(strings.Fields(strings.Trim(found, "`"))), found)
		}
		if name := t.argumentFor(found); name != "" {
			return "`" + name + "`"
		}
		return found
	})
}

// A problem is a line of advice in a result.
type problem string

func (p problem) MarshalText() ([]byte, error) { return []byte(new(tool).advise(string(p))), nil }

// argumentFor is the tool's argument that stands for a flag, if it has one.
func (t *tool) argumentFor(word string) string {
	flag, isFlag := strings.CutPrefix(word, "--")
	name := cmp.Or(argumentNames[flag], strings.ReplaceAll(flag, "-", "_"))
	if !isFlag || t.schema == nil || t.schema().Properties[name] == nil {
		return ""
	}
	return name
}

// asToolCall is empty if no tool stands for the command.
func asToolCall(words []string) string {
	line := strings.TrimPrefix(strings.Join(words, " "), "tty7 ") + " "
	for _, t := range tools {
		// Flags alone go on with a command that was named before them.
		if len(words) > 0 && t.argumentFor(words[0]) != "" {
			return "`" + strings.Join(t.describeArguments(words), ", ") + "`"
		}
		for _, verb := range t.verbs {
			if rest, ok := strings.CutPrefix(line, verb+" "); ok {
				call := "`" + t.name + "`"
				if arguments := t.describeArguments(strings.Fields(rest)); len(arguments) > 0 {
					call += " (" + strings.Join(arguments, ", ") + ")"
				}
				return call
			}
		}
	}
	return ""
}

// describeArguments leaves out the flags that the tool has no need of, as capture has none of --plain.
func (t *tool) describeArguments(words []string) (arguments []string) {
	open := false // the last word was a flag that is kept
	for _, word := range words {
		switch name := t.argumentFor(word); {
		case name != "":
			arguments, open = append(arguments, name), true
			continue
		case strings.HasPrefix(word, "%") && !open:
			arguments = append(arguments, "pane "+word)
		case open && !strings.HasPrefix(word, "--"):
			arguments[len(arguments)-1] += " " + word
		}
		open = false
	}
	return arguments
}
