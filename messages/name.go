package messages

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxPaneName is in bytes.
const maxPaneName = 64

// CheckPaneName refuses a name that could be taken for an id, or that would not be one word in an address.
func CheckPaneName(name string) error {
	first, _ := utf8.DecodeRuneInString(name)
	unfit := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune("-_.", r)
	}
	switch {
	case len(name) > maxPaneName:
		return CauseUsage.Failf("a pane's name of %d bytes is over the limit of %d", len(name), maxPaneName)
	case !unicode.IsLetter(first) || strings.ContainsFunc(name, unfit):
		return CauseUsage.Failf("%q cannot name a pane; start with a letter, and go on with letters, digits and - _ .", name)
	}
	return nil
}

// StartedOutside is the Pane.StartedIn of a run that was given no TTY7_WS, and has since been filed.
const StartedOutside = "none"
