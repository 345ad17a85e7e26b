package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"tty7/messages"
)

// On is one [[on]] table: a command for the server to run at an event.
type On struct {
	Event messages.Happening `toml:"event"`
	Run   []string           `toml:"run"`
}

func onSettings() []setting {
	return []setting{
		{"on.event", "one of " + strings.Trim(fmt.Sprintf("%q", messages.Happenings()), "[]"), nil},
		{"on.run", `a list of a program and its arguments, such as ["notify-send", "tty7"]`, nil},
	}
}

// checkOn names the line of the first table that is wrong.
func checkOn(text []byte, tables []On) error {
	for i, on := range tables {
		switch {
		case !slices.Contains(messages.Happenings(), on.Event):
			return onSettings()[0].mistake(lineOfOn(text, i))
		case len(on.Run) == 0 || on.Run[0] == "":
			return onSettings()[1].mistake(lineOfOn(text, i))
		}
	}
	return nil
}

func lineOfOn(text []byte, index int) int {
	for e := range Expressions(text) {
		if e.Kind != unstable.ArrayTable || e.Key[0] != "on" {
			continue
		}
		if index == 0 {
			return e.Line
		}
		index--
	}
	return lineOf(text, "on")
}
