package agent

import (
	"fmt"
	"slices"
	"strings"
)

// TaskCommand is the argv that starts the agent interactively with the given options,
// on task if there is one. The task is always within a single argument.
func (k Kind) TaskCommand(task string, options []string) ([]string, error) {
	argv := slices.Concat(k.Names[:1], options)
	if k.Slug == "pi" && strings.HasPrefix(task, "@") {
		task = " " + task // or Pi would take all of it for a file's name
	}
	dashed := strings.HasPrefix(task, "-")
	switch {
	case task == "":
		return argv, nil
	case k.TaskFlag == "":
		return nil, fmt.Errorf("%s takes no task on its command line; start it without one, then use `tty7 prompt`", k.Slug)
	case k.TaskFlag == positional && !dashed && len(options) == 0: // an option might take it for its value
		return append(argv, task), nil
	case k.TaskFlag != positional && dashed:
		return append(argv, k.TaskFlag+"="+task), nil
	}
	return append(argv, k.TaskFlag, task), nil
}

// ResumeCommand is the argv that reopens a conversation. It starts the agent the
// way launchArgv did and keeps only the flags listed in the catalogue, so neither
// the first task nor a key given on the command line is stored or replayed.
func ResumeCommand(slug, sessionID string, launchArgv []string) (argv []string, ok bool) {
	kind, _ := Lookup(slug)
	if kind.Resume == nil || !plainID(sessionID) {
		return nil, false
	}
	found, launcher, arguments := locate(launchArgv, nil)
	if found != kind.Slug {
		launcher, arguments = kind.Names[:1], nil
	} else if launcher[0] == "kimi-code" { // the title that Kimi gives its process, and no command
		launcher = kind.Names[:1]
	}
	argv = slices.Concat(launcher, kind.Resume, []string{sessionID})
	for i := 0; i < len(arguments) && arguments[i] != "--"; i++ {
		flag, _, joined := strings.Cut(arguments[i], "=")
		switch valued := slices.Contains(kind.Options, flag+"="); {
		case valued && !joined && i+1 < len(arguments):
			argv = append(argv, flag, arguments[i+1])
			i++
		case valued && joined, slices.Contains(kind.Options, flag):
			argv = append(argv, arguments[i])
		}
	}
	return argv, true
}

// plainID reports whether a conversation's id, which any program in a pane can
// supply, is safe to put on a command line.
func plainID(id string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	return id != "" && id[0] != '-' && strings.Trim(id, allowed) == ""
}
