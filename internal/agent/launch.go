package agent

import (
	"fmt"
	"slices"
	"strings"
)

// TaskCommand is the argv that starts the agent interactively with the given options,
// on task if there is one. The task is always within a single argument.
func (k Kind) TaskCommand(task string, options []string) ([]string, error) {
	if k.SharedDaemon && !slices.Contains(options, "--no-daemon") {
		options = append([]string{"--no-daemon"}, options...) // so that its hooks descend from its own pane
	}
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
