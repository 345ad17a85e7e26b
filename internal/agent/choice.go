package agent

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Keys say how an agent's dialogs are answered. They are named as `send --key` names them.
type Keys struct {
	// Yes approves once, and is for a dialog whose options cannot be read. No denies.
	Yes, No string
	// Buttons are its options, if it draws them on one row.
	Buttons []string
	// TitleOnly says that it reports a dialog's title, and not what that is about.
	TitleOnly bool
	// NeedsEnter starts the text of a dialog in which a digit only selects its option.
	NeedsEnter string
}

// Known reports that the agent's dialogs have been tried.
func (k Keys) Known() bool { return k.No != "" }

// A Keystroke is one step of an answer.
type Keystroke struct {
	// Key is empty for the answer's text.
	Key string
	// Selected is the option that must be selected before the key is pressed, or 0.
	Selected int
	// Optional says that the dialog may close without it.
	Optional bool
}

var (
	approvals = []string{"yes", "allow once", "approve once", "trust this folder", "trust folder"}
	// standing words mark an option that approves more than what is asked.
	standing = []string{"ask again", "always", "session", "remember", "auto", "bypass", "allow all", "don't ask", "clear context"}
	// freeText words start an option that takes an answer in the user's own words.
	freeText = []string{"type something", "type your own", "enter a custom", "other"}
)

func (d Dialog) find(starts, never []string) int {
	return 1 + slices.IndexFunc(d.Options, func(label string) bool {
		label = strings.ToLower(label)
		return slices.ContainsFunc(starts, func(word string) bool { return strings.HasPrefix(label, word) }) &&
			!slices.ContainsFunc(never, func(word string) bool { return strings.Contains(label, word) })
	})
}

// Denies reports that option n does what Esc does.
func (d Dialog) Denies(n int) bool {
	return n >= 1 && n <= len(d.Options) && strings.Contains(strings.ToLower(d.Options[n-1]), "(esc")
}

// Choose gives the keys for yes, no or an option's number. An empty choice is a line of text.
func (k Kind) Choose(d Dialog, choice string) ([]Keystroke, error) {
	n, err := strconv.Atoi(choice)
	switch {
	case choice == "":
		return k.writeIn(d)
	case err == nil && d.IsZero():
		return nil, errors.New("it shows no options; give yes, no or --text")
	case err == nil && (n < 1 || n > len(d.Options)):
		return nil, fmt.Errorf("it has no option %d; they are 1 to %d", n, len(d.Options))
	case err == nil:
		return k.pick(d, n)
	case !k.Keys.Known():
		return nil, fmt.Errorf("this agent's key for %s is not known; give an option's number or --text", choice)
	case choice == "no":
		return []Keystroke{{Key: k.Keys.No}}, nil
	case d.IsZero() && k.Keys.Yes != "":
		return []Keystroke{{Key: k.Keys.Yes}}, nil
	case d.find(approvals, standing) == 0:
		return nil, errors.New("none of its options is a plain yes; give an option's number")
	}
	return k.pick(d, d.find(approvals, standing))
}

func (k Kind) pick(d Dialog, n int) (keys []Keystroke, _ error) {
	switch {
	case d.Numbered && k.Keys.Known() && n < 10 && (k.Keys.NeedsEnter == "" || !strings.HasPrefix(d.Text, k.Keys.NeedsEnter)):
		return []Keystroke{{Key: strconv.Itoa(n)}}, nil
	case d.Numbered && d.Selected == 0:
		for _, digit := range strconv.Itoa(n) {
			keys = append(keys, Keystroke{Key: string(digit)})
		}
		return append(keys, Keystroke{Key: "enter", Optional: true}), nil
	case d.Selected == 0:
		return nil, errors.New("the screen does not show which option is selected; answer with `tty7 send`")
	}
	back, on := "up", "down"
	if d.Across {
		back, on = "left", "right"
	}
	keys = slices.Concat(slices.Repeat([]Keystroke{{Key: back}}, max(0, d.Selected-n)), slices.Repeat([]Keystroke{{Key: on}}, max(0, n-d.Selected)))
	return append(keys, Keystroke{Key: "enter", Selected: n}), nil
}

// writeIn refuses a menu that has no place for text, since the Enter would choose whatever is selected.
func (k Kind) writeIn(d Dialog) ([]Keystroke, error) {
	if d.Selected == 0 && !d.Across {
		return []Keystroke{{}, {Key: "enter"}}, nil
	}
	n := d.find(freeText, nil)
	if n == 0 {
		return nil, errors.New("it is a menu that takes no text; give yes, no or an option's number")
	}
	keys, err := k.pick(d, n)
	if n == d.Selected {
		keys = nil
	}
	return append(keys, Keystroke{Selected: n}, Keystroke{Key: "enter", Selected: n}), err
}
