package agent

import (
	"slices"
	"strings"
)

// Flags sorts an agent's launch flags by what a resumed session does with them. Each list is words:
// "--flag" takes no value, "--flag=" one, "--flag=START" one that starts so, and "--flag..." several.
//
// A flag that is in no list may have been a restriction. So may one whose value cannot be stored.
// Either stops the Grants, so that a resumed agent does not have them without their limits.
type Flags struct {
	// Grants give the agent more rights.
	Grants string
	// Kept restrict it, or have no bearing on its rights.
	Kept string
	// Unneeded are left out and not missed, such as the task and the choice of session.
	Unneeded string
}

// elided stands for a word of an argv that was too long to keep.
const elided = "…"

// ResumeCommand is the argv that reopens a conversation, and the names of the flags that it lacks. It starts
// the agent the way launchArgv did, but neither the first task nor a key on the command line is stored or replayed.
func ResumeCommand(slug, sessionID string, launchArgv []string) (argv, dropped []string) {
	kind, _ := Lookup(slug)
	if kind.Resume == nil || !plainID(sessionID) {
		return nil, nil
	}
	found, launcher, arguments := locate(launchArgv, nil)
	switch {
	case found != kind.Slug && len(launchArgv) > 0: // a command from the agent_commands setting
		launcher, arguments = kind.Names[:1], launchArgv[1:]
	case found != kind.Slug, launcher[0] == "kimi-code": // the title that Kimi gives its process, and no command
		launcher = kind.Names[:1]
	}
	var all, restricted, grants []string
	for len(arguments) > 0 && arguments[0] != "--" {
		name, _, _ := strings.Cut(arguments[0], "=")
		granted, kept := takeFlag(kind.Flags.Grants, arguments), takeFlag(kind.Flags.Kept, arguments)
		switch {
		case granted != nil:
			all, grants = append(all, granted...), append(grants, name)
		case kept != nil:
			all, restricted = append(all, kept...), append(restricted, kept...)
		case strings.HasPrefix(name, "-") && !slices.Contains(strings.Fields(kind.Flags.Unneeded), name):
			dropped = append(dropped, flagName(name))
		}
		arguments = arguments[max(1, len(granted), len(kept)):]
	}
	if dropped != nil {
		all, dropped = restricted, append(dropped, grants...)
	}
	return slices.Concat(launcher, kind.Resume, []string{sessionID}, all), dropped
}

// takeFlag gives the first argument with its values, if the list has it and they can be stored.
func takeFlag(list string, arguments []string) []string {
	name, value, joined := strings.Cut(arguments[0], "=")
	values := 0
	for !joined && values+1 < len(arguments) && !strings.HasPrefix(arguments[values+1], "-") {
		values++
	}
	if values > 0 {
		value = arguments[1]
	}
	for entry := range strings.FieldsSeq(list) {
		flag, start, valued := strings.Cut(entry, "=")
		var words []string
		switch {
		case entry == name+"...":
			words = arguments[:1+values]
		case flag != name:
		case !valued:
			words = arguments[:1]
		case (joined || values > 0) && strings.HasPrefix(value, start):
			words = arguments[:1+min(values, 1)]
		}
		// JSON on a command line is a whole configuration, and may hold keys.
		if words != nil && !slices.ContainsFunc(words, func(word string) bool {
			return word == elided || strings.Contains(word, `{"`) || strings.HasPrefix(word, "{")
		}) {
			return words
		}
	}
	return nil
}

// flagName leaves out a value that is joined to a short flag.
func flagName(word string) string {
	if !strings.HasPrefix(word, "--") {
		return strings.ToValidUTF8(word[:min(len(word), 2)], "")
	}
	name, _, _ := strings.Cut(word, " ")
	return name
}

// Resumed reports that the agent was started on an earlier conversation.
func (s State) Resumed() bool {
	kind, _ := Lookup(s.Agent)
	return kind.Resume != nil && slices.Contains(s.LaunchArgv, kind.Resume[len(kind.Resume)-1])
}

// plainID reports whether a conversation's id, which any program in a pane can
// supply, is safe to put on a command line.
func plainID(id string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	return id != "" && id[0] != '-' && strings.Trim(id, allowed) == ""
}
